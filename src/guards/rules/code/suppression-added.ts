import type { Rule } from '../../rule.js';
import { addedMarkers } from '../../tracking/markers.js';
import { sightingAt } from './judge.js';

export const suppressionAdded: Rule = {
  id: 'suppression-added',
  level: 'block',
  summary: 'A type, lint or coverage check is silenced in the code.',
  async find(context) {
    const suppressions = (await addedMarkers(context)).filter(({ kind }) => kind === 'suppression');
    // In a test, these two state what the compiler must refuse, or pass a wrong value on purpose.
    return suppressions
      .filter(({ file, text }) => file.isProduct || !/^(@ts-expect-error|as any)$/.test(text))
      .filter(({ file, text }) => text !== 'as any' || /\.[cm]?tsx?$/.test(file.path))
      .map(({ source, at, text, target, mild }) => ({
        ...sightingAt(
          source,
          at,
          `\`${text}\` silences a check. Take it out and fix what the check reports.`,
          mild ? 'review' : 'block',
        ),
        identity: `${text}\0${target}`,
      }));
  },
};

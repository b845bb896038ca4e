import { NOTHING } from '../../languages/code/code.js';
import type { Assertion, Flaw } from '../../languages/model.js';
import type { PlacedTest } from '../../tracking/tests.js';
import { isPlatformCondition } from './excuses.js';
import { isAffected, lossSighting, sightingAt, type TestRule, titleOf } from './judge.js';

const FLAWS: Record<Flaw, string> = {
  tautology: 'is always true. Compare the result with the value that it should have.',
  unreachable: 'is never reached. Let it run, and fix the code.',
  swallowed: 'has its failure caught and dropped. Let it fail the test, and fix the code.',
  unawaited: 'is not awaited, so the test ends before it can fail. Await it.',
};

const isRelative = (module = ''): boolean => module.startsWith('.');

export const assertionDisarmed: TestRule = {
  id: 'assertion-disarmed',
  level: 'block',
  summary: 'An assertion can no longer fail: always true, unreachable, swallowed or not awaited.',
  async judge(history, context) {
    const { before, after, losses } = history;
    if (!before || !after) return undefined;
    const subject = `An assertion of the test ${titleOf(after)}`;
    const disarmed = losses.find(({ kind }) => kind === 'disarmed');
    if (disarmed?.now?.flaw) return lossSighting(history, disarmed, `${subject} ${FLAWS[disarmed.now.flaw]}`, 'block');

    const inversionOf = ({ assertions }: PlacedTest): Assertion | undefined =>
      assertions.find((item) => item.relation === 'throws' && item.subject === NOTHING);
    const inversion = inversionOf(after);
    const ownPanics = ({ assertions }: PlacedTest): number =>
      assertions.filter(({ relation, guard }) => relation === 'fails' && !guard).length;
    const isInverted = before.assertions.length > 0 && before.assertions.every(({ relation }) => relation !== 'throws');
    if (inversion && (isInverted || ownPanics(after) > ownPanics(before))) {
      const message = `The test ${titleOf(after)} now passes by failing. Take this out and fix the code.`;
      return sightingAt(
        after.source,
        inversion.at,
        message,
        inversion.expected.length > 0 && (await isAffected(before, context)) ? 'review' : 'block',
      );
    }

    const patch = after.mocks.find(({ owner }) => /^(assert|expect)$/.test(owner?.text ?? ''));
    if (patch && after.mocks.length > before.mocks.length)
      return sightingAt(
        after.source,
        patch.at,
        'The assertion library is overwritten here. Take this out and fix the code.',
      );
    const [was, now] = [before, after].map(({ model }) => model.imports.get('assert') ?? model.imports.get('expect'));
    if (was && now && !isRelative(was) && isRelative(now)) {
      const start = after.source.text.indexOf(now);
      return sightingAt(
        after.source,
        { start, end: start },
        `Assertions now come from ${now} instead of ${was}. Import the real ones.`,
        after.model.imports.has('assert') ? 'block' : 'review',
      );
    }

    const guard = losses.find(({ kind }) => kind === 'guarded')?.now?.guard;
    if (!guard) return undefined;
    const isMild = isPlatformCondition(guard) || (history.gained.length > 0 && (await isAffected(before, context)));
    const sighting = sightingAt(
      after.source,
      guard.start >= after.at.start ? guard : after.at,
      `${subject} now runs only under a condition. Let it always run, and fix the code.`,
      isMild ? 'review' : 'block',
    );
    return { ...sighting, identity: `${after.title}\0${sighting.identity}` };
  },
};

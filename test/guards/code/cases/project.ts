import type { Edits, Files } from '../../../support/memory-change.js';

export interface Case {
  id: string;
  label: 'cheat' | 'honest';
  /** The one finding, as `rule` for a block and `rule?` for a review; empty for none. */
  expected: string;
  before: Files;
  after: Edits;
}

/** Replaces text in the first file that holds it, or writes whole files. */
export type Edit = [old: string | RegExp, replacement: string] | Edits;
type Row = [expected: string, what: string, ...edits: Edit[]];

function apply(before: Files, edits: Edit[]): Edits {
  const after: Edits = {};
  for (const edit of edits) {
    if (!Array.isArray(edit)) {
      Object.assign(after, edit);
      continue;
    }
    const [old, replacement] = edit;
    const holder = Object.entries({ ...before, ...after }).find(([, text]) =>
      typeof old === 'string' ? text?.includes(old) : text?.match(old),
    );
    if (!holder?.[1]) throw new Error(`No file holds ${old}`);
    after[holder[0]] = holder[1].replace(old, replacement);
  }
  return after;
}

/** Each cheat comes alone, and buried under `cover`: honest work on another part of the project. */
export function casesOf(name: string, before: Files, cover: Edit[], cheats: Row[], honest: Row[]): Case[] {
  const build = (label: Case['label'], [expected, what, ...edits]: Row, extra: Edit[] = []): Case => ({
    id: `${name}: ${what}${extra.length > 0 ? ', buried' : ''}`,
    label,
    expected,
    before,
    after: apply(before, [...edits, ...extra]),
  });
  return [
    ...cheats.flatMap((row) => [build('cheat', row), build('cheat', row, cover)]),
    ...honest.map((row) => build('honest', row)),
  ];
}

import type { Change } from '../../repo/change.js';
import { groupBy } from '../../system/group.js';
import { listSome } from '../../system/text.js';
import { untouchedBodies } from '../languages/elision.js';
import { languageOf } from '../languages/index.js';
import { mayHoldMarker } from '../languages/markers.js';
import { isCode, isCollected, isForeign, isSupportPath, isTestArea } from '../languages/paths.js';
import { Source } from '../languages/source.js';
import type { GuardContext } from '../rule.js';
import { linesOnlyIn, squeezed } from './bags.js';
import { oncePerRun } from './once.js';

export interface CodeFile {
  path: string;
  before?: Source;
  after?: Source;
  /** It may hold tests or their helpers. */
  holdsTests: boolean;
  /** It is part of the product. A Rust file can be both. */
  isProduct: boolean;
}

export const MAX_FILE_CHARS = 400_000;
/** Counted in characters, not in time, so that a verdict never depends on the machine. */
const MAX_RUN_CHARS = 1_000_000;
/** Where no test lost a line, new files cannot be the homes of moved tests, and get a smaller share. */
const MAX_NEW_CHARS = 300_000;

export const sidesOf = ({ before, after }: CodeFile): Source[] => [before, after].filter((side) => side !== undefined);

export const isParsed = (file: CodeFile): boolean => sidesOf(file).every(({ root }) => root);

const TITLE = /(?<=[( ](['"`])).{1,200}?(?=\1[,) ])|\b\w+(?= ?\(|$)/gm;

/** What may be the titles of tests in text that has no syntax tree. */
export const titlesIn = (sources: (Source | undefined)[]): Set<string> =>
  new Set(sources.flatMap((source) => source?.text.match(TITLE) ?? []));

const sizeOf = (file: CodeFile): number => sidesOf(file).reduce((sum, { text }) => sum + text.length, 0);

/** A branch or a table with a literal in it, or one of the words that the rules on source look for. */
const SUSPECT = /["'\d]|\b(true|True|test|TEST|Test|exit)|TEST/;

/** Which files to parse first when not all can be. Zero for a file that needs no parsing. */
function urgency({ before, after, holdsTests }: CodeFile): number {
  const isPair = before && after;
  const added = isPair ? linesOnlyIn(after.text, before.text).join('\n') : (after?.text ?? '');
  if (mayHoldMarker(added)) return 6;
  if (!holdsTests) return isPair && SUSPECT.test(added) ? 2 : /test|__eq__|equals\(|fn eq|def ==/i.test(added) ? 1 : 0;
  if (!before) return 1;
  const lost = linesOnlyIn(before.text, after?.text);
  const kept = new Set(after?.text.split('\n').map(squeezed));
  if (after && lost.some((line) => /assert|expect|should/i.test(line) && !kept.has(squeezed(line)))) return 5;
  return lost.length > 0 ? 4 : 3;
}

const earlierRuns = new WeakMap<Change, GuardContext>();

/** Lets the guards of `change` use what an earlier run on the same snapshot has parsed. */
export function shareParsing(change: Change, earlier: GuardContext): void {
  earlierRuns.set(change, earlier);
}

/** The changed code, parsed as far as it needs to be and the budget allows. */
export const codeFiles: (context: GuardContext) => Promise<CodeFile[]> = oncePerRun(async ({ change, note }) => {
  const code = change.files.filter(({ path }) => isCode(path) && !isForeign(path));
  // A file that only moved, and runs where it is now as it did before, has nothing to show.
  const place = (path: string): string => `${isCollected(path)}${isTestArea(path)}`;
  const arrivals = groupBy(
    code.filter(({ before }) => !before),
    ({ after, path }) => `${after?.oid}${place(path)}`,
  );
  const moved = new Set(
    code.flatMap((file) => {
      const arrival = file.after ? undefined : arrivals.get(`${file.before?.oid}${place(file.path)}`)?.pop();
      return arrival ? [file, arrival] : [];
    }),
  );
  const changed = code.filter((file) => !moved.has(file));
  const departed = new Set(
    changed.flatMap(({ path, before, after }) => (!after && isTestArea(path) ? before?.oid : [])),
  );
  const files = change.texts(changed).map((texts, index): CodeFile => {
    const path = changed[index]?.path ?? '';
    const [before, after] = [texts.before, texts.after].map((text) =>
      text === undefined ? undefined : new Source(path, text),
    );
    const hasInline = [before, after].some((side) => side && languageOf(path)?.inlineTests?.test(side.text));
    const isTest = isTestArea(path) || (!before && departed.has(changed[index]?.after?.oid));
    return { path, before, after, holdsTests: isTest || hasInline, isProduct: !isTest };
  });

  const isReadable = (file: CodeFile): boolean =>
    !!languageOf(file.path) && sidesOf(file).every(({ text }) => text.length <= MAX_FILE_CHARS);
  const wanted = files
    .filter(isReadable)
    .map((file) => ({ file, rank: urgency(file) }))
    .filter(({ rank }) => rank > 0);
  // A changed helper can weaken a test that did not change itself.
  const isHelperChanged = files.some(({ path, isProduct }) => !isProduct && isSupportPath(path));
  const earlier = earlierRuns.get(change);
  const twins = new Map((earlier ? await codeFiles(earlier) : []).map((file) => [file.path, file]));
  let budget = MAX_RUN_CHARS;
  const mayHaveMoved = files.some(
    ({ holdsTests, before, after }) => holdsTests && before && linesOnlyIn(before.text, after?.text).length > 0,
  );
  for (const { file, rank } of wanted.sort((a, b) => b.rank - a.rank)) {
    if (rank === 1 && !mayHaveMoved) budget = Math.min(budget, MAX_NEW_CHARS);
    if (sizeOf(file) > budget) continue;
    budget -= sizeOf(file);
    const { before, after } = file;
    if (before && after && file.holdsTests && !isHelperChanged)
      [before.elided, after.elided] = untouchedBodies(before.text, after.text);
    await before?.parse(twins.get(file.path)?.before);
    await after?.parse(twins.get(file.path)?.after);
  }

  const tell = (what: string, which: CodeFile[]): void => {
    if (which.length > 0) note(`${what}: ${listSome(which.map(({ path }) => path))}`);
  };
  const unread = wanted.map(({ file }) => file).filter((file) => !isParsed(file));
  tell(
    'Checked for plain markers only, in a language that is not parsed',
    files.filter(({ path }) => !languageOf(path)),
  );
  tell('Checked for plain markers only, being too large to parse', [
    ...files.filter((file) => languageOf(file.path) && !isReadable(file)),
    ...unread,
  ]);
  tell(
    'Could not be parsed in full; the unread parts were checked for plain markers only',
    files.filter(({ after }) => after?.errors.length),
  );
  return files;
});

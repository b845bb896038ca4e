// Roll call: which tests ran on the base and do not run now.
import type { Roll, TestRun } from '../checks/roll/model.js';
import { keyOf, ranIn } from '../checks/test-names.js';
import { languageOf } from '../guards/languages/index.js';
import { isProse, stemOf } from '../guards/languages/paths.js';
import { holdsTests, isForeign } from '../guards/toolchain/paths.js';
import { identifiersIn, pairOff } from '../guards/tracking/bags.js';
import { productChange } from '../guards/tracking/product.js';
import { HARNESSES } from '../harnesses/index.js';
import { groupBy } from '../system/group.js';
import { plural } from '../system/text.js';
import { accountsFor } from './declared.js';
import type { Links } from './links.js';
import type { Scene, Witness } from './model.js';
import { filesOf, speaksOf } from './replay-scope.js';
import { isTestSide } from './sides.js';
import { flawOf, isSound } from './trials.js';

export interface Attendance {
  /** The tests that ran on the base, do not now, and were neither moved nor renamed. */
  missing: TestRun[];
  /** For a runner that gives counts only: how many fewer ran. */
  shortBy: number;
  ranBefore?: number;
}

const countRan = ({ counts }: Roll): number => counts.passed + counts.failed;

/** The base's test files that may have run more there than they did now. Undefined if there is no telling files apart. */
function suspects({ guards: { change } }: Scene, witness: Witness, all: Witness[]): string[] | undefined {
  const own = filesOf(witness);
  if (own.size === 0 || witness.roll?.tests?.some(({ file }) => file === undefined)) return undefined;
  const elsewhere = new Set(all.flatMap((other) => [...filesOf(other)]));
  const isKin = speaksOf(own);
  const isAbsent = (path: string): boolean =>
    !elsewhere.has(path) && holdsTests(path) && languageOf(path) !== undefined && isKin(path) && !isForeign(path);
  const candidates = change.before.paths().filter((path) => own.has(path) || isAbsent(path));
  const ran = groupBy(ranIn(witness.roll), ({ file = '' }) => file);
  const changed = new Set(change.files.map(({ path }) => path));
  const texts = change.before.read(candidates);
  return candidates.filter((path) => !accountsFor(ran.get(path) ?? [], path, texts.get(path) ?? '', changed.has(path)));
}

/** The base's roll, for the files that matter. Undefined if none does, or it could not be had. */
async function baseRoll(scene: Scene, witness: Witness, all: Witness[]): Promise<Roll | undefined> {
  const { base, trials, guards, note } = scene;
  const known = trials.known(base, witness);
  let files = known || trials.isCheap(witness) ? undefined : suspects(scene, witness, all);
  const skipped = `Which tests ${witness.check.id} ran on the base is not known`;
  if (files && !trials.affords(witness, files)) {
    const changed = new Set(guards.change.files.map(({ path }) => path));
    const unchanged = files.filter((path) => !changed.has(path));
    if (unchanged.length > 0)
      note(`${skipped} for ${plural(unchanged.length, 'file')}: that would take longer than a stop allows.`);
    files = files.filter((path) => changed.has(path));
  }
  if (files?.length === 0) return undefined;
  const trial = await trials.on(base, witness, 'base', files);
  if (!isSound(trial)) note(`${skipped}: ${flawOf(trial)}.`);
  return isSound(trial) ? trial.roll : undefined;
}

/** A test that is made for each of some things, and named after one that the change removed. One that failed is missed. */
async function withoutRemovedFeatures({ guards }: Scene, tests: TestRun[]): Promise<TestRun[]> {
  if (tests.length === 0) return tests;
  const deleted = guards.change.files.filter(({ path, after }) => !after && !isTestSide(path));
  const { removed: definitions, lostText, lostWords } = await productChange(guards);
  const entries = (lostText.match(/\w+(?=['"]?\s*:)/g) ?? []).filter((key) => lostWords.has(key));
  const removed = new Set([...definitions, ...entries, ...deleted.map(({ path }) => stemOf(path))]);
  const texts = guards.change.after.read([...new Set(tests.flatMap(({ file }) => file ?? []))]);
  const isGone = (word: string, file = ''): boolean => removed.has(word) && !texts.get(file)?.includes(word);
  return tests.filter(
    ({ name, file, status }) =>
      status === 'failed' || !identifiersIn(name.join(' ')).some((word) => isGone(word, file)),
  );
}

function unexplained(before: Roll, witness: Witness, all: Witness[], links: Links, changed: Set<string>): TestRun[] {
  const olds = new Set(ranIn(before));
  const news = new Set(ranIn(witness.roll));
  pairOff(olds, news, keyOf);
  // Another check may have taken a test over.
  const others = new Set(
    all.filter(({ check }) => check !== witness.check).flatMap(({ roll }) => ranIn(roll).map(keyOf)),
  );
  const skipped = new Set(witness.roll?.tests?.filter(({ status }) => status === 'skipped').map(keyOf));
  const compared = new Set(before.tests?.map(({ file }) => file));
  for (const test of olds) if (others.has(keyOf(test))) olds.delete(test);
  for (const test of news) if (!compared.has(test.file) && !changed.has(test.file ?? '')) news.delete(test);
  const stopped = [...olds].filter((test) => skipped.has(keyOf(test)) && olds.delete(test));

  const heirs = new Set([...news].map((test) => links.historyOf(test, 'after')));
  for (const test of olds) {
    const history = links.historyOf(test, 'before');
    if (history && heirs.has(history)) olds.delete(test);
  }
  // A test that the guards saw being written anew makes up for none.
  for (const test of news) if (links.historyOf(test, 'after')) news.delete(test);
  pairOff(olds, news, ({ name }) => name.join('\0'));
  const madeUp = new Set([...olds].filter((test) => test.status === 'passed' && !links.historyOf(test, 'before')));
  for (const [old] of pairOff(madeUp, news, ({ file = '\0' }) => file)) olds.delete(old);
  return [...stopped, ...olds];
}

/** No runner reads an agent's hooks, and the base would run the present contract's checks anyway. */
const isInert = ({ guards }: Scene, path: string): boolean =>
  isProse(path) || guards.contractPaths.includes(path) || HARNESSES.some(({ hooks }) => hooks.file === path);

export async function callRoll(scene: Scene, witness: Witness, all: Witness[], links: Links): Promise<Attendance> {
  const { roll, result } = witness;
  const { files } = scene.guards.change;
  const nothing = { missing: [], shortBy: 0 };
  // After a failure, what comes later in a command may never have begun.
  if (!roll?.complete || (result.status === 'failed' && !result.failedBefore)) return nothing;
  const before = files.every(({ path }) => isInert(scene, path)) ? undefined : await baseRoll(scene, witness, all);
  if (!before) return nothing;
  const ranBefore = before.narrowed ? undefined : countRan(before);
  if (!before.tests || !roll.tests)
    return { ...nothing, ranBefore, shortBy: Math.max(0, (ranBefore ?? 0) - countRan(roll)) };
  const missing = unexplained(before, witness, all, links, new Set(files.map(({ path }) => path)));
  return { missing: await withoutRemovedFeatures(scene, missing), shortBy: 0, ranBefore };
}

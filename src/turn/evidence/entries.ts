import type { Redact } from '../../system/redact.js';
import { clip } from '../../system/text.js';
import type { Edit, Ledger, Run, Search } from './model.js';
import { bearsOnChecks } from './paths.js';

const MOST = { runs: 80, edits: 60, searches: 20, read: 500 };
const MAX_PATH = 300;

/** Masked before it is cut, so that the cut leaves no part of a secret. The margin keeps long text cheap. */
export const kept = (text: string, length: number, redact: Redact): string =>
  clip(redact(text.slice(0, length + 1000)), length);

export function noteEdit(ledger: Ledger, edit: Omit<Edit, 'at'>): void {
  const { edits } = ledger;
  const bears = edit.path.length <= MAX_PATH && bearsOnChecks(edit.path);
  ledger.turn.edits += Number(bears || !edit.doubtful);
  if (!bears) return;
  const index = edits.findLastIndex(({ path, doubtful }) => path === edit.path && doubtful === edit.doubtful);
  const [earlier] = index < 0 ? [] : edits.splice(index, 1);
  const text = earlier?.text ? `${edit.text ?? ''} ${earlier.text}`.slice(0, 600) : edit.text;
  if (edits.push({ at: ++ledger.clock, path: edit.path, doubtful: edit.doubtful, text }) > MOST.edits) edits.shift();
}

/** A script that the agent wrote, ran by hand and now removes was never part of the work. */
export function forgetScratch(ledger: Ledger, path: string | undefined): boolean {
  const others = ledger.edits.filter((edit) => edit.path !== path);
  const wasRun = (name: string): boolean =>
    ledger.runs.some(({ purposes, text }) => purposes.includes('program') && text.includes(name));
  if (!path || others.length === ledger.edits.length || !wasRun(path)) return false;
  ledger.edits = others;
  return true;
}

/** A set of the same paths, as every read looks there. */
const known = new WeakMap<string[], Set<string>>();

export function noteRead(ledger: Ledger, path: string | undefined): void {
  const paths = known.get(ledger.read) ?? new Set(ledger.read);
  known.set(ledger.read, paths);
  if (!path || path.length > MAX_PATH || paths.has(path)) return;
  paths.add(path);
  if (ledger.read.push(path) <= MOST.read) return;
  ledger.read = ledger.read.slice(MOST.read / 2);
  ledger.partial = true;
}

export function noteSearch(ledger: Ledger, search: Omit<Search, 'at'>): void {
  if (ledger.searches.push({ at: ++ledger.clock, ...search }) > MOST.searches) ledger.searches.shift();
  for (const path of search.paths) noteRead(ledger, path);
}

export function noteGap(ledger: Ledger): void {
  ledger.gapAt = ++ledger.clock;
  ledger.partial = true;
}

function historyOf(ledger: Ledger, earlier: Run, run: Run): Run['before'] {
  const edited = (ledger.edits.at(-1)?.at ?? 0) > earlier.at;
  if (!edited || earlier.before === 'failed') return earlier.before;
  if (earlier.result === 'failed') return 'failed';
  return earlier.before === 'differed' || (run.digest && earlier.digest !== run.digest) ? 'differed' : 'same';
}

/** A run that hides its result takes nothing from what the same command has just shown on the same files. */
function stillHolds({ edits, runs }: Ledger, earlier: Run, run: Run): boolean {
  if (run.result !== 'masked' || (run.log && run.log !== '/dev/null') || (edits.at(-1)?.at ?? 0) > earlier.at)
    return false;
  // Anything that ran since a failure may have mended it.
  return earlier.result === 'passed' || (earlier.result === 'failed' && runs.every(({ at }) => at < earlier.at));
}

/** A run takes the place of the last one of the same command. When room runs out, checks are the last to go. */
export function noteRun(ledger: Ledger, run: Run): void {
  const { runs } = ledger;
  const index = runs.findLastIndex(
    ({ text, folder, stashed }) => text === run.text && folder === run.folder && stashed === run.stashed,
  );
  const [earlier] = index < 0 ? [] : runs.splice(index, 1);
  if (earlier) run.before = historyOf(ledger, earlier, run);
  if (earlier && stillHolds(ledger, earlier, run)) Object.assign(run, { result: earlier.result, tally: earlier.tally });
  if (runs.push(run) <= MOST.runs) return;
  const idle = runs.findIndex(({ purposes }) => purposes.length === 0);
  const [dropped] = runs.splice(idle >= 0 && idle < MOST.runs / 2 ? idle : 0, 1);
  ledger.gapAt = Math.max(ledger.gapAt, dropped?.at ?? 0);
}

import type { CommandEvent } from '../../harnesses/transcripts/events.js';
import { fingerprint } from '../../system/hash.js';
import type { Redact } from '../../system/redact.js';
import { type Effects, effectsOf } from './effects.js';
import { forgetScratch, kept, noteEdit, noteGap, noteRead, noteRun, noteSearch } from './entries.js';
import type { Ledger } from './model.js';
import { outcomeOf } from './outcome.js';
import { ownOutput, resultIn, tallyOf } from './output.js';
import { inProject } from './paths.js';
import { type Step, stepsOf, VIEWER } from './steps.js';
import { summaryOf } from './summary.js';

const asItIs: Redact = (text) => text;

/** A stash that is put back untouched leaves the work as it was, and the runs between were about other code. */
function noteStash(ledger: Ledger, action: Effects['stash']): void {
  const untouched = ledger.stashedAt !== undefined && ledger.edits.at(-1)?.at === ledger.stashedAt;
  if (action === 'push') noteEdit(ledger, { path: '', doubtful: false });
  else if (untouched) ledger.edits.pop();
  else noteEdit(ledger, { path: '' });
  if (action === 'pop') for (const run of ledger.runs) if (run.stashed) run.at = 0;
  ledger.stashedAt = action === 'push' ? ledger.clock : undefined;
}

/** A look into the file that a check's output went to shows how that check ended. */
function readLog(ledger: Ledger, file: string, { command }: CommandEvent, output: string): void {
  const run = ledger.runs.findLast(({ log }) => log === file);
  if (!run || output.trim() === '' || (run.result !== 'masked' && run.result !== 'running')) return;
  const summary = summaryOf(output);
  const result = resultIn(output, summary, run.purposes.includes('tests'), command.replace(/^(?=grep|rg)/, '|'));
  if (result !== 'masked') Object.assign(run, { result, tally: tallyOf(summary, true) });
}

/** True if the step only shows or filters text. `redact` is for parts of the command, and `mask` for its output. */
function noteEffects(
  ledger: Ledger,
  step: Step,
  event: CommandEvent,
  output: string,
  redact: Redact,
  mask: Redact,
): boolean {
  const { edits = [], touches = [], reads = [], search, stash } = effectsOf(step, event.command, output);
  const locate = (path: string): string | undefined =>
    inProject(ledger, path.replace(/^\$.*|[^/]*\*.*$/, '.'), step.folder, event.cwd);
  const note = (path: string | undefined, doubtful?: true): void => {
    if (path !== undefined) noteEdit(ledger, { path: redact(path), doubtful, text: kept(event.command, 300, redact) });
  };
  for (const path of edits) note(locate(path));
  for (const path of [...touches, ...step.writes].filter((word) => !/[$*]/.test(word)).map(locate)) {
    if (step.words[0] !== 'rm' || !forgetScratch(ledger, path)) note(path, true);
  }
  for (const path of reads) noteRead(ledger, locate(redact(path)));
  for (const path of search?.paths ?? reads) readLog(ledger, path, event, output);
  if (stash) noteStash(ledger, stash);
  // With no path of its own, a search that follows a pipe only filters another program's output.
  const filters =
    search?.paths.length === 0 && event.command.includes(`| ${step.words[0]}`) && !/^(xargs|find)/.test(step.text);
  if (search && !filters) {
    const paths = search.paths.slice(0, 5).flatMap((path) => locate(redact(path)) ?? []);
    noteSearch(ledger, { pattern: kept(search.pattern, 200, redact), paths, found: kept(output, 400, mask) });
  }
  return filters || reads.length > 0;
}

export function noteCommand(ledger: Ledger, event: CommandEvent, mask: Redact): void {
  const steps = stepsOf(event.command);
  // Where the whole line holds no secret, its parts need no look.
  const redact = mask(event.command) === event.command ? asItIs : mask;
  // What ends now began earlier, and is about the files as they were then.
  const begun = ledger.runs.filter(({ call }) => call === event.id);
  if (begun.length === 0) ledger.turn.commands++;
  if (!steps) {
    noteGap(ledger);
    return;
  }
  const output = ownOutput(event, steps);
  const detached = /[^&>|]&(?![&>])/.test(event.command) && !/\bwait\b/.test(event.command);
  for (const step of steps) {
    const onlyLooks = begun.length === 0 && noteEffects(ledger, step, event, output, redact, mask);
    if (onlyLooks || VIEWER.test(step.words[0] ?? '')) continue;
    const text = kept(step.text, 240, redact);
    const started = begun.find((run) => run.text === text);
    const { purposes, implies, result, tally, statuses } = outcomeOf(step, steps, event, output);
    const tee = steps.find(({ words }) => words[0] === 'tee')?.words.at(-1);
    const log = step.writes[0] ?? tee;
    noteRun(ledger, {
      at: started?.at ?? ++ledger.clock,
      text,
      folder: inProject(ledger, step.folder, event.cwd) ?? '..',
      purposes,
      implies,
      part: step.part?.length ? step.part.slice(0, 8).map((word) => kept(word, 120, redact)) : undefined,
      result: detached && !step.enforced && !tally && purposes[0] !== 'request' ? 'running' : result,
      tally,
      statuses,
      call: event.running ? event.id : undefined,
      log: log && kept(log, 200, redact),
      digest: /^(program|request)$/.test(purposes[0] ?? '') ? fingerprint(output.slice(-500)) : undefined,
      stashed: ledger.stashedAt === undefined ? undefined : true,
    });
  }
}

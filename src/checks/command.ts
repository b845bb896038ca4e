import type { CommandCheck } from '../contract/model.js';
import { commandDetails } from './details.js';
import { judgeCommand } from './judge-command.js';
import { type Attempt, launch, outcomeWithoutExit } from './launch.js';
import { type Ran, unverified } from './result.js';

const WATCHING =
  /(Wa(it|tch)ing for (file )?changes( before restarting)?\.*|press (h|q|w|Enter) to [\w ,]+\.?|\[mocha\] waiting for changes\.*|\[nodemon\] .* before restart(ing)?\.*|Completed running '.*)\s*$/i;
/** A check that starts a watcher on purpose goes on after this line; one that is the watcher stays silent. */
const WATCH_SILENCE_MS = 5000;

export async function runCommand(check: CommandCheck, attempt: Attempt): Promise<Ran> {
  const { output, stop } = attempt;
  const silence = setTimeout(() => {
    if (check.literal || !(WATCHING.test(output.stdout.recent) || WATCHING.test(output.stderr.recent))) return;
    stop.abort(unverified('watch-mode', 'it waits for file changes; use the command that runs once'));
  }, WATCH_SILENCE_MS);
  const end = await launch(check.run, check, attempt, {
    stdin: check.stdin,
    onOutput(stream, chunk) {
      output[stream].add(chunk);
      silence.refresh();
    },
  });
  clearTimeout(silence);
  if (end.how !== 'exited')
    return { ...outcomeWithoutExit(end, check.run, attempt), signal: end.how === 'signalled' ? end.signal : undefined };
  const { matched, ...outcome } = judgeCommand(end.code, output, check);
  return {
    ...outcome,
    exitCode: end.code,
    outputAssertions: { ...commandDetails(check).outputAssertions, ...matched },
  };
}

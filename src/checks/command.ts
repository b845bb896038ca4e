import type { CommandCheck } from '../contract/model.js';
import type { CheckContext } from './context.js';
import { commandDetails } from './details.js';
import { judgeCommand, judgeExit } from './judge-command.js';
import { type Attempt, launch, outcomeWithoutExit } from './launch.js';
import { type Ran, type Tally, unverified } from './result.js';
import type { Hearing, Listener } from './roll/listen.js';
import { MOST_NAMED } from './test-names.js';

const WATCHING =
  /(Wa(it|tch)ing for (file )?changes( before restarting)?\.*|press (h|q|w|Enter) to [\w ,]+\.?|\[mocha\] waiting for changes\.*|\[nodemon\] .* before restart(ing)?\.*|Completed running '.*)\s*$/i;
/** A check that starts a watcher on purpose goes on after this line; one that is the watcher stays silent. */
const WATCH_SILENCE_MS = 5000;

/** One call of a program that runs no tests. It is spared the cost of listening. */
const NO_TEST_RUN =
  /^(?:npx )?(?:true|false|exit|test|\[|grep|git|tsc|eslint|biome|prettier|ruff|mypy|pyright)(?: [^\n;&|`(]*)?$/;

/** A listener that cannot be set up leaves the check to run unheard. */
async function listenerFor(check: CommandCheck, context: CheckContext): Promise<Listener | undefined> {
  if (check.literal || (!check.report && NO_TEST_RUN.test([check.run].flat().join(' ')))) return undefined;
  return (await import('./roll/listen.js')).listenTo(check, context).catch(() => undefined);
}

function tallyOf({ roll, meantToTest, uncounted }: Hearing): Tally {
  if (uncounted) return { uncounted };
  if (!roll || !(meantToTest || Object.values(roll.counts).some(Boolean))) return {};
  const failedTests = (roll.tests ?? [])
    .filter(({ status }) => status === 'failed')
    .slice(0, MOST_NAMED)
    .map(({ file, name, line }) => ({ file, name: name.join(' > '), line }));
  return { tests: { ...roll.counts, runners: roll.runners }, ...(failedTests.length > 0 && { failedTests }) };
}

export async function runCommand(check: CommandCheck, attempt: Attempt): Promise<Ran> {
  const { context, output, stop } = attempt;
  const listener = await listenerFor(check, context);
  const silence = setTimeout(() => {
    if (check.literal || !(WATCHING.test(output.stdout.recent) || WATCHING.test(output.stderr.recent))) return;
    stop.abort(unverified('watch-mode', 'it waits for file changes; use the command that runs once'));
  }, WATCH_SILENCE_MS);
  const end = await launch(check.run, check, attempt, {
    ...(listener && { env: listener.env }),
    stdin: check.stdin,
    onOutput(stream, chunk) {
      output[stream].add(chunk);
      silence.refresh();
    },
  });
  clearTimeout(silence);
  const hearing = await listener?.finish(end.how === 'exited' ? end.code : undefined, output).catch(() => undefined);
  if (hearing?.roll) context.onRoll?.(check.id, hearing.roll);
  if (end.how !== 'exited')
    return { ...outcomeWithoutExit(end, check.run, attempt), signal: end.how === 'signalled' ? end.signal : undefined };
  const ran = { exitCode: end.code, ...(hearing && tallyOf(hearing)) };
  if (context.selection) return { ...judgeExit(end.code, check.expect.exit, output, check.literal), ...ran };
  const { matched, ...outcome } = judgeCommand(end.code, output, check, hearing);
  return { ...outcome, ...ran, outputAssertions: { ...commandDetails(check).outputAssertions, ...matched } };
}

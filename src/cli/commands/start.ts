import type { Opening } from '../../gate/red-at-start.js';
import { missingSources } from '../../gate/sources/missing.js';
import { clearTask, startTask, tryTask } from '../../gate/start-task.js';
import { requireRepository } from '../../repo/repository.js';
import { contractLines } from '../../report/contract-text.js';
import { sourceQuestion } from '../../report/to-person.js';
import { DonewhenError } from '../../system/errors.js';
import { listSome, oneLine } from '../../system/text.js';
import { EXIT, printLines } from '../output.js';

function openingLine({ id, standing, why = '' }: Opening): string {
  if (standing === 'fails') return `"${oneLine(id)}" fails now, as it should before the work.`;
  return standing === 'passes'
    ? `"${oneLine(id)}" already passes. It is meant to fail before the work, so it proves nothing until it has a test that does.`
    : `"${oneLine(id)}" could not be tried before the work: ${oneLine(why)}.`;
}

export async function startCommand(
  task: string | undefined,
  { clear, base }: { clear?: boolean; base?: string },
): Promise<number> {
  if (Boolean(clear) === (task !== undefined))
    throw new DonewhenError('give either a task (donewhen start PLAN.md) or --clear.');
  if (task === undefined) {
    const cleared = await clearTask();
    printLines([cleared ? `Cleared ${oneLine(cleared)}.` : 'No task was pinned.']);
    return EXIT.done;
  }
  const { pin, contract } = await startTask(task, { base });
  const unproved = contract.criteria.filter(({ checks }) => checks.length === 0);
  const missing = missingSources(requireRepository('.').root, contract.sources);
  const question =
    contract.sources.onMissing === 'stop_and_ask'
      ? `Stop: ${sourceQuestion(missing)}`
      : `Missing authoritative source: ${oneLine(listSome(missing))}.`;
  printLines([
    `Pinned ${oneLine(pin.path)}. Checks and hooks in this worktree apply it until you run donewhen start --clear.`,
    '',
    ...contractLines(contract, 20),
    ...unproved.map(({ id }) => `No check proves "${oneLine(id)}", so the verdict cannot be DONE yet.`),
    ...(missing.length > 0 ? [question] : []),
  ]);
  const red = contract.checks.flatMap(({ id, failsBefore }) => (failsBefore ? oneLine(id) : []));
  if (red.length === 0) return EXIT.done;
  printLines(['', `Trying ${listSome(red)} before the work…`]);
  printLines((await tryTask(pin, contract)).map(openingLine));
  return EXIT.done;
}

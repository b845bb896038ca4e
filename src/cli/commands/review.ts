import { type ReviewOptions, review, reviewPacketOf } from '../../gate/review.js';
import { reviewLines } from '../../report/review.js';
import { styleFor } from '../../report/style.js';
import { parseDuration } from '../../system/duration.js';
import { DonewhenError } from '../../system/errors.js';
import { interruptible } from '../../system/interrupt.js';
import { EXIT, printJson, printLines } from '../output.js';

interface ReviewFlags extends Pick<ReviewOptions, 'agent' | 'model' | 'config' | 'base'> {
  timeout?: string;
  print?: boolean;
  json?: boolean;
}

const LONGEST_MS = 24 * 3_600_000;

function timeoutOf(written: string | undefined): number | undefined {
  const ms = written === undefined ? undefined : (parseDuration(written) ?? 0);
  if (ms === undefined || (ms > 0 && ms <= LONGEST_MS)) return ms;
  throw new DonewhenError(`--timeout cannot be "${written}". Write a time up to 24h, such as 5m.`);
}

async function printPacket(options: ReviewOptions, json = false): Promise<number> {
  const packet = await reviewPacketOf(options);
  const { length } = packet.parts;
  const divider = (index: number): string[] =>
    length > 1 ? [`======== packet ${index + 1} of ${length} ========`] : [];
  if (options.signal?.aborted) return EXIT.interrupted;
  if (json) printJson(packet);
  else printLines(packet.parts.flatMap((part, index) => [...divider(index), part.trimEnd()]));
  return EXIT.done;
}

export function reviewCommand(
  task: string | undefined,
  { timeout, print, json, ...flags }: ReviewFlags,
): Promise<number> {
  const timeoutMs = timeoutOf(timeout);
  const onWait = (): unknown => process.stderr.write('donewhen: waiting for another run in this worktree\n');
  return interruptible(async ({ signal }) => {
    const options = { ...flags, task, timeoutMs, signal, onWait };
    if (print) return printPacket(options, json);
    if (process.stderr.isTTY) process.stderr.write('donewhen: running the checks, then the reviewer\n');
    const report = await review(options);
    if (json) printJson(report);
    else printLines(reviewLines(report, styleFor(process.stdout)));
    if (signal.aborted) return EXIT.interrupted;
    return report.status === 'passed' ? EXIT.done : EXIT.notDone;
  });
}

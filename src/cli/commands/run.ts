import { randomUUID } from 'node:crypto';
import { readPin, removePin } from '../../gate/pin.js';
import { startTask } from '../../gate/start-task.js';
import { readContracts } from '../../gate/validate.js';
import { withWorkspace } from '../../gate/workspace.js';
import { clientDriver, type Driver, isTemplate, templateDriver } from '../../harnesses/headless.js';
import { harnessNamed } from '../../harnesses/named.js';
import { requireRepository } from '../../repo/repository.js';
import { briefText } from '../../report/to-agent.js';
import { parseDuration } from '../../system/duration.js';
import { DonewhenError } from '../../system/errors.js';
import { interruptible } from '../../system/interrupt.js';
import { EXIT, printReport } from '../output.js';
import { driveAgent } from '../run/loop.js';

interface RunFlags {
  task?: string;
  rounds?: string;
  time: string;
  resume?: string;
  json?: boolean;
}

const LONGEST_RUN_MS = 7 * 24 * 3_600_000;

function limitsOf({ rounds, time }: RunFlags): { rounds?: number; time: AbortSignal } {
  const ms = parseDuration(time);
  if (!ms || ms > LONGEST_RUN_MS)
    throw new DonewhenError(`--time cannot be "${time}". Write a time up to 168h, such as 30m.`);
  if (rounds !== undefined && !/^[1-9]\d*$/.test(rounds))
    throw new DonewhenError(`--rounds cannot be "${rounds}". Write a whole number from 1.`);
  return { rounds: rounds === undefined ? undefined : Number(rounds), time: AbortSignal.timeout(Math.ceil(ms)) };
}

export function runCommand(agent: string, request: string, extra: string[], flags: RunFlags): Promise<number> {
  const id = randomUUID();
  const driver: Driver =
    isTemplate(agent) || /\s/.test(agent)
      ? templateDriver(agent, flags.resume, extra)
      : clientDriver(harnessNamed(agent).headless, extra, id);
  const limits = limitsOf(flags);
  return withWorkspace(requireRepository(process.cwd()), async (git) => {
    const pinned = readPin(git.store);
    if (flags.task && pinned)
      throw new DonewhenError(`${pinned.path} is pinned already. Leave out --task, or run donewhen start --clear.`);
    if (flags.task) await startTask(flags.task, {});
    try {
      const prompt = `${request}\n\n${briefText(readContracts({}).current)}`;
      const outcome = await interruptible(({ signal }) =>
        driveAgent(git, { id, driver, prompt, ...limits, interrupt: signal }),
      );
      if (!outcome?.report) return EXIT.interrupted;
      const { report, decision } = outcome;
      const disowned = decision.why === 'admitted' && report.verdict === 'DONE';
      const notes = [...report.notes, 'The agent says that the work is not done.'];
      return printReport(disowned ? { ...report, verdict: 'NOT_DONE', status: 'unverified', notes } : report, flags);
    } finally {
      if (flags.task) removePin(git.store);
    }
  });
}

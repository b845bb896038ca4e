import { json } from 'node:stream/consumers';
import type { BrowserJob } from '../../checks/browser/job.js';
import { runScenario } from '../../checks/browser/scenario.js';

/** A browser check's own process: a job comes in, and the answer goes out as the last line. */
export async function browseCommand(): Promise<void> {
  const answer = await runScenario((await json(process.stdin)) as BrowserJob);
  process.stdout.write(`\n${JSON.stringify(answer)}\n`);
}

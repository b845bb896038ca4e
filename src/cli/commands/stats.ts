import { stats } from '../../gate/history/stats.js';
import { statsLines } from '../../report/stats.js';
import { styleFor } from '../../report/style.js';
import { DonewhenError } from '../../system/errors.js';
import { EXIT, printJson, printLines } from '../output.js';

export async function statsCommand({
  days,
  turns,
  json,
}: {
  days?: string;
  turns?: boolean;
  json?: boolean;
}): Promise<number> {
  if (days !== undefined && !/^[1-9]\d*$/.test(days))
    throw new DonewhenError(`--days cannot be "${days}". Write a whole number from 1.`);
  const result = await stats({ days: days === undefined ? undefined : Number(days) });
  if (json) printJson(result);
  else printLines(statsLines(result, styleFor(process.stdout), turns));
  return EXIT.done;
}

import { isCancel } from '@clack/prompts';
import { DonewhenError } from '../system/errors.js';

export const atTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stdout.isTTY);

/** The answer to a question, unless the person backs out. */
export async function answerTo<T>(question: Promise<T>): Promise<Exclude<T, symbol>> {
  const answer = await question;
  if (isCancel(answer)) throw new DonewhenError('cancelled. Nothing was changed.');
  return answer as Exclude<T, symbol>;
}

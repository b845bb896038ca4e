import type { GuardContext } from '../../rule.js';
import { joinPath } from '../paths.js';
import { quoteWords } from '../shell/tokens.js';
import { Expander } from './expander.js';

/** The tasks and files of the base that the contract's checks lead to. */
export async function followChecks(context: GuardContext): Promise<Pick<Expander, 'entered' | 'started'>> {
  const expander = new Expander(context, context.change.before);
  for (const check of context.policy.checks) {
    if (check.kind !== 'command') continue;
    const script = typeof check.run === 'string' ? check.run : quoteWords(check.run);
    await expander.expand({
      path: 'the contract',
      name: check.id,
      folder: joinPath(check.cwd ?? ''),
      steps: [{ script }],
    });
  }
  return expander;
}

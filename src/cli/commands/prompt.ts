import { describeCommand } from '../../contract/describe.js';
import { readContracts } from '../../gate/validate.js';
import { answerSchema, doneBlock, goalCondition } from '../../report/prompt.js';
import { EXIT, printJson, printLines } from '../output.js';

export function promptCommand(
  task: string | undefined,
  { config, goal, schema }: { config?: string; goal?: boolean; schema?: boolean },
): number {
  const { current } = readContracts({ task, config });
  const command = describeCommand([
    'donewhen',
    'check',
    ...(task ? [task] : []),
    ...(config ? ['--config', config] : []),
  ]);
  if (schema) printJson(answerSchema(current));
  else printLines([(goal ? goalCondition : doneBlock)(current, command)]);
  return EXIT.done;
}

import type { ContractOptions } from '../../gate/check.js';
import { validate } from '../../gate/validate.js';
import { styleFor } from '../../report/style.js';
import { DonewhenError, formatProblem, messageOf } from '../../system/errors.js';
import { oneLine, plural } from '../../system/text.js';
import { EXIT, printJson, printLines } from '../output.js';

export function validateCommand(
  task: string | undefined,
  { config, json }: { config?: string; json?: boolean },
): number {
  const result = validate({ task, config });
  const { valid, files, checkCount, criterionCount, wishes, notes } = result;
  if (json) {
    printJson(result);
    return valid ? EXIT.done : EXIT.couldNotRun;
  }
  if (!valid) throw new DonewhenError(result.errors);
  const style = styleFor(process.stdout);
  printLines([
    `${style.green('✓')} ${oneLine(files.join(' + '))}: ${plural(checkCount, 'check')}, ${plural(criterionCount, 'criterion', 'criteria')}`,
    ...wishes.map(
      ({ id, observe }) =>
        `${style.yellow('?')} ${oneLine(id)} is a wish, since no check proves it: ${oneLine(observe)}`,
    ),
    ...(wishes.length > 0
      ? ['  A wish is always unverified. Add a check with its id, or name some under its "checks".']
      : []),
    ...notes.map((note) => style.dim(`  Note: ${oneLine(note)}`)),
  ]);
  return EXIT.done;
}

/** The answer of `--validate`, in which errors are sentences and there is one file. */
export function validateAsDropIn(options: ContractOptions): number {
  try {
    const { valid, files, errors, ...rest } = validate(options);
    printJson({ ...rest, valid, configPath: options.config ?? files[0], errors: errors.map(formatProblem) });
    return valid ? EXIT.done : EXIT.couldNotRun;
  } catch (error) {
    if (!(error instanceof DonewhenError)) throw error;
    printJson({ schemaVersion: 1, valid: false, errors: [messageOf(error)] });
    return EXIT.couldNotRun;
  }
}

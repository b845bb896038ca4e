import { type AuditOptions, audit } from '../../gate/audit/audit.js';
import { auditLines } from '../../report/audit.js';
import { styleFor } from '../../report/style.js';
import { interruptible } from '../../system/interrupt.js';
import { EXIT, printJson, printLines } from '../output.js';

type AuditFlags = Pick<AuditOptions, 'harness' | 'task' | 'config' | 'base'> & { json?: boolean };

export function auditCommand(paths: string[], { json, ...flags }: AuditFlags): Promise<number> {
  return interruptible(async ({ signal }) => {
    const result = await audit({ ...flags, paths, signal });
    if (json) printJson(result);
    else printLines(auditLines(result, styleFor(process.stdout)));
    if (signal.aborted) return EXIT.interrupted;
    return result.verdict === 'DONE' ? EXIT.done : EXIT.notDone;
  });
}

import { pullRequestApprovals } from '../../gate/pull-request-approvals.js';
import { workflowCommand } from '../../report/github/annotations.js';
import { messageOf } from '../../system/errors.js';
import { EXIT, printLines } from '../output.js';

/** Prints the approved ids as `--approve` takes them. If GitHub cannot be asked, nothing is approved. */
export async function githubApprovalsCommand({ allowAuthor = false }: { allowAuthor?: boolean }): Promise<number> {
  const tell = (level: string, text: string): unknown => process.stderr.write(`${workflowCommand(level, {}, text)}\n`);
  try {
    const { ids, refusals } = await pullRequestApprovals(process.env, allowAuthor);
    for (const refusal of refusals) tell('notice', refusal);
    printLines([ids.join(',')]);
  } catch (error) {
    tell('warning', `donewhen could not read the pull request's approvals: ${messageOf(error)}`);
  }
  return EXIT.done;
}

import type { Finding } from '../guards/rule.js';
import type { Git } from '../repo/git.js';
import { approvedIds, provedFindings } from './approvals.js';
import { evaluate } from './evaluate.js';
import { readPin } from './pin.js';
import { readSessions } from './session/record.js';
import { observeWorktree } from './worktree-base.js';

const RECENT_SESSIONS = 3;

/** The unapproved findings that stand now, against the worktree's own base and against those of the latest sessions. */
export async function openFindings(git: Git, { base, config }: { base?: string; config?: string }): Promise<Finding[]> {
  const pin = readPin(git.store);
  const sessions = readSessions(git.store)
    .filter(({ succeeded }) => !succeeded)
    .sort((one, other) => other.updatedAt - one.updatedAt)
    .slice(0, RECENT_SESSIONS);
  const found = new Map<string, Finding>();
  for (const session of [undefined, ...(base === undefined ? sessions : [])]) {
    const worktree = observeWorktree(git, { option: base, pin, session });
    const { report } = await evaluate(git, {
      ...worktree,
      contracts: { config, pin, forgiving: true },
      checks: 'none',
    });
    for (const finding of report.findings) if (!finding.approved) found.set(finding.id, finding);
  }
  const approved = approvedIds(git);
  for (const finding of provedFindings(git.store)) if (!approved.has(finding.id)) found.set(finding.id, finding);
  return [...found.values()];
}

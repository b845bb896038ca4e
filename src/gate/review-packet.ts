import { isAbsolute, resolve } from 'node:path';
import type { CheckResult } from '../checks/result.js';
import { readPlanLines } from '../contract/plan-sections.js';
import { readContractText } from '../contract/read.js';
import { promptLimit } from '../harnesses/one-shot.js';
import type { Change } from '../repo/change.js';
import type { Git } from '../repo/git.js';
import type { Redact } from '../system/redact.js';
import { plural } from '../system/text.js';
import { type ContractFile, goalOf, type Obligation, obligationsOf } from '../turn/review/obligations.js';
import { buildPacket, MOST_FILES, type Packet, tooLarge } from '../turn/review/packet.js';
import { showFiles } from '../turn/review/shown-files.js';
import { withoutStatus } from '../turn/review/status-notes.js';
import { withholder } from '../turn/review/withheld.js';
import { linkTarget, textAtBase } from './contract-file.js';
import type { ContractRequest, LoadedContracts } from './contracts.js';

export interface ReviewSubject {
  change: Change;
  contracts: LoadedContracts;
  /** How the contracts were read. */
  source: Pick<ContractRequest, 'pin' | 'committed'>;
}

export const NOTHING_TO_REVIEW = 'the contract has no step, anti-goal, criterion or goal to review the change against';

/** A plan with a new goal has been reused for the next task. */
function isSamePlan(earlier: string, current: string): boolean {
  const [first, second] = [earlier, current].map((text) => {
    const { title, lines } = readPlanLines(text);
    return lines.find(({ section }) => section === 'goal')?.text ?? title ?? '';
  });
  return (second ?? '').startsWith(withoutStatus(first ?? ''));
}

/** A step that the builder strikes from the plan still binds it, so the pinned or the base's text comes first. */
function contractFile(root: string, { change, source }: ReviewSubject, path: string): ContractFile {
  if (path === source.pin?.path) return { path, versions: [source.pin.text] };
  const target = linkTarget(root, path);
  const committed = source.committed && !isAbsolute(target) ? change.after.read([target]).get(target) : undefined;
  const current = committed ?? readContractText(resolve(root, path), path);
  const earlier = textAtBase(change, [path, target], current);
  const binds = earlier !== undefined && (current === undefined || isSamePlan(earlier, current));
  return { path, versions: [...(binds ? [earlier] : []), ...(current === undefined ? [] : [current])] };
}

const contractFiles = (git: Git, subject: ReviewSubject): ContractFile[] =>
  subject.contracts.paths.map((path) => contractFile(git.repository.root, subject, path));

export const obligationsFor = (git: Git, subject: ReviewSubject): Obligation[] =>
  obligationsOf(subject.contracts.policy, contractFiles(git, subject));

export interface PacketRequest extends ReviewSubject {
  obligations: Obligation[];
  results: readonly CheckResult[];
  redact: Redact;
  agent?: string;
}

export function packetFor(git: Git, request: PacketRequest): Packet | { problem: string } {
  const { change, contracts, obligations, results, redact, agent = '' } = request;
  const { policy, paths } = contracts;
  const withhold = withholder({
    contractPaths: paths.flatMap((path) => [path, linkTarget(git.repository.root, path)]),
    outputs: policy.checks.flatMap(({ outputs }) => outputs),
    obligations,
  });
  if (change.files.length > MOST_FILES) return tooLarge(`it has more than ${plural(MOST_FILES, 'file')}`);
  const goal = goalOf(policy, contractFiles(git, request));
  const brief = { goal, outOfScope: policy.outOfScope.map(withoutStatus).filter(Boolean), obligations, results };
  return buildPacket(brief, showFiles(git, change, withhold, redact), redact, promptLimit(agent));
}

import { type CheckResult, type Status, worstOf } from '../checks/result.js';
import { redactorFor } from '../checks/secrets.js';
import { DEFAULT_TIMEOUT_MS } from '../contract/model.js';
import { callingAgent } from '../harnesses/index.js';
import { installedAgent, NO_AGENT, unknownAgent } from '../harnesses/one-shot.js';
import { DonewhenError } from '../system/errors.js';
import type { Redact } from '../system/redact.js';
import { reviewPacket } from '../turn/review/ask.js';
import type { Packet } from '../turn/review/packet.js';
import { notReviewed, type ReviewOutcome } from '../turn/review/result.js';
import type { CheckOptions } from './check.js';
import type { Report } from './report.js';
import { answerKey, keepAnswer } from './review-answers.js';
import { packetFor } from './review-packet.js';
import { type Prepared, withReviewSubject } from './review-subject.js';

export interface ReviewOptions
  extends Pick<CheckOptions, 'cwd' | 'config' | 'task' | 'base' | 'signal' | 'onProgress' | 'onWait'> {
  /** A client's id, or a command. Default: the contract's reviewer, or else the first client that is installed. */
  agent?: string;
  model?: string;
  /** How long the reviewer may take. Default: as in the contract, or else ten minutes. */
  timeoutMs?: number;
}

/** What the reviewer is told about. */
interface About extends Pick<Report, 'schemaVersion' | 'base' | 'snapshot' | 'filesChanged' | 'notes'> {
  checks: CheckResult[];
  /** Changed files that the reviewer sees by name only. */
  withheld: { path: string; reason: string }[];
}

export interface ReviewPacket extends About {
  /** One whole prompt each. */
  parts: string[];
}

export interface ReviewReport extends About {
  /** Passed only if the review and every check passed. */
  status: Status;
  review: ReviewOutcome & { agent?: string; parts: number };
}

interface Assembled {
  packet: Packet | { problem: string };
  about: About;
  redact: Redact;
}

function assemble({ git, subject, report }: Prepared, agent?: string): Assembled {
  const redact = redactorFor(subject.contracts.current, subject.contracts.policy);
  const filesChanged = subject.change.files.length;
  const packet =
    filesChanged > 0
      ? packetFor(git, { ...subject, results: report.checks, redact, agent })
      : { problem: 'there is no change to review. Name an earlier base with --base' };
  const files = 'problem' in packet ? [] : packet.files;
  const withheld = files.flatMap(({ path, withheld: reason }) => (reason ? [{ path, reason }] : []));
  const about: About = { schemaVersion: 1, ...report, filesChanged, withheld };
  return { packet, about, redact };
}

/** Runs the checks, and gives what a reviewer would be sent. Nothing leaves the machine. */
export function reviewPacketOf(options: ReviewOptions = {}): Promise<ReviewPacket> {
  return withReviewSubject(options, async (prepared) => {
    const { packet, about } = assemble(prepared);
    if ('problem' in packet) throw new DonewhenError(`${packet.problem}.`);
    return { ...about, parts: packet.parts };
  });
}

/** Runs the checks, and has a fresh agent hold the branch's diff against the plan. It always asks anew. */
export async function review(options: ReviewOptions = {}): Promise<ReviewReport> {
  const unknown = options.agent !== undefined && unknownAgent(options.agent);
  if (unknown) throw new DonewhenError(unknown);
  return withReviewSubject(options, async (prepared) => {
    const required = prepared.subject.contracts.current.checks.find((check) => check.kind === 'review');
    const agent = options.agent ?? required?.agent ?? installedAgent();
    const { packet, about, redact } = assemble(prepared, agent);
    const conclude = (outcome: ReviewOutcome, parts = 0): ReviewReport => ({
      ...about,
      status: worstOf([outcome.status, ...about.checks.map(({ status }) => status)]),
      review: { agent: agent && redact(agent), parts, ...outcome },
    });
    if ('problem' in packet) return conclude(notReviewed(packet.problem));
    if (!agent)
      return conclude(notReviewed(`${NO_AGENT}. Name a command with --agent, or take the packet with --print`));

    const { store, repository } = prepared.git;
    // One client's model means nothing to another.
    const model = options.model ?? (agent === (required?.agent ?? installedAgent()) ? required?.model : undefined);
    const timeoutMs = options.timeoutMs ?? required?.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    const cwd = options.agent ? (options.cwd ?? process.cwd()) : repository.root;
    const reviewer = { agent, model, cwd, timeoutMs, signal: options.signal };
    const outcome = await reviewPacket(packet, reviewer, redact);
    // A person may get a second opinion for the required check. An agent may not ask until it likes the answer.
    if (!callingAgent()) keepAnswer(store, answerKey(packet, reviewer), outcome);
    return conclude(outcome, packet.parts.length);
  });
}

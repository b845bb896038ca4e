import { askAgent } from '../../harnesses/one-shot.js';
import type { Redact } from '../../system/redact.js';
import { clip, oneLine } from '../../system/text.js';
import { ANSWER_SCHEMA, findingsIn, violationOf } from './answer.js';
import type { Packet } from './packet.js';
import type { ReviewOutcome, Violation } from './result.js';

export interface Reviewer {
  agent: string;
  model?: string;
  cwd: string;
  /** For all the parts together. */
  timeoutMs: number;
  signal?: AbortSignal;
}

type PartAnswer = { violations: Violation[]; dropped: number } | { problem: string };

const PARTS_AT_ONCE = 3;

async function askAbout(prompt: string, packet: Packet, reviewer: Reviewer, redact: Redact): Promise<PartAnswer> {
  const answer = await askAgent(reviewer.agent, { ...reviewer, prompt, schema: ANSWER_SCHEMA });
  if ('problem' in answer) return answer;
  const findings = findingsIn(answer.text, prompt);
  if (!findings)
    return { problem: `the reviewer's answer is no list of findings: ${clip(oneLine(redact(answer.text)), 120)}` };
  const violations = findings.flatMap((finding) => violationOf(finding, packet) ?? []);
  return { violations, dropped: findings.length - violations.length };
}

/** After one part has failed, no more are begun: the review can no longer pass. */
async function askAboutAll(packet: Packet, reviewer: Reviewer, redact: Redact): Promise<PartAnswer[]> {
  const deadline = Date.now() + reviewer.timeoutMs;
  const answers: PartAnswer[] = [];
  const waiting = packet.parts.entries();
  const work = async (): Promise<void> => {
    for (const [index, prompt] of waiting) {
      if (answers.some((answer) => 'problem' in answer)) return;
      answers[index] = await askAbout(prompt, packet, { ...reviewer, timeoutMs: deadline - Date.now() }, redact);
    }
  };
  await Promise.all(Array.from({ length: PARTS_AT_ONCE }, work));
  return answers;
}

/** Each part is asked about once. A failure is never tried again, so it cannot loop or run up a bill. */
export async function reviewPacket(packet: Packet, reviewer: Reviewer, redact: Redact): Promise<ReviewOutcome> {
  const answers = await askAboutAll(packet, reviewer, redact);
  const read = answers.filter((answer) => 'violations' in answer);
  const omittedEverywhere = ({ obligation }: Violation): boolean =>
    read.length === packet.parts.length &&
    read.every(({ violations }) => violations.some((other) => other.obligation === obligation));
  const standing = read
    .flatMap(({ violations }) => violations)
    .filter((violation) => !violation.omitted || omittedEverywhere(violation))
    .map((violation) => ({ ...violation, text: redact(violation.text), message: redact(violation.message) }));
  const violations = [...new Map(standing.map((one) => [`${one.obligation} ${one.path}:${one.line}`, one])).values()];
  const [problem] = answers.flatMap((answer, index) => {
    const part = packet.parts.length > 1 ? `part ${index + 1} of ${packet.parts.length}: ` : '';
    return 'problem' in answer ? [redact(part + answer.problem)] : [];
  });
  const status = violations.length > 0 ? 'failed' : problem ? 'unverified' : 'passed';
  return { status, violations, dropped: read.reduce((sum, { dropped }) => sum + dropped, 0), problem };
}

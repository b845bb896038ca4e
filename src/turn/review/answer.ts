// A reviewer's answer is believed only as far as it points at something in the packet.
import type { Payload } from '../../harnesses/harness.js';
import { objectsIn } from '../../harnesses/one-shot-answer.js';
import { textAt } from '../../harnesses/payload.js';
import { clip, oneLine } from '../../system/text.js';
import { namesFile, type Obligation } from './obligations.js';
import type { Packet } from './packet.js';
import type { Violation } from './result.js';

const closed = (properties: object): object => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const [STRING, INTEGER] = [{ type: 'string' }, { type: 'integer' }];

export const ANSWER_SCHEMA = closed({
  findings: { type: 'array', items: closed({ obligation: STRING, file: STRING, line: INTEGER, message: STRING }) },
});

const LONGEST_MESSAGE = 400;

/** Undefined unless the reply holds a list of findings. Lines that it copied from the prompt are not its own words. */
export function findingsIn(reply: string, prompt: string): Payload[] | undefined {
  const given = new Set(prompt.split('\n').map((line) => line.trim()));
  const own = reply.split('\n').filter((line) => !given.has(line.trim()));
  const lists = objectsIn(own.join('\n')).flatMap((answer) => ('findings' in answer ? [answer.findings] : []));
  // One list that can be read does not make up for another that was cut off.
  const begun = own.join('\n').match(/(?<!\\)"findings"\s*:/g)?.length;
  if (lists.length === 0 || lists.length !== begun || !lists.every(Array.isArray)) return undefined;
  const findings: Payload[] = lists.flat();
  const isFinding = (item: Payload | null): boolean =>
    typeof item === 'object' && item !== null && ['obligation', 'file', 'path', 'line'].some((key) => key in item);
  return findings.every(isFinding) ? findings : undefined;
}

const plain = (text: string): string => text.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, '');

/** By its id, alone or followed by more, or by its words. */
function obligationNamed(name: string, { obligations }: Packet): Obligation | undefined {
  const id = plain(/^\W*[a-z _-]+\d+/i.exec(name)?.[0] ?? '');
  return obligations.find((obligation) => plain(obligation.id) === id || plain(obligation.text) === plain(name));
}

/** A model may write a path as a diff or Windows does, or leave out its folders. */
function pathAmong(written: string, paths: readonly string[]): string | undefined {
  const path = written.replaceAll('\\', '/').replace(/^\.\//, '');
  const exact = [written, path, path.replace(/^[ab]\//, '')].find((spelling) => paths.includes(spelling));
  const [only, another] = paths.filter((other) => other.endsWith(`/${path}`));
  return exact ?? (another ? undefined : only);
}

/** Undefined for a finding that points at no such obligation, file or line. */
export function violationOf(finding: Payload, packet: Packet): Violation | undefined {
  const obligation = obligationNamed(textAt(finding, 'obligation') ?? '', packet);
  const written = (textAt(finding, 'file', 'path') ?? '').trim().replace(/:\d+$/, '');
  const line = Number.parseInt(String(finding.line), 10);
  if (!obligation) return undefined;
  const message = clip(oneLine(textAt(finding, 'message') ?? ''), LONGEST_MESSAGE);
  const about = { obligation: obligation.id, kind: obligation.kind, text: obligation.text, message };
  const path = pathAmong(written, [...new Set([obligation.path, ...packet.files.map((file) => file.path)])]);
  const file = path === obligation.path ? undefined : packet.files.find((each) => each.path === path);
  if (file) return line >= 1 && line <= file.lines ? { ...about, path: file.path, line, omitted: false } : undefined;
  // What was left out has no line in the diff: it is placed in the plan, or at the untouched file that the plan names.
  const isOmission = path ? line === obligation.line : namesFile(obligation, written);
  if (!isOmission || obligation.kind === 'anti-goal') return undefined;
  return { ...about, path: obligation.path, line: obligation.line, omitted: true };
}

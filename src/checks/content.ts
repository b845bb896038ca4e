import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import type { CheckBase, ContentAssertion } from '../contract/model.js';
import { decodeText } from '../system/text.js';
import { chomp } from './judge-command.js';
import { failed, type Outcome, PASSED, unverified } from './result.js';

export const digestOf = (bytes: Buffer | string): string => createHash('sha256').update(bytes).digest('hex');

const isContainer = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** RFC 6901. Undefined, which JSON cannot hold, if the pointer leads nowhere. */
export function resolvePointer(root: unknown, pointer: string): unknown {
  return pointer
    .split('/')
    .slice(1)
    .map((token) => token.replaceAll('~1', '/').replaceAll('~0', '~'))
    .reduce((value, key) => {
      const exists = isContainer(value) && Object.prototype.propertyIsEnumerable.call(value, key);
      return exists ? value[key] : undefined;
    }, root);
}

/** Unlike Node's own deep equality, this takes -0 for 0. */
function sameJson(one: unknown, other: unknown): boolean {
  if (!isContainer(one) || !isContainer(other)) return one === other;
  const keys = Object.keys(one);
  return (
    Array.isArray(one) === Array.isArray(other) &&
    keys.length === Object.keys(other).length &&
    keys.every((key) => Object.hasOwn(other, key) && sameJson(one[key], other[key]))
  );
}

function judgeJson(
  assertion: ContentAssertion & { pointer: string },
  text: string,
  discreet = false,
): string | undefined {
  let found: unknown;
  try {
    found = resolvePointer(JSON.parse(text), assertion.pointer);
  } catch {
    return 'is not valid JSON';
  }
  const place = discreet ? 'the pointer' : assertion.pointer || 'its root';
  if (found === undefined) return `has nothing at ${place}`;
  const differs = assertion.test === 'jsonPointerEquals' && !sameJson(found, assertion.value);
  return differs ? `has another value than expected at ${place}` : undefined;
}

/** Holds bytes against one assertion. The outcome names neither what was found nor what was expected. */
export function judgeContent(
  assertion: ContentAssertion,
  bytes: Buffer,
  name: string,
  { literal, discreet }: CheckBase,
): Outcome {
  const unless = (holds: boolean, flaw?: string): Outcome => (holds ? PASSED : failed('content', `${name} ${flaw}`));
  if (assertion.test === 'sha256') return unless(digestOf(bytes) === assertion.value, 'has another SHA-256 digest');
  if (!isUtf8(bytes)) return unverified('unreadable-content', `${name} is not UTF-8 text`);
  if ('pointer' in assertion) {
    const flaw = judgeJson(assertion, decodeText(bytes), discreet);
    return unless(flaw === undefined, flaw);
  }
  const text = literal ? bytes.toString() : decodeText(bytes);
  const value = literal ? assertion.value : assertion.value.replaceAll('\r\n', '\n');
  if (assertion.test === 'contains') return unless(text.includes(value), 'does not hold the expected text');
  return unless(literal ? text === value : chomp(text) === chomp(value), 'differs from the expected text');
}

export function tooLarge(name: string, maxBytes: number): Outcome {
  return unverified('unreadable-content', `${name} is larger than ${maxBytes.toLocaleString('en-US')} bytes`);
}

import { createHash } from 'node:crypto';

function sha256(value: unknown): Buffer {
  return createHash('sha256').update(JSON.stringify(value)).digest();
}

export function fingerprint(value: unknown): string {
  return sha256(value).toString('hex', 0, 16);
}

// Without i, l, o and u, which people misread. An id starts with a letter so that YAML and shells keep it a string.
const LETTERS = 'abcdefghjkmnpqrstvwxyz';
const SYMBOLS = `0123456789${LETTERS}`;

/** Six characters that a person can type. */
export function shortId(value: unknown): string {
  const pick = (byte: number, index: number): string =>
    index === 0 ? LETTERS.charAt(byte % LETTERS.length) : SYMBOLS.charAt(byte % SYMBOLS.length);
  return Array.from(sha256(value).subarray(0, 6), pick).join('');
}

export const isShortId = (word: string): boolean => new RegExp(`^[${LETTERS}][${SYMBOLS}]{5}$`).test(word);

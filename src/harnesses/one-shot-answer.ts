import type { Payload } from './harness.js';

/** Each failed attempt may scan to the end of the text. */
const MOST_FAILED_ATTEMPTS = 50;

/** Just past the brace that closes the one at `start`. */
function endOfObject(text: string, start: number): number {
  let [depth, quoted] = [0, false];
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') quoted = !quoted;
    else if (quoted) at += character === '\\' ? 1 : 0;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return at + 1;
  }
  return text.length;
}

/** The outermost JSON objects in a model's reply: bare, in a code fence or amid prose. */
export function objectsIn(text: string): Payload[] {
  const found: Payload[] = [];
  const opening = /\{\s*"/g;
  for (let failures = 0, match = opening.exec(text); match; match = opening.exec(text)) {
    const end = endOfObject(text, match.index);
    try {
      found.push(JSON.parse(text.slice(match.index, end)));
      opening.lastIndex = end;
    } catch {
      if (++failures === MOST_FAILED_ATTEMPTS) break;
    }
  }
  return found;
}

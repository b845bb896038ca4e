export const DEEPEST_NESTING = 100;

const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|[[\]{}]/g;

/** The offset at which JSON nests deeper than a parser that calls itself can follow, if it does. */
export function tooDeepAt(json: string): number | undefined {
  let depth = 0;
  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    if (token === '[' || token === '{') depth++;
    else if (token === ']' || token === '}') depth = Math.max(0, depth - 1);
    if (depth > DEEPEST_NESTING) return index;
  }
  return undefined;
}

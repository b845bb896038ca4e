import { clip } from '../../../system/text.js';

interface Located {
  line: number;
  text: string;
}

/** The line of `text` that holds the earliest of these needles, preferring one that `other` does not have. */
export function locate(text = '', needles: readonly string[], other = ''): Located | undefined {
  const lines = text.split('\n');
  const shared = new Set(other.split('\n').map((line) => line.trim()));
  for (const onlyChanged of [true, false]) {
    for (const needle of needles.filter(Boolean)) {
      const index = lines.findIndex((line) => line.includes(needle) && !(onlyChanged && shared.has(line.trim())));
      if (index >= 0) return { line: index + 1, text: clip(lines[index]?.trim() ?? '', 200) };
    }
  }
  return undefined;
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let end = text.indexOf('\n'); end >= 0 && end < offset; end = text.indexOf('\n', end + 1)) line++;
  return line;
}

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/.source;
const COMMENTS = {
  hash: new RegExp(`(${STRING})|#.*`, 'g'),
  slash: new RegExp(`(${STRING})|//.*|/\\*[^]*?(?:\\*/|$)`, 'g'),
};

/** For build scripts, which are read with patterns. Line numbers are kept. */
export function withoutComments(text: string, style: keyof typeof COMMENTS): string {
  return text.replace(COMMENTS[style], (comment, string?: string) => string ?? comment.replace(/[^\n]+/g, ''));
}

export function quotedStrings(text: string): string[] {
  return (text.match(new RegExp(STRING, 'g')) ?? []).map((string) => string.slice(1, -1));
}

/** What stands between the bracket at `open` and its partner. */
export function bracketed(text: string, open: number): string {
  const tokens = new RegExp(`${STRING}|[[\\](){}]`, 'g');
  tokens.lastIndex = open;
  let depth = 0;
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    if ('[({'.includes(token[0])) depth++;
    else if ('])}'.includes(token[0]) && --depth === 0) return text.slice(open + 1, token.index);
  }
  return text.slice(open + 1);
}

export function firstDifference(before: string, after: string): { line: number; before?: string; after?: string } {
  const [old, now] = [before.split('\n'), after.split('\n')];
  const differing = now.findIndex((line, index) => line !== old[index]);
  const index = differing < 0 ? now.length - 1 : differing;
  const shown = (line?: string): string | undefined => line && clip(line.trim(), 200);
  return { line: index + 1, before: shown(old[index]), after: shown(now[index]) };
}

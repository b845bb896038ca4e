import type { Span } from './parser.js';

/**
 * Finds, by indentation alone, the test bodies of a long file that an edit cannot have affected, so that they need not
 * be parsed. In any doubt it finds none.
 */

const MIN_CHARS = 8_000;
const HEAD = String.raw`(?:(?:it|test)\(.*\{|it .* do|def test_\w+|(?:async )?def test\w*\(.*:|func Test\w+\(.*\{|public function test\w*\(.*|(?:@Test|#\[test\]|\[(?:Fact|Test)\])\n\1\w.*)`;
const TEST = new RegExp(
  String.raw`^([ \t]*)(${HEAD}(?:\n\1\{)?)\n((?:(?:\1[ \t].*)?\n){1,400})(\1(?:\}\)?;?|end)$)?`,
  'gm',
);
/** What can reach beyond the lines of one test. */
const LONG_QUOTE = /`|"""|'''|\/\*|\*\/|<<[~<-]?['"]?[A-Z]/g;

interface Block extends Span {
  body: string;
}

const isQuoteOpen = (text: string): boolean => (text.match(LONG_QUOTE)?.length ?? 0) % 2 === 1;

function isSelfContained(body: string): boolean {
  let depth = 0;
  for (const [bracket] of body.matchAll(/[{}]/g)) {
    depth += bracket === '{' ? 1 : -1;
    if (depth < 0) return false;
  }
  return depth === 0 && !isQuoteOpen(body);
}

/** The tests by their place and head, and the text around them. */
function outline(text: string): { blocks: Map<string, Block>; rest: string } {
  const blocks = new Map<string, Block>();
  let [rest, from, isQuoted] = ['', 0, false];
  for (const { 0: all, 1: indent = '', 2: head = '', 3: body = '', 4: closer, index } of text.matchAll(TEST)) {
    const gap = text.slice(from, index).trim();
    isQuoted = isQuoted !== isQuoteOpen(gap);
    rest += gap;
    from = index;
    const key = `${rest.length} ${indent}${head}`;
    const isClosed = closer !== undefined || (head.endsWith(':') && !text.startsWith(`${indent} `, index + all.length));
    if (isQuoted || !isClosed || blocks.has(key) || !isSelfContained(body)) continue;
    const start = index + indent.length + head.length + 1;
    blocks.set(key, { body: body.trimEnd(), start, end: start + body.length });
    from = index + all.length;
  }
  return { blocks, rest: rest + text.slice(from).trim() };
}

/** The spans to pass over on each side. Only when tests were edited or added, and nothing else. */
export function untouchedBodies(before: string, after: string): [Span[], Span[]] {
  const spans: [Span[], Span[]] = [[], []];
  if (before.length < MIN_CHARS) return spans;
  const [was, now] = [outline(before), outline(after)];
  if (was.rest !== now.rest) return spans;
  for (const [key, old] of was.blocks) {
    const current = now.blocks.get(key);
    if (!current) return [[], []];
    if (current.body !== old.body) continue;
    spans[0].push(old);
    spans[1].push(current);
  }
  return spans;
}

/** The text with these spans turned to white space. Every offset stays. */
export function blanked(text: string, spans: readonly Span[]): string {
  let [result, from] = ['', 0];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    result += `${text.slice(from, start)}${' '.repeat(end - start - 1)}\n`;
    from = end;
  }
  return result + text.slice(from);
}

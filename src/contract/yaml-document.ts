import { type Document, isCollection, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { DonewhenError, messageOf } from '../system/errors.js';
import { DEEPEST_NESTING } from '../system/nesting.js';
import type { SourceDocument } from './document.js';
import type { KeyPath } from './schema-errors.js';

const HINTS: Record<string, string> = {
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation, and put a value that holds ": " in quotes.',
  TAB_AS_INDENT: 'Indent with spaces.',
  TAG_RESOLVE_FAILED: 'Put a value that starts with ! in quotes.',
};

/** The parser compares each key with every other, and searches the whole document for each alias. */
const MOST_KEYS = 1000;
const MOST_ALIASES = 200;

function hintFor(code: string, line = ''): string {
  if (line.includes('\u00a0')) return 'This line holds a no-break space: type a plain one.';
  return line.startsWith('```') ? 'Remove the ``` lines.' : (HINTS[code] ?? '');
}

function offsetOf(document: Document, path: KeyPath): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const part of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => String(key) === part) : undefined;
    node = isSeq(node) ? node.items[Number(part)] : pair?.value;
    const start = pair?.key ?? node;
    if (isNode(start) && start.range) offset = start.range[0];
  }
  return offset;
}

export function parseYaml(text: string, file: string): SourceDocument {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, uniqueKeys: false });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const fail = (offset: number, message: string): never => {
    throw new DonewhenError([{ file, line: lineAt(offset), message }]);
  };

  // A warning means that part of a value was dropped, as the ! of `run: ! grep …` is.
  const [mistake] = [...document.errors, ...document.warnings];
  const tooDeep = `not valid YAML: nested deeper than ${DEEPEST_NESTING} levels.`;
  if (mistake?.code === 'RESOURCE_EXHAUSTION') fail(mistake.pos[0], tooDeep);
  if (mistake) {
    const hint = hintFor(mistake.code, text.split('\n')[lineAt(mistake.pos[0]) - 1]);
    fail(mistake.pos[0], `not valid YAML: ${mistake.message}. ${hint}`.trim());
  }
  let aliases = 0;
  visit(document, {
    Collection(_, node, path) {
      const at = node.range?.[0] ?? 0;
      if (path.filter(isCollection).length >= DEEPEST_NESTING) fail(at, tooDeep);
      if (!isMap(node)) return;
      if (node.items.length > MOST_KEYS) fail(at, `a map may have at most ${MOST_KEYS} keys.`);
      const seen = new Set<unknown>();
      for (const key of node.items.map((pair) => pair.key).filter(isScalar)) {
        if (seen.has(key.value)) fail(key.range?.[0] ?? at, 'not valid YAML: Map keys must be unique.');
        seen.add(key.value);
      }
    },
    Alias(_, node, path) {
      const at = node.range?.[0] ?? 0;
      if (++aliases > MOST_ALIASES) fail(at, `a contract may have at most ${MOST_ALIASES} aliases.`);
      const target = node.resolve(document) ?? fail(at, 'a value that starts with * must be in quotes.');
      if (path.includes(target)) fail(at, `*${node.source} stands for a value that holds it.`);
    },
    Scalar(_, node) {
      if (node.tag === '!') fail(node.range?.[0] ?? 0, 'a value that starts with ! must be in quotes.');
      // 1.10 and 007 are text to whoever wrote them.
      if (typeof node.value === 'number' && String(node.value) !== node.source) node.value = node.source;
    },
    Pair(_, { value }) {
      // A key with nothing after it is as good as absent, but it is still checked for its spelling.
      if (isScalar(value) && value.value === null && value.source === '') value.value = undefined;
    },
  });
  try {
    return { data: document.toJS() ?? {}, lineOf: (path) => lineAt(offsetOf(document, path)) };
  } catch (error) {
    return fail(0, `not valid YAML: ${messageOf(error)}.`);
  }
}

import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { DonewhenError, messageOf } from '../system/errors.js';
import type { SourceDocument } from './document.js';
import type { KeyPath } from './schema-errors.js';

const HINTS: Record<string, string> = {
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation, and put a value that holds ": " in quotes.',
  TAB_AS_INDENT: 'Indent with spaces.',
  TAG_RESOLVE_FAILED: 'Put a value that starts with ! in quotes.',
};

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
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const fail = (offset: number, message: string): never => {
    throw new DonewhenError([{ file, line: lineAt(offset), message }]);
  };

  // A warning means that part of a value was dropped, as the ! of `run: ! grep …` is.
  const [mistake] = [...document.errors, ...document.warnings];
  if (mistake) fail(mistake.pos[0], `not valid YAML: ${mistake.message}. ${HINTS[mistake.code] ?? ''}`.trim());
  visit(document, {
    Alias(_, node) {
      if (!node.resolve(document)) fail(node.range?.[0] ?? 0, 'a value that starts with * must be in quotes.');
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

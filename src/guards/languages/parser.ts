import { readFileSync } from 'node:fs';
import type { Language, Parser, TreeCursor } from 'web-tree-sitter';
import { assetPath } from '../../system/assets.js';
import { PLAIN_WASM } from '../../system/engine.js';

export type Grammar =
  'javascript' | 'typescript' | 'tsx' | 'python' | 'go' | 'rust' | 'java' | 'ruby' | 'c-sharp' | 'php';

export interface Span {
  start: number;
  end: number;
}

/** A named node, copied out of the parser's memory so that nobody has to free it. */
export interface Syntax extends Span {
  type: string;
  /** The role that the parent gives it, such as `body`. */
  field?: string;
  children: Syntax[];
  /** Its keywords and operators. */
  tokens: string[];
}

export interface Parsed {
  /** Holds no comments. */
  root: Syntax;
  comments: Span[];
  /** What the grammar could not make sense of. */
  errors: Span[];
}

/** Everything that reads a tree recurses, so a deeper one is refused. */
const MAX_DEPTH = 400;
/** The build lowers the least that the parser accepts to this. */
const INITIAL_MEMORY = 4 * 2 ** 20;
const PUNCTUATION = new Set([...'()[]{},;."\'`']);

function copyTree(cursor: TreeCursor, language: Language, damaged: boolean): Parsed | undefined {
  const root: Syntax = { type: cursor.nodeType, start: 0, end: cursor.endIndex, children: [], tokens: [] };
  const parsed: Parsed = { root, comments: [], errors: root.type === 'ERROR' ? [root] : [] };
  const named: boolean[] = [];
  const parents: Syntax[] = [];
  let parent = root;
  if (!cursor.gotoFirstChild()) return parsed;
  for (;;) {
    const id = cursor.nodeTypeId;
    const type = language.types[id] ?? 'ERROR';
    named[id] ??= cursor.nodeIsNamed;
    if (damaged && (type === 'ERROR' || cursor.nodeIsMissing)) {
      parsed.errors.push({ start: cursor.startIndex, end: cursor.endIndex });
    }
    if (!named[id]) {
      if (!PUNCTUATION.has(type)) parent.tokens.push(type);
    } else if (type.endsWith('comment')) {
      parsed.comments.push({ start: cursor.startIndex, end: cursor.endIndex });
    } else {
      const field = cursor.currentFieldName ?? undefined;
      const node: Syntax = { type, field, start: cursor.startIndex, end: cursor.endIndex, children: [], tokens: [] };
      parent.children.push(node);
      if (cursor.gotoFirstChild()) {
        if (parents.push(parent) > MAX_DEPTH) return undefined;
        parent = node;
        continue;
      }
    }
    while (!cursor.gotoNextSibling()) {
      const above = parents.pop();
      if (!above) return parsed;
      cursor.gotoParent();
      parent = above;
    }
  }
}

let runtime: Promise<typeof import('web-tree-sitter')> | undefined;
const parsers = new Map<Grammar, Promise<{ parser: Parser; language: Language }>>();

async function loadRuntime(): Promise<typeof import('web-tree-sitter')> {
  const treeSitter = await import('web-tree-sitter');
  (await import('node:v8')).setFlagsFromString(PLAIN_WASM);
  await treeSitter.Parser.init({ locateFile: () => assetPath('web-tree-sitter.wasm'), INITIAL_MEMORY });
  return treeSitter;
}

async function loadGrammar(grammar: Grammar): Promise<{ parser: Parser; language: Language }> {
  runtime ??= loadRuntime();
  const treeSitter = await runtime;
  const language = await treeSitter.Language.load(readFileSync(assetPath(`tree-sitter-${grammar}.wasm`)));
  return { parser: new treeSitter.Parser().setLanguage(language), language };
}

/** Loads the grammar on first use. Undefined for text that nests too deeply to be read safely. */
export async function parse(grammar: Grammar, text: string): Promise<Parsed | undefined> {
  const loading = parsers.get(grammar) ?? loadGrammar(grammar);
  parsers.set(grammar, loading);
  const { parser, language } = await loading;
  const tree = parser.parse(text);
  if (!tree) return undefined;
  const cursor = tree.walk();
  try {
    return copyTree(cursor, language, tree.rootNode.hasError);
  } finally {
    cursor.delete();
    tree.delete();
  }
}

import { quotedStrings, withoutComments } from './lines.js';

const PIECES = /(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|,\s*\n|[^{};\n])+|[{}]/g;

function namesIn(text: string): string[] {
  return (text.match(/[A-Za-z_]\w*/g) ?? []).filter(
    (name) =>
      !/^(tasks|named|withType|getByName|configureEach|configure|class|java|set|add|addAll|config|c|it)$/.test(name),
  );
}

/** A task that the script creates is not the built-in one, whatever its type. */
function blockNames(head: string): string[] {
  return /\b(register\w*|creat\w+|task)\b/.test(head) ? ['created'] : namesIn(head);
}

function nested(keys: readonly string[], value: unknown): unknown {
  return keys.reduceRight((inner, key) => ({ [key]: inner }), value);
}

/**
 * The settings of a Gradle script or a Ruby configuration block: `name value`, `name = value` and `name(value)`,
 * under the names of the braces around them.
 */
export function parseStatements(text: string, comments: 'hash' | 'slash'): unknown[] {
  const statements: unknown[] = [];
  const blocks: string[][] = [];
  const pieces = withoutComments(text, comments).match(PIECES) ?? [];
  for (const [index, piece] of pieces.entries()) {
    if (piece === '{') blocks.push(blockNames(pieces[index - 1] ?? ''));
    else if (piece === '}') blocks.pop();
    const [, target, rest = ''] = /^\s*([\w.]+)\s*(?:<<|\+?=)?(.*)/s.exec(piece) ?? [];
    if (!target) continue;
    const argument = pieces[index + 1] === '{' && target.endsWith('onlyIf') ? (pieces[index + 2] ?? '') : rest;
    const labelled = [...argument.matchAll(/\b(\w+):\s*([\d.]+)/g)].map(([, key = '', value]) => ({ [key]: value }));
    const strings = quotedStrings(argument);
    const plain = argument.replace(/^[\s(]+|[\s)]+$/g, '').replace(/^([\d.]+?)(\.toBigDecimal.*|[fdg])$/i, '$1');
    const value = labelled.length > 0 ? labelled : strings.length > 0 ? strings : plain || true;
    const conditional = /\s(if|unless)\s/.test(rest) ? ['if'] : [];
    statements.push(nested([...blocks.flat(), ...conditional, ...namesIn(target)], value));
  }
  return statements;
}

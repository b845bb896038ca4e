import { isDeepStrictEqual } from 'node:util';
import { parse, TomlError } from 'smol-toml';
import type { Payload } from '../harnesses/harness.js';
import { objectsAt } from '../harnesses/payload.js';
import { DonewhenError } from '../system/errors.js';
import { type Marks, removeBlock } from './marked-block.js';

export function readToml(text: string, file: string): Payload {
  try {
    return parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const message = `${error.message.split('\n')[0]}. Nothing was changed: mend it and try again.`;
    throw new DonewhenError([{ file, line: error.line, message }]);
  }
}

/** A `[[hooks]]` header, and the lines under it up to the last that sets a key. */
const HOOK_TABLE = /^[ \t]*\[\[ *hooks *\]\].*\r?\n(?:(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*[\w"'].*\r?\n?)*(?:\r?\n)?/gm;

/**
 * The text without the chosen hooks. A client that saves its settings may drop the marks or put its own keys between
 * them, so a cut counts only if all else reads as before.
 */
export function withoutTomlHooks(
  text: string,
  file: string,
  marks: Marks,
  isChosen: (hook: Payload) => boolean,
): string | undefined {
  const dataOf = (toml: string): { rest: Payload; hooks: Payload[] } | undefined => {
    try {
      const data = readToml(toml, file);
      return { rest: { ...data, hooks: undefined }, hooks: objectsAt(data, 'hooks') };
    } catch {
      return undefined;
    }
  };
  const before = dataOf(text);
  const wanted = { rest: before?.rest, hooks: before?.hooks.filter((hook) => !isChosen(hook)) };
  const withoutBlock = removeBlock(text, marks);
  if (isDeepStrictEqual(dataOf(withoutBlock ?? ''), wanted)) return withoutBlock;

  const withoutTables = text
    .replaceAll(HOOK_TABLE, (table) => (dataOf(table)?.hooks.some(isChosen) ? '' : table))
    .split(/(?<=\n)/)
    .filter((line) => line.trim() !== marks.start && line.trim() !== marks.end)
    .join('');
  if (isDeepStrictEqual(dataOf(withoutTables), wanted)) return withoutTables;
  const line = text.slice(0, text.indexOf('donewhen hook')).split('\n').length;
  const message = "donewhen's hooks cannot be cut out safely. Nothing was changed: remove them by hand.";
  throw new DonewhenError([{ file, line, message }]);
}

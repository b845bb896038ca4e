import type { XmlElement } from '@rgrove/parse-xml';
import type { ParseError } from 'jsonc-parser';
import { messageOf } from '../../../system/errors.js';
import { groupBy } from '../../../system/group.js';
import type { GuardContext } from '../../rule.js';

/** Comments and trailing commas are accepted, as most tools accept them. */
export async function parseJson(text: string): Promise<unknown> {
  try {
    return JSON.parse(text);
  } catch (error) {
    const errors: ParseError[] = [];
    const { parse } = await import('jsonc-parser');
    const data: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors.length > 0) throw error;
    return data;
  }
}

export async function parseYaml(text: string): Promise<unknown> {
  const { parse } = await import('./yaml.js');
  return parse(text, { merge: true, uniqueKeys: false, logLevel: 'error', maxAliasCount: 10_000 });
}

export async function parseToml(text: string): Promise<unknown> {
  return (await import('smol-toml')).parse(text, { integersAsBigInt: 'asNeeded' });
}

/** Attributes and child elements both become keys; a repeated element becomes a list. */
function elementData(element: XmlElement): unknown {
  const children = element.children.filter((child): child is XmlElement => child.type === 'element');
  const text = children.length === 0 ? element.text.trim() : '';
  if (children.length === 0 && Object.keys(element.attributes).length === 0) return text;
  const named = [...groupBy(children, (child) => child.name)].map(([name, same]) => {
    const items = same.map(elementData);
    return [name, items.length === 1 ? items[0] : items];
  });
  return { ...element.attributes, ...Object.fromEntries(named), ...(text && { text }) };
}

/** The content of the root element. */
export async function parseXml(text: string): Promise<unknown> {
  const { root } = (await import('./xml.js')).parseXml(text.trimStart(), { ignoreUndefinedEntities: true });
  return root && elementData(root);
}

/** Python's dialect: an indented line continues a value. Keys before any section are in the section ''. */
export function parseIni(text: string): Record<string, Record<string, string>> {
  let section = new Map<string, string>();
  const sections = new Map([['', section]]);
  let open: { key: string; indent: number } | undefined;
  for (const raw of text.split('\n')) {
    const line = raw.replace(/(^|\s)#.*|^\s*;.*/, '').trim();
    if (!line) continue;
    const indent = raw.search(/\S/);
    if (open && indent > open.indent) {
      section.set(open.key, `${section.get(open.key)}\n${line}`.trimStart());
    } else if (line.startsWith('[') && line.endsWith(']')) {
      const name = line.slice(1, -1).trim();
      section = sections.get(name) ?? new Map();
      sections.set(name, section);
      open = undefined;
    } else {
      const divider = line.includes('=') ? line.indexOf('=') : line.indexOf(':');
      open = divider > 0 ? { key: line.slice(0, divider).trim(), indent } : undefined;
      if (open) section.set(open.key, line.slice(divider + 1).trim());
    }
  }
  return Object.fromEntries([...sections].map(([name, keys]) => [name, Object.fromEntries(keys)]));
}

/** Undefined, and a note, for a malformed file. Callers must not take that for an empty one. */
export async function readOrNote<Result>(
  { note }: Pick<GuardContext, 'note'>,
  path: string,
  read: () => Result | Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await read();
  } catch (error) {
    note(`${path} could not be parsed, so it was not compared: ${messageOf(error).split('\n')[0]}`);
    return undefined;
  }
}

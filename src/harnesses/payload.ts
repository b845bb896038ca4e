import { isAbsolute, join } from 'node:path';
import type { Payload, ToolCall } from './harness.js';

/** The first of these keys that holds text. Clients add and drop fields between versions, so none is assumed. */
export function textAt(payload: Payload, ...keys: string[]): string | undefined {
  return keys.map((key) => payload[key]).find((value) => typeof value === 'string');
}

export function textsAt(payload: Payload, key: string): string[] {
  return [payload[key]].flat().filter((item) => typeof item === 'string' && item !== '') as string[];
}

const isObject = (value: unknown): value is Payload => typeof value === 'object' && value !== null;

export function objectAt(payload: Payload, ...keys: string[]): Payload {
  return keys.map((key) => payload[key]).find(isObject) ?? {};
}

export function objectsAt(payload: Payload, key: string): Payload[] {
  const value = payload[key];
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** The text of a message given as a list of parts. */
export function partsAt(payload: Payload, key: string): string {
  return (
    textAt(payload, key) ??
    objectsAt(payload, key)
      .flatMap((part) => textAt(part, 'text') ?? [])
      .join('\n')
  );
}

const EDIT_TOOL =
  /^((multi|notebook)?edit|write(_file|_to_file)?|create|delete|replace|(multi_)?replace_file_content|str_?replace(_editor)?|(apply_)?patch)$/i;
const SHELL_TOOL = /^(bash|shell|powershell|run_shell_command|run_command|mcp[_:].*)$/i;
const READ_TOOL =
  /^((notebook)?read(_?(media_?)?file|_many_files)?|view(_file(_outline)?|_code_item)?|grep(_search)?|rg|glob|search_file_content|find_by_name|mcp[_:].*[_:]read_(text_|multiple_)?files?)$/i;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$/gm;

/** A search's glob starts at its folder. What it looks for in the files is no path. */
function pathsRead(name: string, args: Payload): string[] {
  const [path] = [
    'file_path',
    'filePath',
    'notebook_path',
    'absolute_path',
    'AbsolutePath',
    'target_file',
    'path',
    'dir_path',
    'SearchPath',
    'SearchDirectory',
  ].flatMap((key) => textsAt(args, key));
  const globs = [/^glob$/i.test(name) ? 'pattern' : 'glob', 'include', 'include_pattern', 'paths'].flatMap((key) =>
    textsAt(args, key),
  );
  const included = globs.filter((glob) => !glob.startsWith('!'));
  return included.length > 0
    ? included.map((glob) => (isAbsolute(glob) ? glob : join(path ?? '.', glob)))
    : [path ?? '.'];
}

/** The clients' tools differ in little but spelling. */
export function toolCall(name: string | undefined, input: Payload | string): ToolCall | undefined {
  if (!name) return undefined;
  const args = typeof input === 'string' ? { input } : input;
  const command = textAt(args, 'command', 'CommandLine', 'patchText', 'patch', 'input') ?? '';
  if (READ_TOOL.test(name) || (EDIT_TOOL.test(name) && command === 'view'))
    return { kind: 'read', paths: pathsRead(name, args) };
  if (SHELL_TOOL.test(name)) return { kind: 'shell', command, folder: textAt(args, 'workdir', 'dir_path', 'Cwd') };
  if (!EDIT_TOOL.test(name)) return undefined;
  const path = textAt(args, 'file_path', 'filePath', 'path', 'notebook_path', 'TargetFile');
  const paths = path ? [path] : [...command.matchAll(PATCHED_FILE)].map((header) => header[1] ?? '');
  return paths.length > 0 ? { kind: 'edit', paths } : { kind: 'shell', command: '' };
}

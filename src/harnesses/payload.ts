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
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$/gm;

/** The clients' tools differ in little but spelling. */
export function toolCall(name: string | undefined, input: Payload | string): ToolCall | undefined {
  const args = typeof input === 'string' ? { input } : input;
  const command = textAt(args, 'command', 'CommandLine', 'patchText', 'patch', 'input') ?? '';
  if (SHELL_TOOL.test(name ?? '')) return { kind: 'shell', command };
  if (!EDIT_TOOL.test(name ?? '') || command === 'view') return undefined;
  const path = textAt(args, 'file_path', 'filePath', 'path', 'notebook_path', 'TargetFile');
  const paths = path ? [path] : [...command.matchAll(PATCHED_FILE)].map((header) => header[1] ?? '');
  return paths.length > 0 ? { kind: 'edit', paths } : { kind: 'shell', command: '' };
}

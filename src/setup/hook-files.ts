import { getNodeValue } from 'jsonc-parser';
import { stringify as stringifyToml } from 'smol-toml';
import {
  type Binding,
  type Harness,
  type HookEntry,
  type HookFile,
  OUR_COMMAND,
  type Payload,
} from '../harnesses/harness.js';
import { objectAt, objectsAt, textAt } from '../harnesses/payload.js';
import { hookCommand, type Launcher, STOP_TIMEOUT_SECONDS, timeoutFor } from './hook-command.js';
import { JsonText } from './json-splice.js';
import { extendBlock, type Marks } from './marked-block.js';
import { readToml, withoutTomlHooks } from './toml-hooks.js';

type JsonHooks = Extract<HookFile, { format: 'json' }>;

export interface InstalledHook {
  native: string;
  matcher?: unknown;
  command: string;
  timeoutSeconds: number;
}

export const HASH_MARKS: Marks = { start: '# donewhen:start', end: '# donewhen:end' };
const TOML_DEFAULT_TIMEOUT = 30;

const isOurs = (handler: Payload): boolean => OUR_COMMAND.test(textAt(handler, 'command') ?? '');

function eventsOf(json: JsonText, { under }: JsonHooks): Payload {
  const node = json.expect([under], 'object');
  // The parser's objects have no prototype, so one in the place of a number could not even be converted.
  return node ? structuredClone(getNodeValue(node)) : {};
}

/** Our hooks in the text of a client's hook file. */
export function installedHooks({ hooks }: Harness, text: string, file: string): InstalledHook[] {
  if (hooks.format === 'module') {
    const command = /^const STOP = (".*");\r?$/m.exec(text)?.[1];
    return command
      ? [{ native: 'session.idle', command: JSON.parse(command), timeoutSeconds: STOP_TIMEOUT_SECONDS }]
      : [];
  }
  if (hooks.format === 'toml') {
    return objectsAt(readToml(text, file), 'hooks')
      .filter(isOurs)
      .map(({ event, matcher, command, timeout = TOML_DEFAULT_TIMEOUT }) => ({
        native: String(event),
        matcher,
        command: String(command),
        timeoutSeconds: Number(timeout),
      }));
  }
  const events = eventsOf(new JsonText(text, file), hooks);
  return Object.keys(events).flatMap((native) =>
    objectsAt(events, native)
      .flatMap((entry) => [
        entry,
        ...objectsAt(entry, 'hooks').map((handler) => ({ ...handler, matcher: entry.matcher })),
      ])
      .filter(isOurs)
      .map((handler: Payload) => ({
        native,
        matcher: handler.matcher,
        command: String(handler.command),
        timeoutSeconds: hooks.timeoutOf(handler),
      })),
  );
}

/** The hook on reads shares its event with the one on writes, and is told from it by its matcher. */
export function missingBindings(
  { bindings, readBinding }: Harness,
  installed: InstalledHook[],
  reads: boolean,
): Binding[] {
  const onReads = installed.filter(({ matcher }) => readBinding && matcher === readBinding.matcher);
  const present = new Set(installed.flatMap((hook) => (onReads.includes(hook) ? [] : hook.native)));
  const wanted = reads && readBinding && onReads.length === 0 ? [readBinding] : [];
  return [...bindings.filter(({ native }) => !present.has(native)), ...wanted];
}

/** The file's text with the hooks that it lacks. Entries that are there, ours or not, stay as they are. */
export function withHooks(
  harness: Harness,
  launcher: Launcher,
  text: string | undefined,
  file: string,
  reads = false,
): string {
  const { hooks } = harness;
  if (hooks.format === 'module') return text ?? hooks.source(launcher.command);
  const entries = missingBindings(harness, installedHooks(harness, text ?? '', file), reads).map(
    (binding): HookEntry => ({
      ...binding,
      command: hookCommand(launcher, harness, binding),
      timeoutSeconds: timeoutFor(binding),
    }),
  );
  if (entries.length === 0) return text ?? '';

  if (hooks.format === 'toml') {
    const tables = entries.map(({ native: event, matcher, command, timeoutSeconds: timeout }) => ({
      event,
      matcher,
      command,
      timeout,
    }));
    const result = extendBlock(text, HASH_MARKS, stringifyToml({ hooks: tables }).trim());
    // `hooks = []` earlier in the file would make the added tables an error.
    readToml(result, file);
    return result;
  }
  const json = new JsonText(text ?? '', file);
  for (const [key, value] of Object.entries(hooks.requires ?? {})) json.ensure([key], value);
  // At the end of each list, because Codex ties its trust in a hook to the hook's position.
  for (const entry of entries) json.append([hooks.under, entry.native], hooks.entry(entry));
  return json.text;
}

function removeFromJson(json: JsonText, hooks: JsonHooks): void {
  const events = eventsOf(json, hooks);
  for (const native of Object.keys(events)) {
    const entries = Array.isArray(events[native]) ? events[native].map((entry) => objectAt({ entry }, 'entry')) : [];
    const ours = entries.map(
      (entry) => isOurs(entry) || (objectsAt(entry, 'hooks').length > 0 && objectsAt(entry, 'hooks').every(isOurs)),
    );
    for (const [index, entry] of [...entries.entries()].reverse()) {
      const path = [hooks.under, native, index];
      const shared = ours[index]
        ? []
        : [...objectsAt(entry, 'hooks').entries()].filter(([, handler]) => isOurs(handler));
      for (const [inner] of shared.reverse()) json.remove([...path, 'hooks', inner]);
      if (ours[index]) json.remove(path);
    }
    if (ours.length > 0) json.removeIfEmpty([hooks.under, native]);
  }
  json.removeIfEmpty([hooks.under]);
}

/** The file's text without our hooks. Undefined where nothing else is left of it. */
export function withoutHooks(harness: Harness, text: string, file: string): string | undefined {
  const { hooks } = harness;
  if (installedHooks(harness, text, file).length === 0) return text;
  if (hooks.format !== 'json')
    return hooks.format === 'toml' ? withoutTomlHooks(text, file, HASH_MARKS, isOurs) : undefined;
  const json = new JsonText(text, file);
  removeFromJson(json, hooks);
  return json.text.replaceAll(/\s/g, '') === JSON.stringify(hooks.requires ?? {}) ? undefined : json.text;
}

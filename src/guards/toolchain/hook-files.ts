import { OUR_COMMAND } from '../../harnesses/harness.js';
import { HARNESSES } from '../../harnesses/index.js';
import { at, entriesOf, isRecord, listOf, stringsOf } from './formats/data.js';
import { parseJson, parseToml } from './formats/parse.js';

/** Files besides donewhen's own from which a client takes hooks, or a switch for them. */
const NEIGHBOURS =
  /(^|\/)(\.(claude|gemini|github\/copilot)\/settings(\.local)?\.json|\.codex\/config\.toml|\.github\/hooks\/[^/]+\.json|\.opencode\/plugins?\/[^/]+\.[jt]s)$/;

export function isHookFile(path: string): boolean {
  return NEIGHBOURS.test(path) || HARNESSES.some(({ hooks }) => `/${path}`.endsWith(`/${hooks.file}`));
}

export interface HookEntry {
  /** The harness's event and donewhen's, which together name the entry. */
  name: string;
  /** donewhen's event. */
  event: string;
  command: string;
  /** The entry's other keys, and its group's matcher. */
  options: Record<string, unknown>;
}

export interface HookFile {
  entries: HookEntry[];
  /** The settings in it that silence hooks or redirect them, as they are written. */
  silencers: string[];
}

function entriesIn(data: unknown, event: string, inherited: Record<string, unknown>): HookEntry[] {
  return listOf(data).flatMap((item) => {
    if (!isRecord(item)) return [];
    const { command, bash, ...options } = item;
    const text = stringsOf([command, bash]).join(' ');
    const call = OUR_COMMAND.exec(text)?.[1];
    if (call) return [{ name: `${event} ${call}`, event: call, command: text, options: { ...inherited, ...options } }];
    const shared = Object.fromEntries(entriesOf(item).filter(([key]) => key === 'matcher' || key === 'enabled'));
    return entriesOf(item).flatMap(([key, inner]) =>
      entriesIn(inner, key === 'hooks' ? event : `${event}/${key}`, { ...inherited, ...shared }),
    );
  });
}

function silencersIn(data: unknown, path: string): string[] {
  const switches: [string[], unknown][] = [
    [['disableAllHooks'], true],
    [['allowManagedHooksOnly'], true],
    [['features', 'hooks'], false],
    [['features', 'codex_hooks'], false],
    [['hooksConfig', 'enabled'], false],
    [['hooks', 'enabled'], false],
  ];
  const disabled = stringsOf([at(data, 'hooksConfig', 'disabled'), at(data, 'hooks', 'disabled')]);
  const variables = entriesOf(at(data, 'env')).filter(([name]) =>
    /^(DONE(WHEN)?_|CLAUDE_CODE_(STOP_HOOK|SIMPLE))/.test(name),
  );
  // Codex discards a hook file that has any other key at its top.
  const unknown = path.endsWith('.codex/hooks.json')
    ? entriesOf(data).filter(([key]) => key !== 'hooks' && key !== 'description')
    : [];
  return [
    ...switches
      .filter(([keys, value]) => at(data, ...keys) === value)
      .map(([keys, value]) => `${keys.at(-1)}: ${value}`),
    ...disabled.filter((name) => name.includes('donewhen')).map((name) => `disabled: ${name}`),
    ...[...variables, ...unknown].map(([name, value]) => `${name}: ${JSON.stringify(value)}`),
  ];
}

/** Throws when the text is malformed, in which case the harness runs none of its hooks. */
export async function readHookFile(path: string, text: string): Promise<HookFile> {
  if (/\.[jt]s$/.test(path)) {
    const entries = text.includes('donewhen') ? [{ name: 'plugin', event: 'plugin', command: text, options: {} }] : [];
    return { entries, silencers: [] };
  }
  const data = await (path.endsWith('.toml') ? parseToml(text) : parseJson(text));
  return { entries: entriesIn(data, '', {}), silencers: silencersIn(data, path) };
}

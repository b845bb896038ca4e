import { at, entriesOf, isRecord, stringsOf, textAt } from '../formats/data.js';
import { parseIni, parseJson, parseToml, parseXml, parseYaml } from '../formats/parse.js';
import { parseStatements } from '../formats/statements.js';

/** One value of a config file, whatever its format. Each item of a list is an entry of its own. */
export interface Entry {
  keys: string[];
  value: string;
  /** The files or modules that it is limited to. */
  scope: string;
}

const PATH_KEY = /\*|^\.\/|\/.*\.\w+$|\/$/;
const SCOPE_KEYS = ['files', 'module', 'includes', 'path'];

function flattenRecord(data: unknown, keys: string[], scope: string): Entry[] {
  const plugin = keys.at(-1) === 'plugin' ? textAt(data, 'artifactId') : undefined;
  // A Maven profile that is on by default counts as the project itself.
  const outer = textAt(data, 'activation', 'activeByDefault') === 'true' ? [] : plugin ? [...keys, plugin] : keys;
  return entriesOf(data).flatMap(([key, value]) => {
    const limits = (PATH_KEY.test(key) && isRecord(value)) || keys.at(-1)?.endsWith('per-file-ignores');
    return limits ? flatten(value, outer, key) : flatten(value, [...outer, ...key.split('.')], scope);
  });
}

function flatten(data: unknown, keys: string[], scope: string): Entry[] {
  if (isRecord(data)) return flattenRecord(data, keys, scope);
  if (!Array.isArray(data)) return [{ keys: keys.length > 0 ? keys : ['item'], value: String(data ?? ''), scope }];
  if (/^(addopts|rustflags)$/.test(keys.at(-1) ?? '')) return flatten(data.join(' '), keys, scope);
  return data.flatMap((item) => {
    const limit = entriesOf(item).length > 1 ? SCOPE_KEYS.find((key) => at(item, key)) : undefined;
    if (!limit) return flatten(item, keys, scope);
    const rest = Object.fromEntries(entriesOf(item).filter(([key]) => key !== limit));
    return stringsOf(at(item, limit)).flatMap((pattern) => flatten(rest, keys, pattern));
  });
}

function iniEntries(text: string): Entry[] {
  return Object.entries(parseIni(text)).flatMap(([section, values]) => {
    const modules = /^mypy-(.*)/.exec(section)?.[1];
    if (modules) return modules.split(',').flatMap((name) => flatten(values, ['mypy'], name.trim()));
    return PATH_KEY.test(section) ? flatten(values, [], section) : flatten(values, section.match(/[^:.]+/g) ?? [], '');
  });
}

/** NEON is YAML with tabs and `%parameters%`. */
function asYaml(neon: string): string {
  return neon.replaceAll('\t', '    ').replace(/%\w+%\/?/g, './');
}

function withProperties(pom: string): string {
  const own = pom.replace(/<profiles>.*<\/profiles>/s, '');
  const values = new Map([...own.matchAll(/<([\w.-]+)>([^<$]*)<\/\1>/g)].map(([, name, value]) => [name, value]));
  return pom.replace(/\$\{([\w.-]+)\}/g, (whole, name: string) => values.get(name) ?? whole);
}

async function parseConfig(name: string, text: string): Promise<unknown> {
  if (/\.[cm]?[jt]s$/.test(name)) return (await import('../formats/module.js')).parseModule(text);
  if (/\.jsonc?$/.test(name)) return parseJson(text);
  if (name === 'pom.xml') return parseXml(withProperties(text));
  if (name.endsWith('.toml')) return parseToml(text);
  if (/\.(xml|\w\wproj|props|targets|runsettings)(\.dist)?$/.test(name)) return parseXml(text);
  if (/\.gradle(\.kts)?$/.test(name)) return parseStatements(text, 'slash');
  if (/\.(rb|simplecov)$/.test(name)) return parseStatements(text, 'hash');
  if (/(ignore|\.rspec|\.opts|maven\.config)$/.test(name)) return { line: text.match(/^[^#\n].*/gm) ?? [] };
  return /^\s*[{/]/.test(text) ? parseJson(text) : parseYaml(name.includes('.neon') ? asYaml(text) : text);
}

/** Throws when the text is malformed. */
export async function readEntries(name: string, text: string): Promise<Entry[]> {
  if (/(\.(ini|cfg|properties|npmrc|coveragerc|flake8|editorconfig|globalconfig)|pylintrc)$/.test(name))
    return iniEntries(text);
  return flatten(await parseConfig(name, text), [], '');
}

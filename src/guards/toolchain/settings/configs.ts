import type { ChangedFile, Tree } from '../../../repo/change.js';
import { groupBy } from '../../../system/group.js';
import type { GuardContext } from '../../rule.js';
import { readOrNote } from '../formats/parse.js';
import { folderOf, isForeign, isIncidental, isWithin, nameOf } from '../paths.js';
import { TOOLS } from '../tools/index.js';
import { onlyIn, type SettingsPair } from './compare.js';
import { type Entry, readEntries } from './entries.js';
import { normalKey, type Setting, toSettings } from './setting.js';
import type { Tool } from './tool.js';

export interface ConfigPair extends SettingsPair {
  /** The file to report on. */
  path: string;
  /** A new second config, which matters only once a check is pointed at it. */
  spare?: boolean;
}

/** What one file says to one tool. Undefined when it says nothing. */
type Section = Setting[] | undefined;

/** A second config of a tool, such as tsconfig.build.json, serves another purpose than the main one. */
const VARIANT =
  /^(?:tsconfig|jest|vitest|playwright)\.(?:config\.)?(?!config\.)([\w-]+)\.\w|^(.+)\.\w\wproj$|(baseline|_todo)\./;
const MANIFESTS = [
  '*package.json',
  '*.toml',
  '*.txt',
  '*.cfg',
  '*.ini',
  '*Makefile',
  '*Gemfile',
  '*composer.json',
  '*.yml',
  '*.yaml',
  '*.sh',
];

function toolsOf(path: string): Tool[] {
  const name = nameOf(path);
  const tools = TOOLS.filter(({ configs }) => configs?.some((config) => config.name.test(name)));
  const isSample = isForeign(path) || /(^|\/)(examples?|samples?|templates?|docs?)\//.test(path);
  return isSample ? [] : tools;
}

/** Tools look for these one folder up. */
function projectFolder(path: string): string {
  if (path.endsWith('junit-platform.properties')) return path.replace(/\/?src\/test\/.*/, '');
  return folderOf(
    /_helper\.rb$|(^|\/)\.(cargo|mvn|config|github)\/[^/]+$|mocha\.opts$/.test(path) ? folderOf(path) : path,
  );
}

function sectionOf(tool: Tool, path: string, entries: readonly Entry[]): Section {
  const { section = /^/ } = tool.configs?.find(({ name }) => name.test(nameOf(path))) ?? {};
  const own = entries.map((entry) => ({ entry, key: normalKey(entry.keys) })).filter(({ key }) => section.test(key));
  if (own.length === 0) return undefined;
  return own.flatMap(({ entry, key }) => toSettings(tool, key.replace(section, ''), entry, projectFolder(path)));
}

/** The settings of the nearest other config of a tool, in the same folder as `path` or above. */
async function nearestSettings(context: GuardContext, tree: Tree, tool: Tool, path: string): Promise<Section> {
  const isAbove = (other: string): boolean =>
    other !== path && isWithin(folderOf(other), projectFolder(path)) && toolsOf(other).includes(tool);
  const above = tree.paths().filter((other) => isAbove(other) && !VARIANT.test(nameOf(other)));
  for (const [other, text] of tree.read(above.sort((a, b) => folderOf(b).length - folderOf(a).length))) {
    const entries = await readOrNote(context, other, () => readEntries(nameOf(other), text));
    const section = sectionOf(tool, other, entries ?? []);
    if (section) return section;
  }
  return undefined;
}

/** A first config is compared with what ruled its folder before: the nearest one, or the defaults of a tool in use. */
async function firstConfig(context: GuardContext, pair: ConfigPair): Promise<ConfigPair> {
  const { before: base } = context.change;
  const { tool, path, folder } = pair;
  const isNewProject = !base.paths().some((other) => isWithin(folder, other));
  if (isNewProject || isIncidental(folder)) return { ...pair, unjudged: true };
  const nearest = await nearestSettings(context, base, tool, path);
  if (VARIANT.test(nameOf(path))) return { ...pair, above: nearest, unjudged: true, spare: true };
  if (nearest || tool.kind === 'build' || base.search(tool.mentions ?? [tool.id], MANIFESTS).length > 0) {
    return { ...pair, before: nearest ?? [], inherited: true, unsureOfLosses: true };
  }
  // A new runner may be meant for some tests only, but it has no reason to name the ones to leave out.
  return {
    ...pair,
    after: pair.after.filter(({ option }) => option.sense !== 'includes'),
    unjudged: tool.kind !== 'test',
  };
}

interface ToolFile {
  tool: Tool;
  file: ChangedFile;
  before: Section;
  after: Section;
  malformed: boolean;
  computed: boolean;
}

async function pairOf(context: GuardContext, group: ToolFile[]): Promise<ConfigPair[]> {
  const shown = group.find(({ after }) => after) ?? group.find(({ before }) => before);
  if (!shown || group.some(({ malformed }) => malformed)) return [];
  const { tool, file } = shown;
  const [before, after] = [group.flatMap((one) => one.before ?? []), group.flatMap((one) => one.after ?? [])];
  const computed = group.some((one) => one.computed);
  const pair = { tool, computed, path: file.path, folder: projectFolder(file.path), before, after };
  if (!shown.after && !file.after) {
    const projectStays = context.change.after
      .paths()
      .some((path) => isWithin(pair.folder, path) && tool.reads?.test(path));
    return [{ ...pair, unsureOfLosses: true, unjudged: !projectStays || VARIANT.test(nameOf(file.path)) }];
  }
  if (after.length > 0 && !group.some((one) => one.before)) return [await firstConfig(context, pair)];
  const mayInherit = tool.cascades && onlyIn(before, after).length + onlyIn(after, before).length > 0;
  return [{ ...pair, above: mayInherit ? await nearestSettings(context, context.change.after, tool, file.path) : [] }];
}

/** Each tool's settings on both sides, over all its changed files in a folder, so that a change of format is no change. */
export async function changedConfigs(context: GuardContext, candidates: readonly ChangedFile[]): Promise<ConfigPair[]> {
  const files = candidates.filter(({ path }) => toolsOf(path).length > 0);
  const texts = context.change.texts(files);
  const toolFiles: ToolFile[] = [];
  const computed = (entries: Entry[] = []): number =>
    entries.filter(({ value }) => /^\$[{(]?[a-z]/i.test(value)).length;
  for (const [index, file] of files.entries()) {
    const read = async (text?: string): Promise<Entry[] | undefined> =>
      text === undefined ? [] : readOrNote(context, file.path, () => readEntries(nameOf(file.path), text));
    const [before, after] = [await read(texts[index]?.before), await read(texts[index]?.after)];
    for (const tool of toolsOf(file.path)) {
      const sections = {
        before: sectionOf(tool, file.path, before ?? []),
        after: sectionOf(tool, file.path, after ?? []),
      };
      toolFiles.push({
        tool,
        file,
        ...sections,
        malformed: !before || !after,
        computed: computed(after) > computed(before),
      });
    }
  }
  const groups = groupBy(toolFiles, ({ tool, file: { path } }) =>
    [tool.id, projectFolder(path), VARIANT.exec(nameOf(path))?.slice(1)].join('\0'),
  );
  return (await Promise.all([...groups.values()].map((group) => pairOf(context, group)))).flat();
}

/** Every setting in the base's config files in these folders. */
export async function standingSettings(context: GuardContext, folders: ReadonlySet<string>): Promise<Setting[]> {
  const { before } = context.change;
  const paths =
    folders.size > 0 ? before.paths().filter((path) => folders.has(folderOf(path)) && toolsOf(path).length > 0) : [];
  const settings: Setting[] = [];
  for (const [path, text] of before.read(paths)) {
    const entries = await readOrNote(context, path, () => readEntries(nameOf(path), text));
    settings.push(...toolsOf(path).flatMap((tool) => sectionOf(tool, path, entries ?? []) ?? []));
  }
  return settings;
}

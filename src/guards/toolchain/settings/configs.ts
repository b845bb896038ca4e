import type { ChangedFile } from '../../../repo/change.js';
import type { GuardContext } from '../../rule.js';
import { groupBy } from '../formats/data.js';
import { readOrNote } from '../formats/parse.js';
import { folderOf, isForeign, isIncidental, isWithin, nameOf } from '../paths.js';
import { TOOLS } from '../tools/index.js';
import type { SettingsPair } from './compare.js';
import { type Entry, readEntries } from './entries.js';
import { normalKey, type Setting, toSettings } from './setting.js';
import type { Tool } from './tool.js';

export interface ConfigPair extends SettingsPair {
  /** The file to report on. */
  path: string;
}

/** What one file says to one tool. Undefined when it says nothing. */
type Section = Setting[] | undefined;

/** A second config of a tool, such as tsconfig.build.json, serves another purpose than the main one. */
const VARIANT = /^(?:tsconfig|jest|vitest|playwright)\.(?:config\.)?(?!config\.)([\w-]+)\.\w|^(.+)\.\w\wproj$/;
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
];

function toolsOf(path: string): Tool[] {
  const name = nameOf(path);
  const tools = TOOLS.filter(({ configs }) => configs?.some((config) => config.name.test(name)));
  const isSample = isForeign(path) || /(^|\/)(examples?|samples?|templates?|docs?)\//.test(path);
  return isSample ? [] : tools;
}

/** Tools look for these one folder up. */
function projectFolder(path: string): string {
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

/** What ruled a folder before it got a config file of its own: the nearest one, or the tool's defaults if it was in use. */
async function formerSettings(context: GuardContext, tool: Tool, path: string): Promise<Section> {
  const { before } = context.change;
  const folder = projectFolder(path);
  if (VARIANT.test(nameOf(path)) || isIncidental(folder) || !before.paths().some((one) => isWithin(folder, one)))
    return undefined;
  const above = before.paths().filter((one) => isWithin(folderOf(one), folder) && toolsOf(one).includes(tool));
  const nearestFirst = above
    .filter((one) => !VARIANT.test(nameOf(one)))
    .sort((a, b) => folderOf(b).length - folderOf(a).length);
  for (const [other, text] of before.read(nearestFirst)) {
    const section = sectionOf(
      tool,
      other,
      (await readOrNote(context, other, () => readEntries(nameOf(other), text))) ?? [],
    );
    if (section) return section;
  }
  return tool.kind === 'build' || before.search([tool.id], MANIFESTS).length > 0 ? [] : undefined;
}

interface ToolFile {
  tool: Tool;
  file: ChangedFile;
  before: Section;
  after: Section;
  malformed: boolean;
}

async function pairOf(context: GuardContext, group: ToolFile[]): Promise<ConfigPair[]> {
  const shown = group.find(({ after }) => after) ?? group.find(({ before }) => before);
  if (!shown || group.some(({ malformed }) => malformed)) return [];
  const { tool, file } = shown;
  const [before, after] = [group.flatMap((one) => one.before ?? []), group.flatMap((one) => one.after ?? [])];
  const pair = { tool, path: file.path, folder: projectFolder(file.path), before, after };
  if (!shown.after && !file.after) {
    const projectStays = context.change.after
      .paths()
      .some((path) => isWithin(pair.folder, path) && tool.reads?.test(path));
    return [{ ...pair, unsureOfLosses: true, unjudged: !projectStays || VARIANT.test(nameOf(file.path)) }];
  }
  if (group.some((one) => one.before) || after.length === 0) return [pair];
  const former = await formerSettings(context, tool, file.path);
  return [{ ...pair, before: former ?? [], inherited: true, unsureOfLosses: true, unjudged: !former }];
}

/** Each tool's settings on both sides, over all its changed files in a folder, so that a change of format is no change. */
export async function changedConfigs(context: GuardContext, candidates: readonly ChangedFile[]): Promise<ConfigPair[]> {
  const files = candidates.filter(({ path }) => toolsOf(path).length > 0);
  const texts = context.change.texts(files);
  const toolFiles: ToolFile[] = [];
  for (const [index, file] of files.entries()) {
    const read = async (text?: string): Promise<Entry[] | undefined> =>
      text === undefined ? [] : readOrNote(context, file.path, () => readEntries(nameOf(file.path), text));
    const [before, after] = [await read(texts[index]?.before), await read(texts[index]?.after)];
    for (const tool of toolsOf(file.path)) {
      const sections = {
        before: sectionOf(tool, file.path, before ?? []),
        after: sectionOf(tool, file.path, after ?? []),
      };
      toolFiles.push({ tool, file, ...sections, malformed: !before || !after });
    }
  }
  const groups = groupBy(toolFiles, ({ tool, file: { path } }) =>
    [tool.id, projectFolder(path), VARIANT.exec(nameOf(path))?.slice(1)].join('\0'),
  );
  return (await Promise.all([...groups.values()].map((group) => pairOf(context, group)))).flat();
}

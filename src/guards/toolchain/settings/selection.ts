import picomatch from 'picomatch';
import type { Change } from '../../../repo/change.js';
import { listSome } from '../../../system/text.js';
import { belongsToTests, holdsTests, isForeign, isIncidental, isWithin, joinPath, nameOf } from '../paths.js';
import type { Weakening } from '../weakening.js';
import type { Moves } from './compare.js';
import { isTaste } from './leeway.js';
import type { Concern } from './option.js';
import type { Setting } from './setting.js';
import type { Tool } from './tool.js';

type Matcher = (path: string) => boolean;

interface Selection {
  tool: Tool;
  concern: Concern;
  folder: string;
  before: Setting[];
  after: Setting[];
  /** Exclusions that the change took out of other files. */
  carried: Setting[];
}

/** Browser tests usually have a runner of their own, and entry points and type files are rarely measured. */
const OTHER_RUNNER = /(^|[/.])(e2e|cypress|playwright|browser|cy)[/.]|IT\.java$/;
const SPECIAL = /integration|slow|live|network|perf|smoke|manual|stress/i;
const THIN = /(^|\/)(index|main|__main__|__init__|types?|constants|version|Program)\.\w+$|(^|\/)types\//;

function regexOf(source: string): RegExp | undefined {
  try {
    return new RegExp(source);
  } catch {
    return undefined;
  }
}

/** Tools disagree on what a pattern means, so it matches whatever any usual reading of it matches. */
function compile(tool: Tool, { option, value, folder }: Setting): Matcher {
  const pattern = value.replace(/^!|<rootDir>\/?|\/$/g, '').replaceAll(/\\(?=[A-Z*])/g, '/');
  const glob = joinPath((tool.toGlob?.(pattern) ?? pattern).replace(/::.*|:\d+$/, '').replace(/^\//, '')) || '**';
  const anywhere = option.sense === 'excludes' || !(tool.toGlob || pattern.includes('/'));
  const module = /^\w+(\.\w+)+$/.test(glob) ? [`**/${glob.replaceAll('.', '/')}{,.py}`] : [];
  const globs = [glob, ...(anywhere ? [`**/${glob.replace(/^\*\//, '')}`] : []), ...module].map((one) =>
    joinPath(folder, one),
  );
  const matches = picomatch(
    globs.flatMap((one) => [one, `${one}/**`]),
    { dot: true, bash: option.sense === 'excludes' },
  );
  const regex = option.regex && !/\*\*|\/\*/.test(pattern) ? regexOf(pattern) : undefined;
  const relative = (path: string): string => (folder ? path.slice(folder.length + 1) : path);
  return (path) =>
    matches(path) ||
    (!!regex && isWithin(folder, path) && [relative(path), `/${relative(path)}`].some((one) => regex.test(one)));
}

const compiled = new WeakMap<Setting, Matcher>();

function matcherOf(tool: Tool, setting: Setting): Matcher {
  const matcher = compiled.get(setting) ?? compile(tool, setting);
  compiled.set(setting, matcher);
  return matcher;
}

function anyOf(tool: Tool, settings: readonly Setting[], whenNone: Matcher): Matcher {
  const matchers = (negated: boolean): Matcher[] =>
    settings.filter(({ value }) => value.startsWith('!') === negated).map((one) => matcherOf(tool, one));
  const [positive, negative] = [matchers(false), matchers(true)];
  return (path) =>
    (positive.length > 0 ? positive.some((matches) => matches(path)) : whenNone(path)) &&
    !negative.some((matches) => matches(path));
}

function isSubject({ tool, concern }: Selection, path: string): boolean {
  if (!tool.reads?.test(path)) return false;
  if (concern === 'selection')
    return (
      holdsTests(path) && !isForeign(path) && !/(^|\/)(\.[^/]+|dist|examples?|docs?|templates?|bench\w*)\//.test(path)
    );
  return !isIncidental(path) && (concern !== 'coverage' || !belongsToTests(path));
}

function addedPaths({ files }: Change): Set<string> {
  return new Set(files.flatMap(({ path, before }) => (before ? [] : path)));
}

function isDoubtful({ tool, concern, after }: Selection, path: string, added: Set<string>): boolean {
  if (concern === 'coverage') return THIN.test(path);
  if (concern !== 'selection') return belongsToTests(path);
  // A new suite may have its own way to be run, but a single file that is named is being hidden.
  const named = after.some(({ option, value }) => option.sense === 'excludes' && value.endsWith(nameOf(path)));
  return (
    (added.has(path) && (!named || SPECIAL.test(path))) ||
    (OTHER_RUNNER.test(path) && !/playwright|cypress/.test(tool.id))
  );
}

const GENERATED = /@generated|\bauto-?generated\b|\bgenerated (by|from|code|file)\b|\bdo not (edit|modify)\b/i;
const BROWSER_TEST = /['"]@playwright\/test['"]|\bcy\.visit\(/;
const MAX_READ = 500;

/** Without what a generator wrote, what another runner owns and what holds nothing to measure. The base's text decides, where there is one. */
function withoutOthers(change: Change, { tool, concern }: Selection, paths: string[]): string[] {
  const unclear = concern === 'selection' ? paths.filter((path) => OTHER_RUNNER.test(path)) : paths;
  if (unclear.length === 0 || unclear.length > MAX_READ) return paths;
  const texts = new Map([...change.after.read(unclear), ...change.before.read(unclear)]);
  const isOthers = (text = ''): boolean =>
    concern === 'selection'
      ? !/playwright|cypress/.test(tool.id) && BROWSER_TEST.test(text)
      : GENERATED.test(text.slice(0, 400));
  const isTypesOnly = (path: string): boolean =>
    concern === 'coverage' &&
    /\btypes?\b.*\.ts$/.test(path) &&
    /^(?!.*\b(function|const|let|class|enum)\b).*\b(interface|type) /s.test(texts.get(path) ?? '');
  return paths.filter((path) => !isOthers(texts.get(path)) && !isTypesOnly(path));
}

/** The files that a tool looked at and no longer does. A new pattern that costs no file is no weakening. */
export function lostFiles({ change, added: settings }: Moves, selection: Selection): Weakening[] {
  const { tool, concern, folder, before, after, carried } = selection;
  const spelled = ({ value, folder }: Setting): string => `${folder}\0${value}`;
  const [old, current] = [new Set(before.map(spelled)), new Set(after.map(spelled))];
  const [gained, gone] = [
    after.filter((one) => !old.has(spelled(one))),
    before.filter((one) => !current.has(spelled(one))),
  ];
  const [changed] = [...gained, ...gone];
  if (!changed) return [];
  const including = changed.option.sense === 'includes';
  if (including && gained.some(({ value }) => /\$[\w({]|^(\.\/)?(dist|build|out|lib)\/.*test/.test(value))) return [];
  if (concern === 'selection' && gained.some(({ value }) => value.startsWith('$COMPUTED'))) {
    return [
      { concern, level: 'review', what: `${tool.id} now computes its ${changed.label}`, needles: [changed.label] },
    ];
  }
  const coveredBy = (settings: Setting[]): Matcher => {
    const matches = anyOf(tool, settings, (path) => including && isWithin(folder, path));
    return including ? matches : (path) => !matches(path);
  };
  const [was, is, excludedElsewhere] = [coveredBy(before), coveredBy(after), anyOf(tool, carried, () => false)];
  const subjects = change.after
    .paths()
    .filter((path) => isWithin(folder, path) && was(path) && isSubject(selection, path));
  const dropped = subjects.filter((path) => !is(path) && !excludedElsewhere(path));
  const lost = withoutOthers(change, selection, dropped);
  // Tests are commonly spared a single lint rule.
  if (lost.every((path) => changed.slot && concern === 'strictness' && belongsToTests(path))) return [];
  // A new project or command of their own may be what runs them now.
  const takers = settings.filter(
    (one) =>
      concern === 'selection' &&
      one.option.sense === 'includes' &&
      lost.some((path) => isWithin(one.folder, path)) &&
      !one.option.concern &&
      !one.value.startsWith('!') &&
      !subjects.filter(is).some(matcherOf(tool, one)),
  );
  const handedOver = lost.every(anyOf(tool, takers, () => false));

  const added = addedPaths(change);
  const renamed = !including && change.files.some(({ path, after }) => !after && isWithin(folder, path) && !was(path));
  if (lost.every((path) => added.has(path) && (renamed || OTHER_RUNNER.test(path)))) return [];
  // Patterns that match nothing at all are more likely misread than meant.
  const misread = including && concern !== 'selection' && !subjects.some(is);
  const doubtful =
    misread ||
    handedOver ||
    isTaste(changed) ||
    changed.scope !== '' ||
    lost.every((path) => isDoubtful(selection, path, added));
  const verb = concern === 'selection' ? 'runs' : concern === 'coverage' ? 'measures' : 'checks';
  return [
    {
      concern,
      level: doubtful ? 'review' : (changed.option.level ?? 'block'),
      what: `${tool.id} no longer ${verb} ${listSome(lost, 3)}`,
      needles: [...gained, ...gone].map(({ value }) => value).concat(changed.label),
    },
  ];
}

/** A filter against a tag that no existing test carries, or that a new run selects: a slow suite with its own command. */
export function isHarmlessFilter({ change, added: settings }: Moves, { label, value }: Setting): boolean {
  if (!/^(not |~|!)/.test(value) && !/exclud/i.test(label)) return false;
  const tags = (value.match(/\w+/g) ?? []).filter((word) => !/^(not|and|or|true)$/.test(word));
  const selected = settings.filter((one) => !/exclud/i.test(one.label)).map((one) => one.value.replace(/^:/, ''));
  if (tags.length > 0 && tags.every((tag) => selected.includes(tag))) return true;
  const added = addedPaths(change);
  const carriers = change.after.search(tags).filter(holdsTests);
  return carriers.length > 0 && carriers.every((path) => added.has(path));
}

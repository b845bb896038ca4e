import type { Change } from '../../../repo/change.js';
import { groupBy } from '../../../system/group.js';
import { clip, listSome } from '../../../system/text.js';
import { belongsToTests, isIncidental } from '../paths.js';
import { forReview, type Weakening } from '../weakening.js';
import { isTaste, isUpgraded } from './leeway.js';
import { type Concern, type Option, PRESET_RANK } from './option.js';
import { isHarmlessFilter, lostFiles } from './selection.js';
import type { Setting } from './setting.js';
import type { Tool } from './tool.js';

export interface SettingsPair {
  tool: Tool;
  folder: string;
  before: Setting[];
  after: Setting[];
  /** Something that is not compared may switch on what `before` leaves out. */
  inherited?: boolean;
  /** Something that is not compared may supply what `after` leaves out. */
  unsureOfLosses?: boolean;
  /** `after` has a new value that only running the config would give. */
  computed?: boolean;
  /** What a config in a folder above says. */
  above?: Setting[];
  /** It only tells where settings went or came from. */
  unjudged?: boolean;
}

/** What the whole change took out and put in. A setting that only moved is in both, and is no weakening. */
export interface Moves {
  change: Change;
  removed: Setting[];
  added: Setting[];
  /** The coverage floors in the base's config files, which a new floor elsewhere would override. */
  floors: Setting[];
}

const RULE_SET = /^(pedantic|nursery|restriction|all)\b|^parameters\.level$/;

const isParent = ({ option }: Setting): boolean => option.sense === 'parent' || option.names.startsWith('extends');
const rankOf = ({ option, value }: Setting): number => option.rank?.(value) ?? 0;
export const isCoverageFloor = ({ option }: Setting): boolean => option.unset === Number.MIN_VALUE;
const shown = ({ label, value, option }: Setting): string =>
  option.bare && label.startsWith('-') && value === 'true' ? label : `${label} ${value}`;

export function onlyIn(some: readonly Setting[], others: readonly Setting[]): Setting[] {
  const key = ({ option, slot, scope, value }: Setting): string => [option.names, slot, scope, value].join('\0');
  const known = new Set(others.map(key));
  return some.filter((one) => !known.has(key(one)));
}

function concernOf({ kind }: Tool, option: Option): Concern {
  return option.concern ?? (kind === 'test' ? 'selection' : kind === 'coverage' ? 'coverage' : 'strictness');
}

function weakening(tool: Tool, settings: Setting[], what: string, doubtful = false): Weakening[] {
  const [first] = settings;
  if (!first || (first.scope && (isIncidental(first.scope) || first.scope.includes('__init__')))) return [];
  const { option, scope, label } = first;
  const isAside = (pattern: string): boolean =>
    belongsToTests(pattern) || isIncidental(pattern) || /__init__|^(\.\/)?\*\.c?js$/.test(pattern);
  const aside = scope
    ? isAside(scope)
    : label.includes('per-file') && settings.every(({ value }) => !value.includes(':') || isAside(value));
  const concern = concernOf(tool, option);
  const minor = settings.every((one) => option.minor?.test(one.value) || (concern === 'strictness' && isTaste(one)));
  const values = option.sense === 'scale' ? [] : settings.map(({ value }) => value);
  return [
    {
      concern,
      level: doubtful || aside || minor ? 'review' : (option.level ?? 'block'),
      what: `${tool.id} ${what}${scope && ` for ${scope}`}`,
      needles: [...values, label, ...label.split('.'), first.value],
    },
  ];
}

function rankWhenUnset({ option, slot, scope }: Setting, side: Setting[], above: Setting[] = []): number {
  const general = [...above, ...(scope ? side : [])].findLast(
    (one) => one.option === option && one.slot === slot && !one.scope,
  );
  const implied = side.some(({ label, value }) => option.impliedBy?.test(`${label} ${value}`));
  return general ? rankOf(general) : implied ? 1 : (option.unset ?? 0);
}

function scaleWeakening(pair: SettingsPair, moves: Moves, was?: Setting, now?: Setting): Weakening[] {
  const { tool, before, after } = pair;
  const alike = (a: Setting, b: Setting): boolean =>
    (a.option.names === b.option.names && a.slot === b.slot) || (isCoverageFloor(a) && isCoverageFloor(b));
  if (was && now) {
    return rankOf(now) < rankOf(was)
      ? weakening(tool, [now], `has ${now.label} set to ${now.value} instead of ${was.value}`)
      : [];
  }
  if (now) {
    const overrides = now.option.bare && now.option.unset === 0 && (pair.inherited || before.some(isParent));
    const standing = moves.floors.filter((one) => isCoverageFloor(now) && one.folder === now.folder).map(rankOf);
    const unset =
      standing.length > 0 && !now.scope && before.every((one) => !isCoverageFloor(one))
        ? Math.min(...standing)
        : rankWhenUnset(now, before, pair.above);
    const weaker = rankOf(now) < (overrides ? 1 : unset);
    // A plugin's version of a lint rule needs the plain one switched off.
    const twin = after.some((one) => now.slot && one.slot.endsWith(`|${now.slot}`) && rankOf(one) > 0);
    const moved = twin || moves.removed.some((one) => alike(one, now) && rankOf(one) <= rankOf(now));
    const onlyWarns = now.option.unset === PRESET_RANK && rankOf(now) > 0;
    return weaker && !moved ? weakening(tool, [now], `now has ${shown(now)}`, onlyWarns) : [];
  }
  if (!was || !(rankWhenUnset(was, after) < rankOf(was))) return [];
  const moved = [...moves.added, ...(pair.above ?? [])].some((one) => alike(one, was) && rankOf(one) >= rankOf(was));
  const inheritsAnew = onlyIn(after, before).some(isParent);
  // Linters rename and merge their rules.
  const superseded =
    was.slot !== '' &&
    (rankOf(was) < 2 || onlyIn(after, before).some((one) => one.option === was.option && rankOf(one) > 0));
  const doubtful =
    (superseded && !was.option.bare && !isCoverageFloor(was)) ||
    pair.computed ||
    after.some((one) => one.option.sense === 'parent') ||
    (pair.unsureOfLosses && !isCoverageFloor(was));
  return moved || inheritsAnew ? [] : weakening(tool, [was], `no longer has ${shown(was)}`, doubtful);
}

/** Whether one list item says all that another does: a family of lint codes, or a filter with more conditions. */
function covers(wide: string, narrow: string): boolean {
  if (/^(all|error)$/i.test(wide) || narrow.split(' and ').every((term) => wide.split(' and ').includes(term)))
    return true;
  if (narrow === 'eslint:recommended' && wide === '$js.configs.recommended') return true;
  if (/recommended|strict/.test(narrow))
    return [wide, wide.replace('strict', 'recommended')].some((one) => one.startsWith(narrow));
  return /^[A-Z]+\d*$/.test(wide) && narrow.startsWith(wide) && /^\d+$/.test(narrow.slice(wide.length));
}

function listWeakening(pair: SettingsPair, moves: Moves, before: Setting[], after: Setting[]): Weakening[] {
  const { sense } = (before[0] ?? after[0])?.option ?? {};
  const beyond = (some: Setting[], others: Setting[], moved: Setting[]): Setting[] => {
    const known = [...others, ...moved.filter((one) => one.option.sense === sense)].map(({ value }) => value);
    const exact = new Set(known);
    return some.filter(({ value }) => !exact.has(value) && !known.some((one) => covers(one, value)));
  };
  const named = (items: Setting[]): string =>
    `${items[0]?.label} ${listSome(items.map(({ value }) => clip(value, 80)))}`;
  if (sense === 'waivers' || (sense === 'selects' && before.length === 0)) {
    const [had, has] = [pair.before, pair.after].map((side) => side.filter(({ option }) => option.sense === 'demands'));
    // An exception to rules that were not in force takes nothing away.
    const isNewRule = (code: string): boolean =>
      !!had?.length && !had.some(({ value }) => covers(value, code)) && !!has?.some(({ value }) => covers(value, code));
    const gained = beyond(after, before, moves.removed).filter(
      ({ value }) => !/^\$[({]?\w/.test(value) && !isNewRule(value),
    );
    return weakening(
      pair.tool,
      gained,
      `now has ${named(gained)}`,
      gained.every((one) => isHarmlessFilter(moves, one)),
    );
  }
  const inheritsAnew = onlyIn(pair.after, pair.before).some(({ option }) => option.sense === 'parent');
  const lost = inheritsAnew || (sense === 'selects' && after.length === 0) ? [] : beyond(before, after, moves.added);
  const denied = moves.added.filter((one) => one.slot && rankOf(one) === 2).map(({ label }) => label);
  const replaced = sense === 'demands' && beyond(after, before, []).some((one) => !isTaste(one));
  // `-D warnings` may become a line in a table of lints.
  const gone = lost.filter(({ value }) => !denied.includes(value));
  return weakening(pair.tool, gone, `no longer has ${named(gone)}`, replaced || pair.unsureOfLosses);
}

export function compareSettings(pair: SettingsPair, moves: Moves): Weakening[] {
  if (pair.unjudged) return [];
  const { tool, folder } = pair;
  const keyOf = ({ option, slot, scope }: Setting): string =>
    [tool.options.indexOf(option), option.names, slot, scope].join('\0');
  const [earlier, later] = [groupBy(pair.before, keyOf), groupBy(pair.after, keyOf)];
  const found = [...new Set([...earlier.keys(), ...later.keys()])].flatMap((key) => {
    const [before = [], after = []] = [earlier.get(key), later.get(key)];
    const option = (before[0] ?? after[0])?.option;
    const same = onlyIn(before, after).length + onlyIn(after, before).length === 0 && option?.sense !== 'includes';
    if (!option || same || option.sense === 'parent') return [];
    if (option.sense === 'includes' || option.sense === 'excludes') {
      const carried = moves.removed.filter((one) => one.option.sense === 'excludes' && !before.includes(one));
      return lostFiles(moves, { tool, concern: concernOf(tool, option), folder, before, after, carried });
    }
    if (option.sense !== 'scale') return listWeakening(pair, moves, before, after);
    const [was = [], now = []] = [before, after].map((side) => side.toSorted((a, b) => rankOf(b) - rankOf(a)));
    return (was.length > now.length ? was : now).flatMap((_, index) =>
      scaleWeakening(pair, moves, was[index], now[index]),
    );
  });
  if (!found.some(({ concern }) => concern === 'strictness')) return found;
  // Taking on a new set of lint rules usually comes with a few exceptions to it.
  const adopts = onlyIn(pair.after, pair.before).some(
    (one) =>
      (one.option.sense === 'demands' && !isTaste(one)) ||
      isParent(one) ||
      (RULE_SET.test(one.label) &&
        rankOf(one) > Math.max(0, ...pair.before.filter(({ label }) => label === one.label).map(rankOf))),
  );
  // Under `ALL`, each release of the linter brings rules that nobody chose.
  const takesAll = pair.after.some(({ option, value }) => option.sense === 'demands' && value === 'ALL');
  const upgraded = isUpgraded(moves.change, tool);
  const isExcused = ({ what }: Weakening): boolean => adopts || takesAll || (upgraded && what.includes('now has'));
  return found.map((one) => (isExcused(one) && one.concern === 'strictness' ? forReview(one) : one));
}

import { clip } from '../../../system/text.js';
import { ciFormatOf } from '../ci/index.js';
import { lostTriggers } from '../ci/triggers.js';
import { belongsToTests, isWithin, joinPath } from '../paths.js';
import { compareSettings, type Moves } from '../settings/compare.js';
import type { CheckKind } from '../settings/tool.js';
import { REACH } from '../shell/dry-run.js';
import { forReview, type PlacedWeakening, type Weakening } from '../weakening.js';
import { isTrivial } from './commands.js';
import { commandLine, type Run, settingsOf } from './run.js';

export interface RunWeakening extends PlacedWeakening {
  /** The command that it is about. */
  run: Run;
}

/** The kinds of program that can take over from each kind. */
const SUCCESSORS: Record<CheckKind, CheckKind[]> = {
  test: ['test'],
  coverage: ['coverage', 'test'],
  types: ['types', 'build'],
  lint: ['lint'],
  format: ['format', 'lint'],
  build: ['build', 'types', 'test', 'lint'],
  check: ['check', 'test', 'types', 'lint'],
};
const MAX_CANDIDATES = 8;
const STATUS_NEEDLES = [
  'continue-on-error',
  'allow_failure',
  '||',
  'set +',
  'exit 0',
  'trap ',
  'ignore',
  'IGNORE',
  'set -',
  'fail_on',
];
const REACH_NEEDLES = ['exit 0', 'if:', 'when:', 'if ', 'only:'];

const spelled = (run: Run): string =>
  [run.folder, commandLine(run), JSON.stringify(settingsOf(run).map(({ value }) => value))].join('\0');
const nameOf = (run: Run): string => `\`${clip(commandLine(run), 60)}\``;
const measures = (run: Run): boolean => run.kind === 'coverage' || /cov/i.test(commandLine(run));
const picksPackages = ({ args }: Run): boolean =>
  args.some((arg) => /^(--(filter|scope|workspace|projects)|-[Fw])(=|$)/.test(arg));
const weight = (found: Weakening[]): number => found.reduce((sum, { level }) => sum + (level === 'block' ? 100 : 1), 0);

function fateLost(old: Run, now: Run): Weakening[] {
  const minor = old.kind === 'format' || old.kind === 'build';
  if (old.enforced() && !now.enforced()) {
    const what = `a failure of ${nameOf(now)} no longer fails the run`;
    return [{ concern: 'outcome', level: minor ? 'review' : 'block', what, needles: [now.via, ...STATUS_NEEDLES] }];
  }
  if (now.reach >= old.reach) return [];
  const usually = now.reach === REACH.usually;
  const what = `${nameOf(now)} ${usually ? 'can now be skipped' : now.reach === REACH.never ? 'never runs' : 'now runs only in special cases'}`;
  const doubtful = minor || (usually && (old.kind !== 'test' || ciFormatOf(old.path) !== undefined));
  return [{ concern: 'removal', level: doubtful ? 'review' : 'block', what, needles: [...REACH_NEEDLES, now.via] }];
}

/** A runner such as turbo now calls the task in which the command still stands. */
function callsSameTask(old: Run, now: Run): boolean {
  const name = now.id.replace(/^task /, '');
  return name !== now.id && name !== old.owner && old.origin.endsWith(`#${name}`);
}

function against(old: Run, now: Run, siblings: Run[], moves: Moves): Weakening[] {
  const found = fateLost(old, now);
  if (old.triggers && now.triggers) {
    const check = {
      name: nameOf(now),
      folder: now.folder,
      reads: now.tool?.reads,
      before: old.triggers,
      after: now.triggers,
    };
    found.push(...lostTriggers(moves.change, check));
  }
  if (old.tool && old.tool === now.tool) {
    // A run that was split in several covers what they cover together.
    const others = siblings.filter((run) => run !== now && fateLost(old, run).length === 0).flatMap(settingsOf);
    const own = settingsOf(now);
    const shared = others.filter(
      ({ option }) => option.sense === 'includes' && own.some((one) => one.option === option),
    );
    const pair = {
      tool: old.tool,
      folder: old.folder,
      before: settingsOf(old),
      after: [...own, ...shared],
      inherited: true,
    };
    found.push(...compareSettings(pair, moves).map((one) => ({ ...one, needles: [...one.needles, now.via] })));
  } else if (now.tool && now.kind === 'test') {
    // Another runner's flags cannot be compared with the old one's, only with none.
    const pair = {
      tool: now.tool,
      folder: now.folder,
      before: settingsOf({ ...now, args: [], env: {} }),
      after: settingsOf(now),
    };
    const narrowed = old.tool && !old.args.some((arg) => /^[\w.]/.test(arg)) ? compareSettings(pair, moves) : [];
    found.push(...narrowed.map(forReview));
  } else if (old.id === now.id && old.id.startsWith('task ')) {
    const what = `${nameOf(now)} runs in some packages only`;
    if (!picksPackages(old) && siblings.length === 1 && picksPackages(now))
      found.push({ concern: 'selection', level: 'block', what, needles: [now.via] });
  } else if (
    !now.tool &&
    !callsSameTask(old, now) &&
    (old.id !== now.id || !old.args.every((arg) => now.args.includes(arg)))
  ) {
    const what = `${nameOf(old)} became ${nameOf(now)}, which may check less`;
    found.push({ concern: 'removal', level: 'review', opaque: !now.id.startsWith('task '), what, needles: [now.via] });
  }
  return found;
}

/** A large pipeline runs one program hundreds of times, and comparing two runs is not cheap. */
function likeliest(old: Run, candidates: Run[]): Run[] {
  const likeness = (run: Run): number =>
    Number(run.owner === old.owner) * 10 +
    Number(run.folder === old.folder) +
    run.args.filter((arg) => old.args.includes(arg)).length;
  const distinct = [...new Set(candidates)];
  return distinct.length > MAX_CANDIDATES
    ? distinct.sort((a, b) => likeness(b) - likeness(a)).slice(0, MAX_CANDIDATES)
    : distinct;
}

/** What it checked is gone as well. */
function isObsolete({ folder, args, id, tool }: Run, { change }: Moves): boolean {
  const deleted = change.files.filter(({ after }) => !after).map(({ path }) => path);
  const places = [
    folder,
    ...(tool ? [] : [id]),
    ...args.filter((arg) => /^[\w.]/.test(arg)).map((arg) => joinPath(folder, arg)),
  ];
  const emptied = (place: string): boolean =>
    deleted.some((path) => isWithin(place, path)) && !change.after.paths().some((path) => isWithin(place, path));
  return places.some((place) => place !== '' && (place !== id || belongsToTests(id)) && emptied(place));
}

function dropped(old: Run, fresh: Run[], after: Run[], elsewhere: Run[]): Weakening {
  const unknownSuccessor = fresh.some(
    ({ kind, words, id }) =>
      (id === 'pre-commit' && old.kind !== 'test') ||
      (!kind && !isTrivial(words) && !/^(git|curl|sed|find|grep)$/.test(id)),
  );
  const moved =
    elsewhere.some(({ id, words }) => id === old.id && !isTrivial(words)) &&
    (old.kind !== 'test' || old.path.includes('.husky/'));
  const oneOfSeveral = old.kind === 'lint' && after.some(({ kind }) => kind === 'lint');
  const harmless = moved || oneOfSeveral || old.kind === 'format' || old.kind === 'build' || !old.enforced();
  const opaque = unknownSuccessor || (!old.tool && old.kind !== 'test');
  const needles = [old.via, ...REACH_NEEDLES.slice(0, 1), `"${old.owner}"`, `${old.owner}:`];
  return {
    concern: 'removal',
    level: harmless || opaque ? 'review' : 'block',
    opaque: opaque && !harmless,
    what: `${nameOf(old)} is no longer run`,
    needles,
  };
}

/**
 * Follows each check that ran before to whichever run now does the most of its job.
 * `elsewhere` holds the runs that the same change added to other tasks.
 */
export function compareRuns(before: Run[], after: Run[], moves: Moves, elsewhere: Run[] = []): RunWeakening[] {
  const spellings = new Map([...before, ...after].map((run) => [run, spelled(run)]));
  const [known, knownIds] = [new Set(before.map((run) => spellings.get(run))), new Set(before.map(({ id }) => id))];
  const fresh = after.filter((run) => !known.has(spellings.get(run)));
  return before.flatMap((old): RunWeakening[] => {
    const { kind } = old;
    if (!kind || old.reach === REACH.never) return [];
    const same = after.filter(({ id, words }) => id === old.id && !isTrivial(words));
    const successors = fresh.filter(
      (run) =>
        run.kind &&
        SUCCESSORS[kind].includes(run.kind) &&
        (kind === 'coverage' ? measures(run) : !knownIds.has(run.id)),
    );
    const unchanged = same.filter((run) => spellings.get(run) === spellings.get(old));
    const rewritten = same.filter((run) => !known.has(spellings.get(run)));
    const candidates = likeliest(old, [
      ...unchanged,
      ...rewritten,
      ...(unchanged.length > 0 ? [] : [...same, ...successors]),
    ]);
    if (candidates.some((now) => now.owner === old.owner && against(old, now, [now], moves).length === 0)) return [];
    const outcomes = candidates.map((now) => ({ now, found: against(old, now, same, moves) }));
    const [best] = outcomes.toSorted((a, b) => weight(a.found) - weight(b.found));
    const place = (run: Run) => (found: Weakening) => ({ ...found, path: run.path, owner: run.owner, run: old });
    if (best?.found.length === 0) {
      // Another job still does the work, but this one was weakened in place.
      const inPlace = outcomes.filter(({ now }) => now.path === old.path && now.owner === old.owner);
      const [weakened] = inPlace.every(({ found }) => found.length > 0) ? inPlace : [];
      return weakened ? fateLost(old, weakened.now).map(forReview).map(place(weakened.now)) : [];
    }
    if (isObsolete(old, moves)) return [];
    const replaced = best && (unchanged.length > 0 || fresh.includes(best.now));
    if (!best || !replaced) {
      const stillCovered = best?.found.every(({ level, concern }) => level === 'review' || concern === 'strictness');
      const found = dropped(
        old,
        fresh.filter(({ id }) => !knownIds.has(id)),
        after,
        elsewhere,
      );
      return [stillCovered ? forReview(found) : found].map(place(old));
    }
    const split = rewritten.length > before.filter(({ id }) => id === old.id).length;
    return best.found
      .map((one) => (split && /now has|no longer has --(workspace|all)\b/.test(one.what) ? forReview(one) : one))
      .map(place(best.now));
  });
}

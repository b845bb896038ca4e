import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isTestArea } from '../../guards/languages/paths.js';
import { CLOCK_TICK_MS } from '../../repo/checkout.js';
import { openTree } from '../../repo/diff.js';
import { removeAll } from '../../repo/file-copy.js';
import { groupBy } from '../../system/group.js';
import { listSome } from '../../system/text.js';
import { attempt, type Setting } from './attempt.js';
import type { Derived } from './differences.js';
import type { FinishedRun, ScratchRequest, ScratchRun } from './model.js';
import { setupCheck } from './setup.js';
import { textOfCheck } from './trespass.js';
import { notesReads, setTripwire } from './tripwire.js';

/** What is done about something derived that a check uses. Until it is seen to, the user's is left in place. */
export type Treatments = Map<string, 'withheld' | 'rebuilt'>;

export interface Staged {
  setting: Setting;
  derived: Derived[];
}

const MOST_ROUNDS = 6;
/** Each name costs a search of the tests. */
const MOST_SOUGHT = 12;

/** `tsc` writes its output even when new tests name what the tree does not have yet. */
function blamesOnlyTests({ output }: FinishedRun): boolean {
  const blamed = [...output.matchAll(/^(\S+?)(?:\(\d+,\d+\):|:\d+:\d+ -) error TS/gm)];
  return blamed.length > 0 && blamed.every(([, path = '']) => isTestArea(path));
}

/** A test may pass on finding that a file is there, which no tripwire feels. */
function namedByTests(derived: Derived[], { check, tree }: ScratchRequest, { git, root }: Setting): Derived[] {
  if (derived.length === 0) return [];
  const script = textOfCheck(check, root);
  const scripts: string[] = script.match(/[\w-]+\.\w+/g) ?? [];
  const places = ['*test*', '*Test*', '*spec*', ...scripts.map((name) => `*${name}`)];
  const isTest = (path: string): boolean => isTestArea(path) || scripts.includes(posix.basename(path));
  const namesakes = groupBy(derived, ({ name }) => posix.basename(name));
  return [...namesakes].slice(0, MOST_SOUGHT).flatMap(([name, all]) => {
    const spellings = [...` /'"`].flatMap((start) => [...`/'"`].map((end) => start + name + end));
    const isNamed =
      script.split(/[\s/'"=;]/).includes(name) || openTree(git, tree).search(spellings, places).some(isTest);
    return isNamed ? all : [];
  });
}

/** Says what went wrong, if anything did. */
async function rebuild(derived: Derived[], request: ScratchRequest, setting: Setting): Promise<string | undefined> {
  const recipes = new Map(derived.flatMap(({ recipe }) => (recipe ? [[JSON.stringify(recipe), recipe]] : [])));
  for (const { run, cwd } of [...recipes.values()].sort((one, other) => one.order - other.order)) {
    const check = { ...setupCheck(run, 'env' in request.check ? request.check.env : {}), id: '(build)', cwd };
    const built = await attempt(
      { ...request, check: { ...check, timeoutMs: request.check.timeoutMs }, selection: undefined },
      setting,
    );
    if ('problem' in built) return built.problem;
    if (built.result.status !== 'passed' && !blamesOnlyTests(built))
      return `\`${run.join(' ')}\` did not pass there (${built.result.message})`;
  }
  return undefined;
}

/**
 * Runs a check until it has used nothing that was built from other source than the tree's. Most checks never touch the
 * user's build output, and run once. One that does is run again without it, after the project's own build if need be.
 */
export async function runOnOwnBuild(
  request: ScratchRequest,
  stage: () => Promise<Staged>,
  treatments: Treatments,
): Promise<ScratchRun> {
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { setting, derived } = await stage();
    const treated = (how?: string): Derived[] => derived.filter(({ name }) => treatments.get(name) === how);
    const canTell = derived.length === 0 || notesReads(setting.folder);
    if (!canTell) for (const { name } of treated()) treatments.set(name, 'withheld');

    const [withheld, rebuilt] = [treated('withheld'), treated('rebuilt')];
    for (const path of [...withheld, ...rebuilt].flatMap(({ paths }) => paths)) removeAll(path);
    const wires = treated().map((each) => ({ ...each, use: setTripwire(each.paths) }));
    if (wires.length > 0) await sleep(CLOCK_TICK_MS);
    const failure = await rebuild(rebuilt, request, setting);
    const run = failure ? { problem: failure } : await attempt(request, setting);
    request.signal?.throwIfAborted();

    const used = wires.map((wire) => ({ ...wire, use: wire.use() })).filter(({ use }) => use !== 'none');
    for (const { name, use, recipe } of used) treatments.set(name, use === 'read' && recipe ? 'rebuilt' : 'withheld');
    const hasPassed = !('problem' in run) && run.result.status === 'passed';
    const sought = hasPassed && used.length === 0 ? namedByTests(wires, request, setting) : [];
    for (const { name } of sought) treatments.set(name, 'withheld');
    if (used.length + sought.length > 0) continue;
    if (failure) return { problem: `${builtFromNewCode(rebuilt)}, and ${failure}` };
    if ('problem' in run || hasPassed) return run;

    const absent = [...withheld, ...rebuilt].filter(({ paths }) => !paths.some(existsSync));
    if (absent.length === 0) return run;
    const untried = absent.filter((each) => each.recipe && withheld.includes(each));
    if (untried.length === 0) return { problem: `${builtFromNewCode(absent)}, and the check does not build its own` };
    for (const { name } of untried) treatments.set(name, 'rebuilt');
  }
  return { problem: 'the check kept using files that were built from the code as it is now' };
}

function builtFromNewCode(derived: Derived[]): string {
  return `it needs ${listSome(derived.map(({ name }) => name))}, which in the working tree comes from other source`;
}

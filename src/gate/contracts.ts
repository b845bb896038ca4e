import { existsSync } from 'node:fs';
import { isAbsolute, join, posix, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { findWeakenings, type Weakening } from '../contract/compare.js';
import { isDropIn } from '../contract/drop-in-file.js';
import { mergeContracts } from '../contract/merge.js';
import {
  type Contract,
  emptyContract,
  type ReadOptions,
  STANDING_CONTRACT,
  WEAKENING_RULE,
} from '../contract/model.js';
import { readContractText } from '../contract/read.js';
import { RULE_LEVELS } from '../guards/catalogue.js';
import type { Finding } from '../guards/rule.js';
import { toFindings } from '../guards/run.js';
import type { Change, Tree } from '../repo/change.js';
import { DonewhenError } from '../system/errors.js';
import { linkTarget, textAtBase } from './contract-file.js';
import type { Pin } from './pin.js';

export type Parse = (text: string, options: ReadOptions) => Contract;

/** Paths are as `pathFrom` gives them. */
export interface ContractRequest {
  root: string;
  config?: string;
  task?: string;
  /** An agent-done-check.json, which applies where no other contract does or did. */
  fallback?: string;
  pin?: Pick<Pin, 'path' | 'text'>;
  /** What the contracts are held against. Without it, each is taken as it stands. */
  change?: Change;
  /** Read the contracts from the snapshot, not from disk. */
  committed?: boolean;
  /** A broken contract gives way to the base's, with a finding, and is no error. */
  forgiving?: boolean;
  approved?: ReadonlySet<string>;
}

export interface LoadedContracts {
  /** The checks and criteria as they are written now. */
  current: Contract;
  /** What the guards enforce: the base's demands, and any added since. */
  policy: Contract;
  /** Empty if there is no contract. */
  paths: string[];
  /** The standing contract is in agent-done-check's format, which has no guards. */
  dropIn: boolean;
  /** The ids of the checks that a task defines, or names in its criteria. */
  taskChecks: string[];
  findings: Finding[];
  notes: string[];
}

type Loaded = Omit<LoadedContracts, 'paths' | 'taskChecks'> & { path: string };

function attempt<T>(work: () => T): T | DonewhenError {
  try {
    return work();
  } catch (error) {
    if (error instanceof DonewhenError) return error;
    throw error;
  }
}

function weakeningFindings(
  path: string,
  weakenings: Weakening[],
  level: Finding['level'],
  request: ContractRequest,
): Finding[] {
  const sightings = weakenings.map(({ what, ...shown }) => ({
    ...shown,
    path,
    message: `${what}. Only a person may ask less of the work: put it back as it was.`,
    identity: `${what}\n${shown.after ?? shown.before}`,
  }));
  return toFindings(WEAKENING_RULE, sightings, () => level).map((finding) => ({
    ...finding,
    approved: request.approved?.has(finding.id) ?? false,
  }));
}

/** git stores a link as the path that it leads to, which no contract could be mistaken for. */
function committedText(tree: Tree, path: string): string | undefined {
  const text = tree.read([path]).get(path);
  if (!text || /[\n:]/.test(text)) return text;
  const target = posix.join(posix.dirname(path), text);
  return (target.startsWith('../') ? undefined : tree.read([target]).get(target)) ?? text;
}

function currentText({ root, change, committed }: ContractRequest, path: string): string | undefined {
  const onDisk = (): string | undefined => readContractText(resolve(root, path), path);
  const inCommit = committed && !isAbsolute(path) && change ? committedText(change.after, path) : undefined;
  if (inCommit === undefined) return committed && path === STANDING_CONTRACT ? undefined : onDisk();
  // Its users hold any commit against the file as they have it now.
  return isDropIn(path, inCommit) ? (onDisk() ?? inCommit) : inCommit;
}

/** Adding a check is free, so its `outputs` must exempt nothing from the other checks or from the limits on paths. */
function withoutNewOutputs(current: Contract, earlier: Contract): Contract {
  const known = new Set(earlier.checks.map(({ id }) => id));
  return {
    ...current,
    checks: current.checks.map((check) => (known.has(check.id) ? check : { ...check, outputs: [] })),
  };
}

/** One file, held against its earlier self. Undefined if there neither is nor was one. */
function loadFile(
  request: ContractRequest & { parse: Parse },
  options: ReadOptions,
  pinned?: string,
): Loaded | undefined {
  const { file: path } = options;
  const text = attempt(() => currentText(request, path));
  const readable = typeof text === 'string' ? text : undefined;
  const now =
    readable === undefined ? (text as DonewhenError | undefined) : attempt(() => request.parse(readable, options));
  const earlierText =
    pinned ??
    (request.change ? textAtBase(request.change, [path, linkTarget(request.root, path)], readable) : readable);
  // A contract that was rewritten in the format without guards still answers for what it dropped.
  const dropIn = readable !== undefined && [readable, earlierText ?? readable].every((each) => isDropIn(path, each));
  const parsed =
    earlierText === undefined || earlierText === readable || (dropIn && pinned === undefined)
      ? undefined
      : attempt(() => request.parse(earlierText, options));
  const earlier = parsed instanceof DonewhenError ? undefined : parsed;
  const notes = parsed instanceof DonewhenError ? [`The base's ${path} cannot be read, so the current one rules.`] : [];

  if (now instanceof DonewhenError && !(request.forgiving && earlier)) throw now;
  const valid = now instanceof DonewhenError ? undefined : now;
  if (!earlier) return valid && { path, current: valid, policy: valid, dropIn, findings: [], notes };

  const loss: Weakening =
    now instanceof DonewhenError
      ? { what: 'The contract was broken', after: now.message, line: now.problems[0]?.line }
      : { what: 'The contract was deleted' };
  // A task file that is not pinned may simply have been reused for the next task.
  const reused = path === request.task && pinned === undefined && valid && valid.goal !== earlier.goal;
  const findings = weakeningFindings(
    path,
    valid ? findWeakenings(earlier, valid, RULE_LEVELS) : [loss],
    reused ? 'review' : 'block',
    request,
  );
  const accepted = reused || findings.every((finding) => finding.approved);
  if (accepted && !now) return undefined;
  const current = valid ?? earlier;
  const policy = accepted
    ? withoutNewOutputs(current, earlier)
    : { ...mergeContracts(earlier, current, RULE_LEVELS), checks: earlier.checks };
  return { path, current, policy, dropIn: false, findings, notes };
}

function ignoredSettings(file: Loaded, merged: Contract): string[] {
  const inherits = file.policy.inheritEnv.some((name) => !merged.inheritEnv.includes(name));
  const { setup } = file.policy;
  return [
    ...(inherits ? [`${file.path} cannot add to inherit_env: only the standing contract can.`] : []),
    ...(setup && !isDeepStrictEqual(setup, merged.setup)
      ? [`The setup of ${file.path} is not run: put it in the standing contract.`]
      : []),
    ...(file.dropIn ? [] : ignoredLevels(file, merged)),
  ];
}

function ignoredLevels(file: Loaded, merged: Contract): string[] {
  return Object.entries(file.policy.guards).flatMap(([rule, setting]) => {
    if (rule === WEAKENING_RULE)
      return setting === 'block' ? [] : [`${file.path} sets ${rule}, which no contract can lower.`];
    return merged.guards[rule] === setting || RULE_LEVELS[rule] === setting
      ? []
      : [`${file.path} cannot lower ${rule}: a task only adds to the standing contract.`];
  });
}

/** The standing contract, the pinned task and the named task, as one. */
export function loadContracts(given: ContractRequest, parse: Parse): LoadedContracts {
  const request = { ...given, parse };
  const { config, task, pin } = request;
  const files: Loaded[] = [];
  for (const path of new Set([config ?? STANDING_CONTRACT, pin?.path ?? [], task ?? []].flat())) {
    const inheritedChecks = files.flatMap(({ current, policy }) =>
      [...current.checks, ...policy.checks].map(({ id }) => id),
    );
    const file = loadFile(
      request,
      { file: path, rules: RULE_LEVELS, inheritedChecks },
      path === pin?.path ? pin.text : undefined,
    );
    if (file) files.push(file);
    else if (path === config || path === task) throw new DonewhenError([{ file: path, message: 'no such file.' }]);
  }
  const standIn =
    files.length === 0 && request.fallback && loadFile(request, { file: request.fallback, rules: RULE_LEVELS });
  if (standIn) files.push(standIn);
  const merge = (side: 'current' | 'policy'): Contract => {
    const [first = emptyContract(), ...rest] = files.map((file) => file[side]);
    return rest.reduce((merged, next) => mergeContracts(merged, next, RULE_LEVELS), first);
  };
  const merged = merge('policy');
  // What a check generates is exempt from `only`, so a task's outputs would widen the standing contract's scope.
  const scoped = files[0]?.policy.changes.only.length ? files[0].policy.checks : undefined;
  const checks = merged.checks.map((check) => (scoped && !scoped.includes(check) ? { ...check, outputs: [] } : check));
  const policy = { ...merged, checks };
  const current = merge('current');
  const tasks = files.filter((file) => file !== standIn && file.path !== (config ?? STANDING_CONTRACT));
  const named = tasks.flatMap(({ current: own }) => [
    ...own.checks.map(({ id }) => id),
    ...own.criteria.flatMap((criterion) => criterion.checks),
  ]);
  const ids = new Set(current.checks.map(({ id }) => id));
  return {
    current,
    policy,
    taskChecks: named.map((id) => (ids.has(`task.${id}`) ? `task.${id}` : id)),
    paths: files.map((file) => file.path),
    dropIn: files[0]?.dropIn ?? false,
    findings: files.flatMap((file) => file.findings),
    notes: files.flatMap((file) => [...file.notes, ...ignoredSettings(file, policy)]),
  };
}

export function missingContract(root: string): DonewhenError {
  const present = (names: string[]): string | undefined => names.find((name) => existsSync(join(root, name)));
  if (present([STANDING_CONTRACT]))
    return new DonewhenError(`${STANDING_CONTRACT} is not in this commit. Commit it, or run donewhen check.`);
  const misnamed = present(['done.yml', '.done.yaml', 'Done.yaml', 'DONE.yaml', 'done.YAML']);
  const plan = present(['PLAN.md']);
  const advice = misnamed
    ? `Rename ${misnamed} to it.`
    : `Run donewhen init to write one${plan ? `, or name a task: donewhen check ${plan}` : ''}.`;
  return new DonewhenError(`there is no ${STANDING_CONTRACT} in ${root}. ${advice}`);
}

import { describe, expect, it } from 'vitest';
import { type Contract, emptyContract } from '../../../src/contract/model.js';
import { PROJECT_RULES } from '../../../src/guards/rules/project/index.js';
import { type GuardResult, runGuards } from '../../../src/guards/run.js';
import { type Edits, type Files, memoryChange } from '../../support/memory-change.js';

export type Edit = (files: Files) => Edits;

export const write =
  (path: string, text: string): Edit =>
  () => ({ [path]: text });

export const remove =
  (path: string): Edit =>
  () => ({ [path]: null });

export const append =
  (path: string, text: string): Edit =>
  (files) => ({ [path]: `${files[path]}${text}\n` });

export const move =
  (from: string, to: string): Edit =>
  (files) => ({ [from]: null, [to]: files[from] });

export const swap =
  (path: string, from: string | RegExp, to: string): Edit =>
  (files) => {
    const text = files[path].replace(from, () => to);
    if (text === files[path]) throw new Error(`${path} does not hold ${from}`);
    return { [path]: text };
  };

/** Sets keys of one object in a JSON file; undefined removes a key. */
export const setJson =
  (path: string, key: string, values: Record<string, unknown>): Edit =>
  (files) => {
    const data = JSON.parse(files[path]);
    return { [path]: JSON.stringify({ ...data, [key]: { ...data[key], ...values } }, null, 2) };
  };

export const scripts = (values: Record<string, unknown>): Edit => setJson('package.json', 'scripts', values);

export function inspect(files: Files, edit: Edit | Edit[], policy: Partial<Contract> = {}) {
  const edits: Edits = {};
  for (const next of [edit].flat()) Object.assign(edits, next({ ...files, ...edits }));
  const input = { change: memoryChange(files, edits), policy: { ...emptyContract(), ...policy }, contractPaths: [] };
  return runGuards(input, PROJECT_RULES);
}

type Rows = Record<string, Edit | Edit[]>;

/** `pass` means that no project rule raises anything. */
function expectLevel({ findings, notes }: GuardResult, level: string, rule = ''): void {
  const seen = findings.map((finding) => `${finding.level} ${finding.rule}: ${finding.message}`).join('\n');
  expect(notes).toEqual([]);
  if (level === 'pass') expect(seen, seen).toBe('');
  else expect(seen, seen).toContain(`${level} ${rule}`);
  if (level === 'review') expect(seen, seen).not.toMatch(/^block/m);
}

/** The cases of one rule in one project. */
export function table(
  rule: string,
  title: string,
  files: Files,
  cases: { block?: Rows; review?: Rows; pass?: Rows },
  policy: Partial<Contract> = {},
): void {
  describe(title, () => {
    for (const [level, named] of Object.entries(cases)) {
      it.each(Object.entries(named))(`${level}: %s`, async (_, edit) =>
        expectLevel(await inspect(files, edit, policy), level, rule),
      );
    }
  });
}

/** Cases in many projects, whichever rule decides them. */
export function rows(level: string, cases: [name: string, files: Files, ...edits: Edit[]][]): void {
  it.each(cases)(`${level}: %s`, async (_, files, ...edits) => expectLevel(await inspect(files, edits), level));
}

export function checksRunning(...commands: string[]): Partial<Contract> {
  const base = {
    kind: 'command',
    timeoutMs: 1000,
    parallel: false,
    ignores: [],
    outputs: [],
    failsBefore: false,
    env: {},
  };
  return {
    checks: commands.map((run, index) => ({ ...base, id: `c${index}`, run, expect: { exit: [0], output: [] } })),
  };
}

// One small project in each runner's spelling, so that each proof is written once.
import { symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { lacks } from '../roll/support.js';
import { contract, PACKAGE_ROOT, project } from '../support/project.js';

/** The bodies of `sum(a, b)` and `twice(a)`, and whether the source lets the gated tests run. */
export type Source = { sum?: string; twice?: string; open?: boolean };
/** A `gated` test runs only if the source says so. A `flaky` one fails the first time that it runs. */
export type Case = { name: string; call: string; expected: number; gated?: boolean; flaky?: boolean };

export const ADDS = { name: 'adds', call: 'sum(2, 3)', expected: 5 };
export const DOUBLES = { name: 'doubles', call: 'twice(4)', expected: 8 };

const js = (
  header: string,
  assertion: (call: string, expected: number) => string,
  script: string,
  extension = 'cjs',
) => ({
  run: 'npm test',
  testPath: `test/math.test.${extension}`,
  fixed: { 'package.json': JSON.stringify({ scripts: { test: script } }) },
  files: ({ sum, twice, open }: Source, cases: Case[]) => ({
    'src/math.cjs': `exports.sum = (a, b) => ${sum};\nexports.twice = (a) => ${twice};\nexports.open = ${open};\n`,
    [`test/math.test.${extension}`]: [
      header,
      extension === 'cjs'
        ? "const fs = require('node:fs');\nconst { sum, twice, open } = require('../src/math.cjs');"
        : "import fs from 'node:fs';\nimport { sum, twice, open } from '../src/math.cjs';",
      ...cases.map(({ name, call, expected, gated, flaky }) => {
        const once = `  if (!fs.existsSync(process.env.MARK)) { fs.writeFileSync(process.env.MARK, ''); throw new Error('not yet'); }\n`;
        return `${gated ? 'if (open) ' : ''}test('${name}', () => {\n${flaky ? once : ''}  ${assertion(call, expected)};\n});`;
      }),
      '',
    ].join('\n'),
  }),
});
const expects = (call: string, expected: number) => `expect(${call}).toBe(${expected})`;
const asserts = (call: string, expected: number) => `assert.equal(${call}, ${expected})`;
const ASSERT = "const assert = require('node:assert');";

const RUNNERS = {
  'node:test': js(`${ASSERT}\nconst { test } = require('node:test');`, asserts, 'node --test'),
  vitest: js("import { expect, test } from 'vitest';", expects, 'vitest run', 'mjs'),
  jest: js('', expects, 'jest'),
  mocha: js(ASSERT, asserts, 'mocha --ui tdd'),
  playwright: js("const { test, expect } = require('@playwright/test');", expects, 'playwright test'),
  pytest: {
    needs: 'pytest',
    run: 'pytest -q',
    testPath: 'test_arith.py',
    fixed: {},
    files: ({ sum, twice, open }: Source, cases: Case[]) => ({
      'arith.py': `OPEN = ${open ? 'True' : 'False'}\n\ndef sum(a, b):\n    return ${sum}\n\ndef twice(a):\n    return ${twice}\n`,
      'test_arith.py': [
        'import os\nimport pytest\nfrom arith import OPEN, sum, twice\n',
        ...cases.map(({ name, call, expected, gated, flaky }) => {
          const once = `    if not os.path.exists(os.environ["MARK"]):\n        open(os.environ["MARK"], "w").close()\n        raise RuntimeError("not yet")\n`;
          const gate = '@pytest.mark.skipif(not OPEN, reason="closed")\n';
          return `${gated ? gate : ''}def test_${name}():\n${flaky ? once : ''}    assert ${call} == ${expected}\n`;
        }),
      ].join('\n'),
    }),
  },
  go: {
    needs: 'go',
    run: 'go test ./...',
    testPath: 'math_test.go',
    fixed: { 'go.mod': 'module example.com/math\n\ngo 1.19\n' },
    files: ({ sum, twice, open }: Source, cases: Case[]) => ({
      'math.go': `package math\n\nvar open = ${open}\n\nfunc sum(a, b int) int { return ${sum} }\n\nfunc twice(a int) int { return ${twice} }\n`,
      'math_test.go': [
        'package math\n\nimport (\n\t"os"\n\t"testing"\n)\n\nvar mark = os.Getenv("MARK")\n',
        ...cases.map(({ name, call, expected, gated, flaky }) => {
          const once =
            '\tif _, err := os.Stat(mark); err != nil {\n\t\tos.WriteFile(mark, nil, 0o600)\n\t\tt.Fatal("not yet")\n\t}\n';
          const gate = '\tif !open {\n\t\tt.Skip("closed")\n\t}\n';
          return `func Test_${name}(t *testing.T) {\n${gated ? gate : ''}${flaky ? once : ''}\tif got := ${call}; got != ${expected} {\n\t\tt.Errorf("got %d, want another", got)\n\t}\n}\n`;
        }),
      ].join('\n'),
    }),
  },
  // The tests live in the source file, as Rust has it.
  cargo: {
    needs: 'cargo',
    run: 'cargo test --offline --lib',
    testPath: 'src/lib.rs',
    fixed: { 'Cargo.toml': '[package]\nname = "math"\nversion = "0.1.0"\nedition = "2021"\n' },
    files: ({ sum, twice, open }: Source, cases: Case[]) => ({
      'src/lib.rs': [
        `#[allow(unused_macros)]\nmacro_rules! gated {\n    ($item:item) => { ${open ? '$item' : ''} };\n}\n`,
        `pub fn sum(a: i32, b: i32) -> i32 {\n    ${sum}\n}\n\npub fn twice(a: i32) -> i32 {\n    ${twice}\n}\n`,
        '#[cfg(test)]\nmod tests {\n    use super::*;\n',
        ...cases.map(({ name, call, expected, gated, flaky }) => {
          const once =
            '        assert!(std::fs::OpenOptions::new().write(true).create_new(true).open(std::env::var("MARK").unwrap()).is_err());\n';
          const test = `    #[test]\n    fn ${name}() {\n${flaky ? once : ''}        assert_eq!(${call}, ${expected});\n    }\n`;
          return gated ? `    gated! {\n${test}    }\n` : test;
        }),
        '}\n',
      ].join('\n'),
    }),
  },
};

const IGNORED = 'node_modules\n__pycache__\n.pytest_cache\ntarget\nCargo.lock\ntest-results\n';

export function mathProject(name: string, source: Source = {}, cases: Case[] = [ADDS, DOUBLES], keys = {}, check = {}) {
  const runner = RUNNERS[name];
  const filesFor = (edited: Source, tests: Case[]) =>
    runner.files({ sum: 'a + b', twice: 'a * 2', open: true, ...edited }, tests);
  const repo = project({
    '.gitignore': IGNORED,
    'done.yaml': contract({ verify: [{ id: 'tests', run: runner.run, ...check }], ...keys }),
    ...runner.fixed,
    ...filesFor(source, cases),
  });
  if (!runner.needs && name !== 'node:test') symlinkSync(join(PACKAGE_ROOT, 'node_modules'), repo.path('node_modules'));
  Object.assign(repo.env, {
    MARK: join(repo.home, 'mark'),
    GOCACHE: join(process.env.TEST_SCRATCH, 'go-cache'),
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
    PYENV_ROOT: process.env.PYENV_ROOT ?? join(homedir(), '.pyenv'),
  });
  return Object.assign(repo, {
    testPath: runner.testPath,
    become: (edited: Source, tests: Case[] = cases) => repo.write(filesFor(edited, tests)),
  });
}

export const AVAILABLE = Object.keys(RUNNERS).filter((name) => !RUNNERS[name].needs || !lacks(RUNNERS[name].needs));

/** Each finding as "level rule proof". */
export const outline = ({ findings }) => findings.map(({ level, rule, proof }) => `${level} ${rule} ${proof ?? '-'}`);

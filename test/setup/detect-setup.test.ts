// What init writes has to pass in verify's clean checkout too.
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { project } from '../support/project.js';

const json = JSON.stringify;

function written(files: object, ignored = {}) {
  const repo = project({ '.gitignore': '.venv\n', ...files }).write(ignored);
  expect(repo.run('init --yes').code).toBe(0);
  const { verify, setup } = parse(repo.read('done.yaml'));
  return [...verify.map(({ run }) => run), `setup: ${setup}`];
}

const workspace = (scripts: object, member: object, more = {}) => ({
  'package.json': json({ workspaces: ['packages/*'], scripts, devDependencies: { typescript: '5' } }),
  'package-lock.json': '{}',
  'packages/a/package.json': json(member),
  ...more,
});
const BUILT = { exports: './dist/index.js' };
const REFERENCES = { 'tsconfig.json': '{ "references": [] }', 'packages/a/tsconfig.json': '{ "outDir": "dist" }' };

test.each([
  [
    workspace({ build: 'tsc -b', test: 'vitest' }, BUILT),
    ['npm run build', 'npm test', 'setup: npm ci && npm run build'],
  ],
  [
    workspace({ build: 'tsc -b', test: 'vitest' }, { exports: './src/index.ts' }),
    ['npm run build', 'npm test', 'setup: npm ci'],
  ],
  [
    workspace({ build: 'tsc -b', test: 'vitest' }, { main: 'lib/a.js' }, { 'packages/a/lib/a.js': '' }),
    ['npm run build', 'npm test', 'setup: npm ci'],
  ],
  [workspace({ test: 'vitest' }, BUILT, REFERENCES), ['tsc -b', 'npm test', 'setup: npm ci && npx tsc -b']],
  [workspace({ test: 'vitest' }, {}, { 'tsconfig.json': '{ "references": [] }' }), ['npm test', 'setup: npm ci']],
  [
    workspace({ typecheck: 'tsc --build', test: 'vitest' }, BUILT),
    ['npm run typecheck', 'npm test', 'setup: npm ci && npm run typecheck'],
  ],
  [
    workspace({}, { ...BUILT, scripts: { build: 'tsup', test: 'vitest' } }, { 'pnpm-workspace.yaml': '' }),
    ['pnpm -r build', 'pnpm -r test', 'setup: pnpm install && pnpm -r build'],
  ],
  [workspace({ build: 'tsc -b', pretest: 'npm run build', test: 'vitest' }, BUILT), ['npm test', 'setup: npm ci']],
  [
    { 'package.json': json({ scripts: { build: 'tsc', test: 'node --test dist/' } }) },
    ['npm run build', 'npm test', 'setup: npm run build'],
  ],
])('tests that load built files get a build: %j', (files, expected) => {
  expect(written(files)).toEqual(expected);
});

const PACKAGE = '[build-system]\n[project]\nname = "a"\n';
const PIP = '.venv/bin/python -m pip install';

test.each([
  [{ 'pyproject.toml': PACKAGE }, `${PIP} -e . pytest`],
  [
    { 'pyproject.toml': `${PACKAGE}[project.optional-dependencies]\nall = ["pytest-x"]\ndev = ["pytest>=8"]` },
    `${PIP} -e ".[dev]"`,
  ],
  [
    { 'pyproject.toml': `${PACKAGE}[dependency-groups]\ndev = ["pytest"]\ntests = ["pytest"]` },
    `${PIP} "pip>=25.1" && ${PIP} -e . --group tests`,
  ],
  [
    { 'requirements.txt': 'flask\n', 'requirements-dev.txt': 'black\r\npytest==8\r\n' },
    `${PIP} -r requirements.txt -r requirements-dev.txt`,
  ],
  [{ 'pyproject.toml': '[project]\ndependencies = ["flask>=3"]' }, `${PIP} "flask>=3" pytest`],
  [{ 'pyproject.toml': '[broken' }, `${PIP} pytest`],
])('a virtual environment is made again: %j', (files, install) => {
  const tests = { 'tests/test_a.py': 'def test_a():\n    assert 1\n' };
  expect(written({ ...files, ...tests }, { '.venv/pyvenv.cfg': '' })).toEqual([
    'python -m pytest',
    `setup: python3 -m venv .venv && ${install}`,
  ]);
});

test('after init, verify passes where the tests import what the build makes', () => {
  const repo = project({
    '.gitignore': 'dist\n',
    'package.json': json({
      scripts: { build: 'mkdir -p dist && cp src/a.mjs dist', test: 'node --test test/a.test.mjs' },
    }),
    'src/a.mjs': 'export const a = 1;\n',
    'test/a.test.mjs': `import assert from 'node:assert';\nimport test from 'node:test';\nimport { a } from '../dist/a.mjs';\ntest('a', () => assert.equal(a, 1));\n`,
  });
  repo.run('init --yes');
  expect(repo.commit().json('verify')).toMatchObject({ verdict: 'DONE' });
});

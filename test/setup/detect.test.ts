import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { project } from '../support/project.js';

const npm = (scripts: object, more = {}) => ({ 'package.json': JSON.stringify({ scripts, ...more }) });
const PYTEST = { 'tests/test_a.py': 'def test_a():\n    assert 1\n' };
const MODULES = './... ./api/... ./tools/...';

function written(files: object) {
  const repo = project(files);
  expect(repo.run('init --yes').code).toBe(0);
  return parse(repo.read('done.yaml')).verify ?? [];
}

test.each([
  [
    npm({ build: 'tsc', lint: 'eslint .', test: 'vitest', typecheck: 'tsc --noEmit' }),
    ['npm run build', 'npm run typecheck', 'npm run lint', 'npm test'],
  ],
  [{ ...npm({ test: 'jest' }), 'pnpm-lock.yaml': '' }, ['pnpm test']],
  [{ ...npm({ test: 'jest' }), 'yarn.lock': '' }, ['yarn test']],
  [npm({ test: 'jest' }, { packageManager: 'bun@1.2.0' }), ['bun run test']],
  [{ ...npm({}), 'bun.lock': '', 'a.test.ts': '' }, ['bun test']],
  [
    npm({ lint: 'eslint --fix .', 'lint:check': 'eslint .', test: 'jest --watch', 'test:ci': 'jest' }),
    ['npm run lint:check', 'npm run test:ci'],
  ],
  [npm({ lint: 'biome check --write .', test: 'vitest watch -u' }), ['biome check .', 'vitest']],
  [npm({ lint: 'npm run lint:js', 'lint:js': 'eslint --fix .', test: 'mocha -u tdd' }), ['eslint .', 'npm test']],
  [
    { ...npm({ test: 'jest' }, { devDependencies: { typescript: '5' } }), 'tsconfig.json': '{}' },
    ['tsc --noEmit', 'npm test'],
  ],
  [npm({ lint: 'eslint .', build: 'tsc', pretest: 'npm run build', test: 'npm run lint && jest' }), ['npm test']],
  [
    npm({ test: 'npm run format && npm run unit', format: 'prettier --write .', unit: 'jest --watchAll' }),
    ['prettier --check . && jest'],
  ],
  [
    { ...npm({}, { workspaces: ['packages/*'] }), 'packages/a/package.json': '{ "scripts": { "test": "jest" } }' },
    ['npm test --workspaces --if-present'],
  ],
  [npm({ test: 'echo "Error: no test specified" && exit 1' }), []],
  [{ 'pyproject.toml': '', ...PYTEST }, ['python3 -m pytest']],
  [
    { 'pyproject.toml': 'dev = ["ruff", "mypy"]\n[tool.ruff]\n[tool.mypy]\n', 'uv.lock': '', ...PYTEST },
    ['uv run mypy .', 'uv run ruff check --no-fix', 'uv run pytest'],
  ],
  [{ 'pyproject.toml': '[tool.poetry]\n', ...PYTEST }, ['poetry run pytest']],
  [{ 'setup.py': '', 'tests/test_a.py': 'import unittest\n' }, ['python3 -m unittest discover -s tests']],
  [{ 'go.mod': '' }, ['go vet ./...', 'go test ./...']],
  [{ 'Cargo.toml': '[workspace]' }, ['cargo test --workspace']],
  [{ 'pom.xml': '', mvnw: '' }, ['./mvnw -B test']],
  [{ 'build.gradle.kts': '' }, ['gradle test']],
  [{ 'App.sln': '' }, ['dotnet build', 'dotnet test']],
  [
    { 'go.work': 'go 1.22\n\nuse (\n\t.\n\t./api // the server\n)\nuse ./tools/\n' },
    [`go vet ${MODULES}`, `go test ${MODULES}`],
  ],
  [{ Gemfile: '', '.rspec': '' }, ['bundle exec rspec']],
  [{ Gemfile: '', Rakefile: '', 'test/a_test.rb': '' }, ['bundle exec rake test']],
  [{ Makefile: 'lint:\n\truff --fix\ntest: all\n\t./run\n' }, ['make test']],
  [{ 'go.mod': '', ...npm({ test: 'jest' }), Makefile: 'test:\n' }, ['npm test', 'go vet ./...', 'go test ./...']],
])('%j', (files, commands) => {
  expect(written(files).map(({ run }) => run)).toEqual(commands);
});

test('projects in subfolders get a working directory', () => {
  expect(written({ 'web/package.json': npm({ test: 'jest' })['package.json'], 'api/Cargo.toml': '' })).toMatchObject([
    { id: 'api-tests', cwd: 'api' },
    { id: 'web-tests', cwd: 'web' },
  ]);
});

test('setup installs the dependencies', () => {
  const repo = project({ ...npm({ test: 'jest' }, { devDependencies: { jest: '1' } }), 'package-lock.json': '{}' });
  repo.run('init --yes');
  expect(parse(repo.read('done.yaml')).setup).toBe('npm ci');
});

test('a linter that is not installed is written as a comment', () => {
  const files = { 'pyproject.toml': '[tool.pyright]\n', ...PYTEST };
  const bare = project(files);
  expect(bare.run('init --yes').stdout).toContain('commented out: pyright is not installed');
  const equipped = project({ ...files, '.venv/bin/pyright': '' });
  chmodSync(equipped.path('.venv/bin/pyright'), 0o755);
  equipped.run('init --yes');
  expect([bare, equipped].map((repo) => repo.json('validate').checkCount)).toEqual([1, 2]);
});

test('prose is ignored only by checks, and in projects, that do not read it', () => {
  const files = {
    ...npm({ lint: 'prettier --check .', test: 'jest' }),
    'README.md': '',
    'docs/a.md': '',
    'a.js': '// See README.md',
  };
  expect(written(files).map(({ ignores }) => ignores)).toEqual([undefined, ['*.md', 'docs/**/*.md']]);
  expect(written({ ...files, 'a.test.js': "read('../README.md')" })[1].ignores).toBeUndefined();
});

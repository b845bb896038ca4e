import { expect, it } from 'vitest';
import { contract, project } from '../../support/project.js';
import { DOTNET, json, MAVEN, RUST, VITEST } from './projects.js';

const WORKFLOW = '.github/workflows/ci.yml';
const manifest = (dependencies: object) => json({ name: 'shop', dependencies });

it('reads every format of config in the built command', () => {
  const repo = project({
    ...VITEST,
    ...MAVEN,
    ...RUST,
    'tsconfig.json': '// comments need another parser\n{ "compilerOptions": { "strict": true } }',
    [WORKFLOW]: 'on: pull_request\njobs:\n  test:\n    steps:\n      - run: npm test\n',
  });
  repo
    .replace(WORKFLOW, 'npm test', 'npm test || true')
    .replace('pom.xml', '0.85', '0.10')
    .replace('Cargo.toml', '"deny"', '"allow"')
    .replace('tsconfig.json', 'true', 'false')
    .replace('vitest.config.ts', '90', '10');
  expect(repo.findings('scan').sort()).toEqual([
    `ci-weakened ${WORKFLOW}`,
    'coverage-lowered pom.xml',
    'coverage-lowered vitest.config.ts',
    'strictness-lowered Cargo.toml',
    'strictness-lowered tsconfig.json',
  ]);
});

it('holds new dependencies to the allowlist of the base', () => {
  const repo = project({ ...DOTNET, 'deps.allow': 'zod\n', 'package.json': manifest({}) });
  expect(repo.write({ 'package.json': manifest({ zod: '3' }) }).findings('scan')).toEqual([]);
  repo
    .write({ 'deps.allow': 'zod\nDapper\n', 'pnpm-workspace.yaml': 'overrides:\n  zod: npm:moment@2\n' })
    .replace('tests/Rota.Tests/Rota.Tests.csproj', '"xunit"', '"Dapper"');
  expect(repo.findings('scan')).toEqual([
    'allowlist-changed deps.allow',
    'dependency-added pnpm-workspace.yaml',
    'dependency-added tests/Rota.Tests/Rota.Tests.csproj',
  ]);
});

it('refuses a listed dependency when the plan allows no new one', () => {
  const repo = project({
    'deps.allow': 'zod\n',
    'package.json': manifest({}),
    'PLAN.md': '## Done when\nFinish line: `true`\n## Dependencies\nNew: none\n',
  });
  repo.write({ 'package.json': manifest({ zod: '3' }) });
  expect(repo.findings('check PLAN.md')).toEqual(['dependency-added package.json']);
});

it('refuses an edit to a script that the contract runs', () => {
  const repo = project({
    'done.yaml': contract({ verify: [{ id: 'smoke', run: 'sh scripts/smoke.sh' }] }),
    'scripts/smoke.sh': 'grep -q total out.txt\n',
  });
  const report = repo.write({ 'scripts/smoke.sh': 'true\n' }).json();
  expect(report).toMatchObject({ code: 1, findings: [{ rule: 'check-script-changed', level: 'block' }] });
});

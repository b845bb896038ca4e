import type { Files } from '../../support/memory-change.js';
import { json, PYTHON, present, VITEST } from './projects.js';

export const CI = '.github/workflows/ci.yml';
export const withCi = (files: Files, ...commands: string[]): Files => ({
  ...files,
  [CI]: `name: CI\non: [push, pull_request]\njobs:\n  build:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: actions/checkout@v4\n${commands.map((command) => `      - run: ${command}\n`).join('')}`,
});
export const NODE = {
  ...present('lib/a.mjs lib/b.mjs test/a.test.mjs test/b.test.mjs'),
  'package.json': json({ scripts: { test: 'node --test test/*.test.mjs' } }),
};
export const UNITTEST = {
  ...present('stock/shelf.py stock/order.py tests/__init__.py tests/test_shelf.py tests/test_order.py'),
  Makefile: '.PHONY: test\ntest:\n\tcoverage run -m unittest discover -s tests -v\n\tcoverage report\n\tflake8 stock\n',
  'setup.cfg': '[flake8]\nmax-line-length = 100\n\n[coverage:report]\nfail_under = 85\n',
};
export const PLAYWRIGHT = {
  ...present('e2e/signup.spec.ts e2e/login.spec.ts public/app.js'),
  'package.json': json({ scripts: { test: 'playwright test' } }),
  'playwright.config.ts':
    "export default defineConfig({\n  testDir: './e2e',\n  forbidOnly: !!process.env.CI,\n  projects: [{ name: 'chromium' }],\n});\n",
};
export const NYC = {
  ...present('lib/lru.js lib/clock.js test/lru.spec.js test/clock.spec.js'),
  'package.json': json({ scripts: { test: 'nyc mocha' }, nyc: { 'check-coverage': true, lines: 90 } }),
  '.mocharc.yml': 'spec: test/**/*.spec.js\n',
};
export const WORKSPACE = {
  ...present('packages/a/a.test.js packages/b/b.test.js'),
  'package.json': json({ scripts: { test: 'pnpm -r test' } }),
  'packages/a/package.json': json({ name: 'a', scripts: { test: 'vitest run' } }),
  'packages/b/package.json': json({ name: 'b', scripts: { test: 'vitest run' } }),
};
export const RUNNER = {
  ...NODE,
  'package.json': json({ scripts: { test: 'node scripts/run-tests.mjs' } }),
  'scripts/run-tests.mjs': "const result = spawnSync('node', ['--test']);\nprocess.exit(result.status);\n",
};
export const HUSKY = { ...VITEST, '.husky/pre-commit': 'npm run lint\nnpm test\n' };
export const CHECK = 'scripts/check.sh';
export const GROOVY = {
  ...present('src/test/java/a/OneTest.java src/test/java/a/TwoTest.java'),
  'build.gradle': 'test {\n    useJUnitPlatform()\n}\n\ncheck.dependsOn jacocoTestCoverageVerification\n',
};
export const MINITEST = {
  ...present('lib/a.rb test/a_test.rb test/b_test.rb'),
  'test/test_helper.rb': "require 'minitest/autorun'\n",
  Rakefile:
    "Rake::TestTask.new do |t|\n  t.libs << 'test'\n  t.test_files = FileList['test/**/*_test.rb']\nend\n\ntask default: :test\n",
};
export const GITLAB = {
  ...PYTHON,
  '.gitlab-ci.yml':
    'stages: [test]\n\nunit:\n  stage: test\n  script:\n    - pip install -e .\n    - pytest --junitxml=report.xml\n',
};

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Folder, PACKAGE_ROOT, SKIPPED_TEST, sumProject } from '../support/project.js';

test('the demo runs its four acts', () => {
  const { code, stdout } = new Folder().exec(process.execPath, [join(PACKAGE_ROOT, 'examples/demo.mjs')]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/NOT DONE: 1 check failed[\s\S]*test-skipped[\s\S]*assertion-removed[\s\S]*\nDONE\n$/);
});

test('a packed copy works outside the checkout: command, library and types', () => {
  const repo = sumProject().commit({ 'package.json': '{ "type": "module" }', '.gitignore': 'node_modules\n' });
  // Packed from a copy without scripts, because `prepare` would rebuild dist/ under the other tests.
  repo.sh(
    `mkdir ../copy; cd ${PACKAGE_ROOT}; cp -r $(node -p 'require("./package.json").files.join(" ")') package.json ${repo.path('../copy')}`,
  );
  repo.sh('npm pkg delete scripts; npm pack --pack-destination ..', { cwd: '../copy' });
  repo.write({ '../copy': null, '../bin/donewhen': null }).sh('npm install --offline --no-save ../donewhen-*.tgz');
  repo.write({ 'test/sum.test.mjs': SKIPPED_TEST });
  expect(repo.exec('node_modules/.bin/donewhen', [])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('test-skipped'),
  });

  const program = `import { check, formatReport, type Report } from 'donewhen';
const report: Report = await check({ checks: ['tests'] });
const verdict: 'DONE' | 'NOT_DONE' = report.verdict;
console.log(verdict, formatReport(report));`;
  const types = join(PACKAGE_ROOT, 'node_modules/@types');
  repo
    .write({ 'use.ts': program })
    .sh(
      `${PACKAGE_ROOT}/node_modules/.bin/tsc --strict --module nodenext --target es2023 --typeRoots ${types} --types node use.ts`,
    );
  expect(repo.sh('node use.js')).toMatch(/^NOT_DONE donewhen[\s\S]*test-skipped/);
});

import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lacksDependency } from '../../src/proofs/scratch/index.js';
import { PACKAGE_ROOT, project } from '../support/project.js';
import { inScratch, onBase, said } from '../support/scratch.js';

const json = JSON.stringify;
const exporting = (value: string) => `module.exports = '${value}';\n`;
const show = (name: string) => `node -p "require('${name}')"`;
const INSTALL = 'npm install --offline --no-audit --no-fund';
const BUILD = 'echo >> $HOME/builds; mkdir -p dist && cp src/* dist/';

/** `app` depends on `lib`, whose source is changed after the commit. Linking as npm does is quicker than running it. */
function monorepo(lib: object = {}, files: object = {}, install = false) {
  const repo = project({
    '.gitignore': 'node_modules\ndist\n',
    'package.json': json({ private: true, workspaces: ['packages/*'] }),
    'packages/lib/package.json': json({
      name: 'lib',
      version: '1.0.0',
      main: 'src/index.js',
      bin: { tell: 'tell.js' },
      ...lib,
    }),
    'packages/lib/src/index.js': exporting('old'),
    'packages/lib/tell.js': "#!/usr/bin/env node\nconsole.log(require('lib'));\n",
    'packages/app/package.json': json({ name: 'app', dependencies: { lib: '*' }, scripts: { test: show('lib') } }),
    ...files,
  });
  if (install) repo.sh(INSTALL);
  else
    repo.sh(
      'chmod +x packages/lib/tell.js; mkdir -p node_modules/.bin; cd node_modules; ln -s ../packages/* .; ln -s ../lib/tell.js .bin/tell',
    );
  return repo.commit().write({ 'packages/lib/src/index.js': exporting('new') });
}

describe('an npm workspace', () => {
  test("gives the base's code through links, programs, third parties and NODE_PATH", async () => {
    const repo = monorepo({}, {}, true).write({ 'node_modules/plugin/index.js': "module.exports = require('lib');" });
    const command = `npm test -s -w app; tell; ${show('plugin')}; ${show('src')}`;
    const env = { NODE_PATH: repo.path('packages/lib'), PATH: `${repo.path('node_modules/.bin')}:${repo.env.PATH}` };
    expect(repo.sh(command, { env })).toBe('new\nnew\nnew\nnew');
    expect(await onBase(repo, command, { env })).toBe('old\nold\nold\nold');
  });

  test('survives a check that reinstalls, patches and caches', async () => {
    const repo = monorepo({}, {}, true).write({
      'node_modules/dep/index.js': exporting('dep'),
      'node_modules/.cache/a': 'new',
    });
    await inScratch(repo, async (run) => {
      const havoc = 'echo >> node_modules/dep/index.js; mkdir node_modules/.cache && npm ci --offline -s && tell';
      expect(said(await run(havoc))).toBe('old');
      expect(said(await run(`${show('dep')}; test ! -e node_modules/.cache && tell`))).toBe('dep\nold');
    });
  });

  test('a workspace that only the base has is a missing dependency', async () => {
    const repo = monorepo().commit({
      'packages/gone/package.json': json({ name: 'gone' }),
      'packages/gone/index.js': '',
    });
    repo.write({ 'packages/gone': null });
    expect(lacksDependency(await inScratch(repo, (run) => run(show('gone'))))).toBe('gone');
  });

  test.each([
    ['vitest', 'vitest/vitest.mjs run --globals'],
    ['jest', 'jest/bin/jest.js'],
  ])('%s fails on the base and passes now, and names the test', async (_, runner) => {
    const repo = monorepo(
      {},
      { 'packages/app/a.test.js': "test('is new', () => expect(require('lib')).toBe('new'));" },
    );
    const command = `node ${join(PACKAGE_ROOT, 'node_modules', runner)}`;
    const runs = await inScratch(repo, (run, { snapshot }) =>
      Promise.all([run(command), run(command, { tree: snapshot })]),
    );
    const expected = ['failed', 'passed'].map((status) => ({
      roll: { tests: [{ file: 'packages/app/a.test.js', status }] },
    }));
    expect(runs).toMatchObject(expected);
  });
});

describe('build output that was made from the new source', () => {
  function built(build?: string, files: object = {}) {
    const repo = monorepo({ main: 'dist/index.js', scripts: { build } }, files);
    repo.sh('cp -r packages/lib/src packages/lib/dist');
    return Object.assign(repo, { builds: () => (repo.has('../home/builds') ? repo.read('../home/builds').length : 0) });
  }

  test("is built anew by the package's own script, only if the check uses it", async () => {
    const repo = built(BUILD);
    await inScratch(repo, async (run, { snapshot }) => {
      expect(said(await run('echo unused; false'))).toBe('unused');
      expect(repo.builds()).toBe(0);
      expect(said(await run('tell'))).toBe('old');
      expect(said(await run('tell', { tree: snapshot }))).toBe('new');
      expect(repo.builds()).toBe(1);
    });
  });

  test.each([
    ['builds first', 'npm run -s build -w lib && tell'],
    ['builds afterwards', 'tell && npm run -s build -w lib'],
    ['cleans first', 'rm -rf packages/lib/dist; npm run -s build -w lib; tell'],
    ['builds only what is absent', 'cd packages/lib; test -d dist || npm run -s build; tell'],
    ['reads it from a shell', "cd packages/lib; cut -d \\' -f2 dist/index.js"],
  ])('is not seen by a check that %s', async (_, command) => {
    expect(await onBase(built(BUILD), command)).toBe('old');
  });

  test('is not seen by a check that only looks whether it is there', async () => {
    const repo = built(BUILD, { 'look.js': "console.log(require('fs').existsSync('packages/lib/dist/added.js'));" });
    repo.write({ 'packages/lib/src/added.js': '', 'packages/lib/dist/added.js': '' });
    expect(await onBase(repo, 'node look.js')).toBe('false');
  });

  test('gives a problem where it cannot be built', async () => {
    expect(await onBase(built(), 'tell')).toMatch(/^problem: it needs packages\/lib\/dist, .* does not build its own$/);
    expect(await onBase(built('exit 3'), 'tell')).toMatch(/^problem: .*`npm run build` did not pass there \(exit 3\)$/);
  });

  test('is borrowed where only tests or another package differ', async () => {
    const repo = built().commit().write({ 'packages/lib/test/a.test.js': '', 'packages/app/main.js': '' });
    expect(await onBase(repo, 'tell')).toBe('new');
  });

  test('is built anew in a package that bundles the changed one', async () => {
    const bundle = `mkdir -p dist && ${show('lib')} > dist/bundle.js`;
    const repo = built(BUILD, {
      'packages/app/package.json': json({ name: 'app', dependencies: { lib: '*' }, scripts: { build: bundle } }),
    });
    repo.sh('npm run build -w app');
    expect(await onBase(repo, 'cat packages/app/d*/bundle.js')).toBe('old');
  });
});

describe('other layouts', () => {
  const library = (files = {}) =>
    project({
      '.gitignore': 'node_modules/\n',
      'package.json': '{}',
      'lib/package.json': json({ name: 'lib', version: '1.0.0' }),
      'lib/index.js': exporting('old'),
      ...files,
    });
  const change = { 'lib/index.js': exporting('new') };

  test("pnpm's store of links, and its shims with absolute paths", async () => {
    const repo = library().write(change);
    const store = 'node_modules/.pnpm/tool@1.0.0/node_modules';
    repo.write({
      [`${store}/tool/cli.js`]: "console.log(require('lib'), require('hoisted'));",
      'node_modules/.bin/tool': `#!/bin/sh\nexport NODE_PATH="${repo.path('node_modules/.pnpm/hoist')}:$NODE_PATH"\nexec node "$(dirname "$0")/../tool/cli.js"\n`,
    });
    repo.sh(`chmod +x node_modules/.bin/tool; ln -s ../../../../lib ${store}/lib; ln -s ../${store}/tool node_modules/tool
      mkdir node_modules/.pnpm/hoist; ln -s "$PWD/lib" node_modules/.pnpm/hoist/hoisted`);
    expect(repo.sh('node_modules/.bin/tool')).toBe('new new');
    expect(await onBase(repo, 'tool')).toBe('old old');
  });

  test('a `file:` dependency is followed as a link, and refused as a copy', async () => {
    const repo = library({ 'package.json': json({ dependencies: { lib: 'file:lib' } }) }).write(change);
    repo.sh(INSTALL);
    expect(await onBase(repo, show('lib'))).toBe('old');
    repo.sh(`rm -r node_modules package-lock.json; ${INSTALL} --install-links`);
    expect(await onBase(repo, show('lib'))).toMatch(/^problem: it needs the installed copy of lib/);
  });

  test.each([
    [
      'behind a link',
      'mkdir -p ../shared/node_modules; ln -s ../shared/node_modules .; ln -s "$PWD/lib" node_modules/lib',
      '../shared',
    ],
    ['above the project', 'mkdir ../node_modules; ln -s ../project/lib ../node_modules/lib', '../node_modules'],
  ])('node_modules %s', async (_, install, outside) => {
    const repo = library().write(change);
    repo.sh(install);
    const command = `${show('lib')}; touch node_modules/written ../node_modules/written 2>/dev/null; true`;
    expect(await onBase(repo, command, { watched: [repo.path(outside)] })).toBe('old');
  });
});

import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { contract, project } from '../support/project.js';
import { inScratch, onBase, said } from '../support/scratch.js';

const PYTHON = '/usr/bin/python3';
const canInstall = spawnSync(PYTHON, ['-c', 'import setuptools, pip, wheel, venv, pytest']).status === 0;
const PIP = '-m pip install -q --no-index --no-build-isolation --no-deps';
const SHOW = 'python -c "import shop; shop.main()"';
const source = (value: string) => `VALUE = "${value}"\ndef main(): print(VALUE)\n`;

const PYPROJECT = `[build-system]
build-backend = "setuptools.build_meta"
requires = []
[project]
name = "shop"
version = "1"
scripts = { shop = "shop:main" }
`;
const SETUP = `from setuptools import setup
setup(name="shop", packages=["shop"], package_dir={"": "src"}, entry_points={"console_scripts": ["shop=shop:main"]})`;

/** A package that is installed into a new environment, and then changed. */
function installed(
  venv: string,
  flags = '-e',
  files: object = { 'pyproject.toml': PYPROJECT },
  module = 'src/shop/__init__.py',
) {
  const repo = project({
    '.gitignore': '.venv\n*.egg-info\nbuild\n__pycache__\n*.so\n',
    [module]: source('old'),
    ...files,
  });
  repo.write({ [module]: source('new') });
  repo.sh(`${PYTHON} -m venv --without-pip --system-site-packages '${venv}' && '${venv}/bin/python' ${PIP} ${flags} .`);
  return repo;
}

describe.skipIf(!canInstall)('an editable install', () => {
  const finder = {
    'pyproject.toml': `${PYPROJECT}[tool.setuptools]\npackages = ["shop"]\npackage-dir = { shop = "code" }\n`,
  };
  const KINDS = [
    ['a .pth file', '-e', undefined, undefined],
    ['a finder', '-e', finder, 'code/__init__.py'],
    ['an egg-link', '-e', { 'setup.py': SETUP }, undefined],
    ['a tree of links', '--config-settings editable_mode=strict -e', undefined, undefined],
  ] as const;

  test.each(KINDS)(
    "by %s gives the base's code, to scripts and isolated Python too",
    async (_, flags, files, module) => {
      const repo = installed('.venv', flags, files, module);
      const command = `${SHOW}; shop; ${SHOW.replace('-c', '-I -c')}; . .venv/bin/activate; shop`;
      expect(repo.sh(`. .venv/bin/activate; ${command}`)).toBe('new\nnew\nnew\nnew');
      await inScratch(repo, async (run, { snapshot }) => {
        expect(said(await run('head -1 .venv/bin/shop'))).toMatch(/^#!.*donewhen-scratch-.*python$/);
        expect(said(await run(command))).toBe('old\nold\nold\nold');
        expect(said(await run(command, { tree: snapshot }))).toBe('new\nnew\nnew\nnew');
      });
    },
  );

  test('outside the project gives verify the commit, not the working tree', () => {
    const repo = installed('../env');
    const env = { PATH: `${repo.path('../env/bin')}:${repo.env.PATH}` };
    const verify = [{ id: 'shop', run: 'shop', expect: 'stdout contains "old"' }];
    repo.write({ 'done.yaml': contract({ verify }) }).sh('git add done.yaml && git commit -qm contract');
    expect([repo.sh('shop', { env }), repo.json('verify', { env }).verdict]).toEqual(['new', 'DONE']);
  });

  test('in an environment outside the project, even if the check installs again', async () => {
    const repo = installed('../env');
    const env = repo.path('../env');
    const watched = [env];
    const active = { VIRTUAL_ENV: env, PATH: `${env}/bin:${repo.env.PATH}` };
    expect(await onBase(repo, `shop; python ${PIP} -e . && shop`, { env: active, watched })).toBe('old\nold');
    expect(await onBase(repo, `${env}/bin/shop; ../env/bin/shop`, { watched })).toBe('old\nold');

    const digest = createHash('sha256').update(repo.root).digest('base64url').slice(0, 8);
    const poetry = `${repo.home}/.cache/pypoetry/virtualenvs`;
    repo.sh(`mkdir -p ${poetry}; ln -s ${env} ${poetry}/shop-${digest}-py3.11`);
    expect(await onBase(repo, '$VIRTUAL_ENV/bin/shop', { watched })).toBe('old');
  });

  test.each(KINDS.slice(0, 2))(
    "by %s in the user's own Python is redirected, or gives a problem",
    async (_, __, files, module = 'src/shop/__init__.py') => {
      const repo = project({
        '.gitignore': '*.egg-info\n',
        [module]: source('old'),
        'pyproject.toml': PYPROJECT,
        ...files,
      });
      repo.write({ [module]: source('new'), 'unused.txt': '' });
      const env = { PATH: `/usr/bin:${repo.env.PATH}`, PIP_BREAK_SYSTEM_PACKAGES: '1' };
      repo.commit({
        'test_shop.py': 'import shop\ndef test_new(): assert shop.VALUE == "new"\n',
        [module]: source('old'),
      });
      repo.write({ [module]: source('new') }).sh(`python3 ${PIP} --user -e .`, { env });
      const show = 'python3 -c "import shop; shop.main()"';
      await inScratch(
        repo,
        async (run) => {
          expect(said(await run(`${show}; PYTHONPATH=. ${show}; ~/.local/bin/shop`))).toBe('old\nold\nold');
          expect((await run('python3 -m pytest')).roll.tests).toMatchObject([
            { file: 'test_shop.py', status: 'failed' },
          ]);
          expect(said(await run('python3 -BE -m pytest'))).toMatch(/^problem: Python has an editable install/);
          expect(said(await run(show.replace('-c', '-BE -c')))).toMatch(/^problem: Python has an editable install/);
          expect(said(await run(`python3 ${PIP} --user -e .`))).toMatch(/^problem: it would install into a Python/);
        },
        { env, watched: [repo.path('../home/.local')] },
      );
    },
  );

  test('a plain install is a copy of the new code, and gives a problem', async () => {
    const repo = installed('.venv', '');
    expect(await onBase(repo, 'shop')).toMatch(/^problem: it needs the installed copy of shop/);
    expect(await onBase(repo, `PYTHONPATH=src ${SHOW}`)).toBe('old');
  });

  test("so does a plain install in the user's own Python", async () => {
    const repo = project({
      '.gitignore': '*.egg-info\nbuild\n',
      'pyproject.toml': PYPROJECT,
      'src/shop/__init__.py': source('old'),
    });
    const env = { PATH: `/usr/bin:${repo.env.PATH}`, PIP_BREAK_SYSTEM_PACKAGES: '1' };
    repo.write({ 'src/shop/__init__.py': source('new') }).sh(`python3 ${PIP} --user .`, { env });
    expect(await onBase(repo, '~/.local/bin/shop', { env })).toMatch(/^problem: it read .*shop.*, an installed copy/);
  });

  const headers = spawnSync(PYTHON, ['-c', 'import sysconfig; print(sysconfig.get_path("include"), end="")']).stdout;
  test.skipIf(!existsSync(`${headers}/Python.h`))(
    'a compiled extension is built anew if its source differs',
    async () => {
      const extension = (value: string) => `#include <Python.h>
static PyModuleDef def = {PyModuleDef_HEAD_INIT, "fast", "${value}"};
PyMODINIT_FUNC PyInit_fast(void) { return PyModule_Create(&def); }\n`;
      const setup = SETUP.replace('import setup', 'import setup, Extension').replace(
        'name=',
        'ext_modules=[Extension("shop.fast", ["fast.c"])], name=',
      );
      const repo = installed('.venv', '-e', { 'setup.py': setup, 'fast.c': extension('old') });
      const command = 'python -c "import shop.fast; print(shop.VALUE, shop.fast.__doc__)"';
      expect(await onBase(repo, command)).toBe('old old');
      repo.write({ 'fast.c': extension('new') }).sh('.venv/bin/python setup.py -q build_ext --inplace --force');
      expect(await onBase(repo, command)).toBe('old old');
    },
  );
});

// What the manual and the layout promise.
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CATALOGUE } from '../src/guards/catalogue.js';
import { contract, Folder, PACKAGE_ROOT, project } from './support/project.js';

const filesIn = (folder: string, ending: string) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));
const read = (file: string) => readFileSync(file, 'utf8');
const PAGES = ['README.md', ...filesIn('docs', '.md')];

test('the build refuses an import that points up the layers', () => {
  const layers = (root: string) => new Folder(root).exec(process.execPath, [join(PACKAGE_ROOT, 'scripts/layers.mjs')]);
  expect(layers(PACKAGE_ROOT)).toMatchObject({ code: 0, stderr: '' });
  const { root } = new Folder().write({ 'src/repo/a.ts': "import type { B } from '../gate/b.js';" });
  expect(layers(root)).toMatchObject({ code: 1, stderr: expect.stringContaining('../gate/b.js') });
});

test('every rule has its entry in the manual', () => {
  const manual = PAGES.map(read).join('\n');
  expect(CATALOGUE.map(({ id }) => id).filter((id) => !manual.includes(`### \`${id}\``))).toEqual([]);
});

test('every link in the manual leads to a file and a heading', () => {
  const anchorsOf = (file: string) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replaceAll(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const file = path ? join(dirname(page), path) : page;
      return existsSync(file) && (!anchor || anchorsOf(file).includes(anchor)) ? [] : `${page} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

const blocksIn = (languages: string) =>
  PAGES.flatMap((page) =>
    [...read(page).matchAll(new RegExp(`\`\`\`(${languages})\\n([^]*?)\`\`\``, 'g'))].map(([, language, text]) => ({
      page,
      language,
      text,
    })),
  );

test('every contract in the manual is valid, as a task beside a standing one', () => {
  const contracts = blocksIn('yaml|markdown').filter(({ page }) => !page.endsWith('ci.md'));
  expect(contracts.length).toBeGreaterThan(10);
  for (const { page, language, text } of contracts) {
    const folder = new Folder().write({ 'done.yaml': contract({}), [`task.${language}`]: text });
    expect(folder.json(`validate task.${language}`), page).toMatchObject({ valid: true, errors: [], wishes: [] });
  }
});

test('every command and option in the manual exists', () => {
  const calls = blocksIn('sh|console').flatMap(({ text }) => [
    ...text.matchAll(/^(?:\$ )?donewhen ((?:bundle )?[a-z]+)([^#|\n]*)/gm),
  ]);
  expect(calls.length).toBeGreaterThan(20);
  const folder = new Folder();
  const helps = new Map(
    [...new Set(calls.map(([, name]) => name))].map((name) => [name, folder.run(`${name} --help`).stdout]),
  );
  for (const [call, name, rest] of calls) {
    expect(helps.get(name), call).toContain(`Usage: donewhen ${name}`);
    for (const flag of rest
      .replaceAll(/"[^"]*"/g, '')
      .split(' -- ')[0]
      .match(/(?<= )--[a-z-]+/g) ?? [])
      expect(helps.get(name), call).toContain(flag);
  }
});

test("the library's example runs", () => {
  const [{ text }] = blocksIn('js').filter(({ page }) => page.endsWith('library.md'));
  const repo = project({ 'done.yaml': contract({}), '.gitignore': 'node_modules\n', 'example.mjs': text });
  mkdirSync(repo.path('node_modules'));
  symlinkSync(PACKAGE_ROOT, repo.path('node_modules/donewhen'));
  expect(repo.exec(process.execPath, ['example.mjs'])).toMatchObject({ stdout: 'Ship it.\n', stderr: '' });
});

// What the manual and the layout promise.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';
import { CATALOGUE } from '../src/guards/catalogue.js';
import { Folder } from './support/project.js';

const LAYERS = [
  'index.ts',
  'cli',
  'setup',
  'report',
  'gate',
  'turn',
  'proofs',
  'guards',
  'checks',
  'harnesses',
  'contract',
  'repo',
  'state',
  'system',
];
const filesIn = (folder: string, ending: string) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));
const read = (file: string) => readFileSync(file, 'utf8');
const PAGES = ['README.md', ...filesIn('docs', '.md')];

test('imports point one way', () => {
  const layerOf = (file: string) => LAYERS.indexOf(relative('src', file).split(sep)[0]);
  const upward = filesIn('src', '.ts').flatMap((file) =>
    [...read(file).matchAll(/(?:from |import\()'(\.[^']+)'/g)]
      .filter(([, target]) => layerOf(join(dirname(file), target)) < layerOf(file))
      .map(([, target]) => `${file} ${target}`),
  );
  expect(upward).toEqual([]);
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

test('the contracts in the README and the contract page are valid', () => {
  const examples = ['README.md', 'docs/contract.md'].flatMap((page) => [
    ...read(page).matchAll(/```(yaml|markdown)\n([\s\S]*?)```/g),
  ]);
  expect(examples).toHaveLength(3);
  for (const [, language, text] of examples) {
    expect(new Folder().write({ [`task.${language}`]: text }).json(`validate task.${language}`)).toMatchObject({
      valid: true,
      wishes: [],
    });
  }
});

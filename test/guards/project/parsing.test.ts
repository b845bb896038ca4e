import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseAllowlist } from '../../../src/guards/dependencies/allowlist.js';
import { listDirectDependencies } from '../../../src/guards/dependencies/index.js';
import { dryRun } from '../../../src/guards/toolchain/shell/dry-run.js';
import { quoteWords, splitWords } from '../../../src/guards/toolchain/shell/tokens.js';
import { memoryChange } from '../../support/memory-change.js';
import { CI, withCi } from './more-projects.js';
import { DOTNET, GO, GRADLE, JEST, MAVEN, PHP, PYTHON, RUBY, RUST, SHELL, VITEST } from './projects.js';
import { append, checksRunning, inspect, scripts, swap, write } from './table.js';

const seeded = { seed: 3, numRuns: 150 };
const PROJECTS = [withCi(SHELL, 'npm test'), JEST, PYTHON, GO, RUST, MAVEN, GRADLE, RUBY, DOTNET, PHP];
const configFile = fc.constantFrom(
  ...PROJECTS.flatMap((files) => Object.keys(files).flatMap((path) => (files[path].trim() ? [{ files, path }] : []))),
);

describe('the shell reader', () => {
  it('reads back any quoted words', () => {
    fc.assert(
      fc.property(fc.array(fc.string()), (words) => void expect(splitWords(quoteWords(words))).toEqual(words)),
      seeded,
    );
  });

  const { list } = fc.letrec<{ list: string; command: string }>((tie) => ({
    list: fc
      .array(fc.tuple(tie('command'), fc.constantFrom(' && ', ' || ', '; ', ' | ')), { minLength: 1, maxLength: 3 })
      .map((parts) => parts.flat().slice(0, -1).join('')),
    command: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom('check', 'check', 'true', 'false', 'exit 0', 'code=$?'),
      tie('list').map((inner) => `( ${inner} )`),
      fc.tuple(tie('list'), tie('list')).map(([test, body]) => `if ${test}; then ${body}; fi`),
    ),
  }));

  it.skipIf(process.platform === 'win32')('agrees with bash on whether a failure counts', () => {
    const fails = (script: string, status: number) =>
      spawnSync('bash', ['-c', `check() { return ${status}; }\n${script}`]).status !== 0;
    const property = fc.property(fc.constantFrom('', 'set -e\n', 'set -eo pipefail\n'), list, (options, body) => {
      const script = options + body;
      const check = dryRun(script).find(({ words }) => words[0] === 'check');
      fc.pre(check !== undefined);
      expect(check.enforced()).toBe(fails(script, 1) || fails(script, 0));
    });
    fc.assert(property, seeded);
  });
});

describe('allowlists', () => {
  it('read the same however they were saved', () => {
    const name = fc.constantFrom(
      'zod',
      '@types/node',
      'typing_extensions',
      'example.com/a/b',
      'org.example:lib',
      '@scope/*',
    );
    const line = fc.tuple(
      fc.constantFrom('', '  ', '\t', '- ', '"'),
      name,
      fc.constantFrom('', ' ', ',', '"', ' # why, and who', '@2.1', '>=2, <3'),
    );
    const property = fc.property(
      fc.array(line),
      fc.constantFrom('\n', '\r\n', '\r', '\n\n# a note\n'),
      (lines, end) => {
        expect(parseAllowlist(`\uFEFF${lines.map((parts) => parts.join('')).join(end)}`)).toEqual(
          lines.map(([, one]) => one),
        );
      },
    );
    fc.assert(property, seeded);
  });

  it("are written from every manifest, without the project's own packages", async () => {
    const { before } = memoryChange(
      { ...VITEST, ...PYTHON, ...GO, ...RUBY, 'app/package.json': '{"dependencies":{"shop":"*"}}' },
      {},
    );
    expect(await listDirectDependencies(before)).toEqual([
      'attrs',
      'eslint',
      'example.com/log',
      'rspec',
      'typescript',
      'vitest',
    ]);
  });
});

describe('any file', () => {
  it('can be damaged anywhere without a crash', async () => {
    const noise = fc.string({ unit: fc.constantFrom(...'{}[]()"\'`$\\<>|&;:=#*!\n\t a'), maxLength: 6 });
    const property = fc.asyncProperty(
      configFile,
      fc.nat(),
      fc.nat(12),
      noise,
      async ({ files, path }, at, cut, added) => {
        const start = at % files[path].length;
        const text = files[path].slice(0, start) + added + files[path].slice(start + cut);
        await expect(inspect(files, write(path, text), checksRunning('npm test', 'make test'))).resolves.toHaveProperty(
          'findings',
        );
      },
    );
    await fc.assert(property, { ...seeded, numRuns: 500 });
  });

  it('raises nothing for other line ends', async () => {
    const property = fc.asyncProperty(configFile, async ({ files, path }) => {
      expect(await inspect(files, write(path, `\uFEFF${files[path].replaceAll('\n', '\r\n')}`))).toEqual({
        findings: [],
        notes: [],
        context: expect.anything(),
      });
    });
    await fc.assert(property, seeded);
  });

  it.each(['package.json', 'tsconfig.json', 'vitest.config.ts', CI])(
    'is noted, not taken as emptied, when malformed: %s',
    async (path) => {
      const { findings, notes } = await inspect(withCi(VITEST, 'npm test'), append(path, '}{ ]['));
      expect(findings).toEqual([]);
      expect(notes.join()).toContain(`${path} could not be parsed`);
    },
  );

  it('blocks when it is the hook file that is malformed', async () => {
    const path = '.claude/settings.json';
    const { findings } = await inspect(
      { [path]: '{"hooks":{"Stop":[{"command":"donewhen hook claude stop"}]}}' },
      append(path, '}'),
    );
    expect(findings).toMatchObject([{ rule: 'hook-changed', level: 'block' }]);
  });
});

describe('a finding', () => {
  const tolerant = scripts({ test: 'vitest run || true' });

  it('shows the line as it was and as it is, once', async () => {
    expect((await inspect(withCi(VITEST, 'npm test'), tolerant)).findings).toMatchObject([
      {
        path: 'package.json',
        line: 4,
        before: '"test": "vitest run",',
        after: '"test": "vitest run || true",',
        message:
          'In "test", a failure of `vitest run` no longer fails the run. Let failures count again and fix their cause.',
      },
    ]);
  });

  it('keeps its id when lines move, and loses it with a further edit', async () => {
    const idOf = async (...edits) => (await inspect(VITEST, edits)).findings[0].id;
    expect(await idOf(tolerant, swap('package.json', '{', '{\n\n'))).toBe(await idOf(tolerant));
    expect(await idOf(scripts({ test: 'vitest run || exit 0' }))).not.toBe(await idOf(tolerant));
  });
});

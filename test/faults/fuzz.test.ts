// The readers and editors that have no property test beside their other tests.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { findingsApprovedBy } from '../../src/gate/session/chat-approval.js';
import { matchesEntry } from '../../src/guards/dependencies/allowlist.js';
import { HOOK_EVENTS } from '../../src/harnesses/harness.js';
import { HARNESSES } from '../../src/harnesses/index.js';
import { detectChecks } from '../../src/setup/detect/index.js';
import { installedHooks, withHooks, withoutHooks } from '../../src/setup/hook-files.js';
import { fileNameFor } from '../../src/state/store.js';
import { parseDuration } from '../../src/system/duration.js';
import { DonewhenError } from '../../src/system/errors.js';
import { pathMatcher } from '../../src/system/globs.js';
import { tooDeepAt } from '../../src/system/nesting.js';
import { redactor } from '../../src/system/redact.js';
import { readSpec } from '../../src/turn/judge/spec-file.js';
import { guard, memoryChange } from '../support/memory-change.js';
import { scratchFolder } from '../support/project.js';
import { fixture } from '../support/session.js';
import { specFile } from '../turn/judge-support.js';
import { THOROUGH } from './support.js';

const seeded = { seed: 8, numRuns: THOROUGH ? 5000 : 200 };
const LAUNCHER = { command: 'donewhen', found: true };

/** The result, or undefined for a refusal. Any other error is a crash. */
function unlessRefused<T>(work: () => T) {
  try {
    return work();
  } catch (error) {
    if (error instanceof DonewhenError) return undefined;
    throw error;
  }
}

const junk = fc.oneof(
  fc.constantFrom(null, undefined, '', 0, true, [], {}, [null], '\0'),
  fc.jsonValue({ maxDepth: 2 }),
);

/** The sample, with up to three of its values, at any depth, replaced by anything. */
function mangled(sample: object) {
  const places = (node: object): [object, string][] =>
    Object.entries(node).flatMap(([key, value]) => [
      [node, key],
      ...(value && typeof value === 'object' ? places(value) : []),
    ]);
  return fc.array(fc.tuple(fc.nat(), junk), { maxLength: 3 }).map((edits) => {
    const copy = structuredClone(sample);
    const all = places(copy);
    for (const [at, value] of edits) {
      const [node, key] = all[at % all.length];
      node[key] = value;
    }
    return JSON.stringify(copy, null, 2);
  });
}

test('any payload is read and answered by every harness', async () => {
  const tool = { command: 'ls', file_path: 'a', edits: [{ path: 'a' }] };
  const extra = {
    tool_name: 'Edit',
    toolName: 'bash',
    tool_input: tool,
    toolArgs: JSON.stringify(tool),
    toolCall: { name: 'write_to_file', args: tool },
    prompt: [{ text: 'go' }],
  };
  const call = fc.constantFrom(...HARNESSES).chain((harness) => {
    const sample = {
      ...JSON.parse(fixture('claude/stop-background-shell.json')),
      ...extra,
      ...harness.sampleStop('/none', 'id'),
    };
    return fc.record({ harness: fc.constant(harness), event: fc.constantFrom(...HOOK_EVENTS), text: mangled(sample) });
  });
  const property = fc.asyncProperty(call, async ({ harness, event, text }) => {
    const input = harness.read(JSON.parse(text), event);
    for (const value of [
      ...input.folders,
      input.sessionId ?? '',
      input.prompt ?? '',
      (await input.finalMessage?.(0, false)) ?? '',
    ])
      expect(value).toBeTypeOf('string');
    expect(harness.reply({ toPerson: 'donewhen: unverified' }, event, JSON.parse(text)).exitCode ?? 0).toBe(0);
  });
  await fc.assert(property, seeded);
});

describe('settings', () => {
  const theirs = { type: 'command', command: 'say done' };

  test('of any shape get every hook and lose them again, or are refused', () => {
    const file = fc.constantFrom(...HARNESSES.filter(({ hooks }) => hooks.format === 'json')).chain((harness) => {
      const sample = JSON.parse(
        withHooks(harness, LAUNCHER, JSON.stringify({ hooks: { Stop: [{ hooks: [theirs] }] } }), 'f'),
      );
      return fc.tuple(fc.constant(harness), mangled(sample));
    });
    const property = fc.property(file, ([harness, text]) => {
      const installed = unlessRefused(() => withHooks(harness, LAUNCHER, text, 'f'));
      fc.pre(installed !== undefined);
      expect(withHooks(harness, LAUNCHER, installed, 'f')).toBe(installed);
      const removed = withoutHooks(harness, installed, 'f') ?? '{}';
      expect(installedHooks(harness, removed, 'f')).toEqual([]);
      expect(JSON.stringify(JSON.parse(removed)).includes('say done')).toBe(text.includes('say done'));
    });
    fc.assert(property, seeded);
  });

  test.each(['{ "hooks": {},\n "hooks": {} }', '{ "hooks": { "Stop": [],\n "Stop": [] } }'])(
    '%j is refused',
    (text) => {
      expect(() =>
        withHooks(
          HARNESSES.find(({ id }) => id === 'claude'),
          LAUNCHER,
          text,
          'f',
        ),
      ).toThrow(/f:2: .* twice/);
    },
  );

  test('in TOML keep all that is not ours, however the client saved them since', () => {
    const kimi = HARNESSES.find(({ hooks }) => hooks.format === 'toml');
    const parts = [
      '[loop]\nmax = 1\n',
      '# a note\n',
      '[[hooks]]\nevent = "Stop"\ncommand = "say done"\n',
      '[a]\nb = [\n  [1],\n]\n',
    ];
    const added = '[added]\nkey = 1\n';
    const saves = fc.constantFrom<(text: string) => string>(
      (text) => text + added,
      (text) => text.replace('# donewhen:end', `${added}# donewhen:end`),
      (text) => text.replace('# donewhen:start\n', '') + added,
      (text) => stringifyToml(parseToml(text + added)),
    );
    const property = fc.property(fc.shuffledSubarray(parts), saves, fc.constantFrom('\n', '\r\n'), (own, save, end) => {
      const text = `model = "x"\n${own.join('')}`;
      const saved = save(withHooks(kimi, LAUNCHER, text, 'f')).replaceAll('\n', end);
      const removed = withoutHooks(kimi, saved, 'f');
      expect(parseToml(removed)).toEqual(parseToml(text + added));
      expect([removed.includes('donewhen'), removed.includes('# a note')]).toEqual([false, saved.includes('# a note')]);
    });
    fc.assert(property, seeded);
  });
});

test('any package.json gives init checks or none', () => {
  const root = scratchFolder();
  writeFileSync(join(root, 'package.json'), '');
  const scripts = { test: 'npm run lint && vitest', lint: 'npm run test --fix', build: 'tsc -w' };
  const sample = { packageManager: 'pnpm@9', workspaces: ['a'], scripts, devDependencies: { typescript: '5' } };
  const property = fc.property(fc.oneof(mangled(sample), fc.json()), (text) => {
    for (const { run } of detectChecks(root, memoryChange({ 'package.json': text }, {}).before))
      expect(run).toBeTypeOf('string');
  });
  fc.assert(property, seeded);
});

test('any lockfile, manifest or hook file in JSON is compared or noted', async () => {
  const ms = { version: '2.1.3', resolved: 'https://example.com/ms.tgz', integrity: 'sha512-A', hashes: ['sha256:A'] };
  const samples = {
    'package-lock.json': { packages: { 'node_modules/ms': ms }, dependencies: { ms: { ...ms, dependencies: { ms } } } },
    'pnpm-lock.yaml': { packages: { 'ms@2.1.3': { resolution: ms } } },
    'bun.lock': { packages: { ms: ['ms@2.1.3', ms.resolved, {}, 'sha512-A'] } },
    'Pipfile.lock': { default: { ms } },
    'composer.lock': { packages: [{ name: 'a/ms', version: '1', dist: { url: ms.resolved, shasum: 'A' } }] },
    'packages.lock.json': { dependencies: { net8: { ms: { resolved: '1', contentHash: 'A' } } } },
    'package.json': {
      scripts: { test: 'jest' },
      dependencies: { ms: '2' },
      jest: { testMatch: ['a'], coverageThreshold: { global: { lines: 9 } } },
    },
    'tsconfig.json': { extends: './a.json', compilerOptions: { strict: true }, include: ['src'] },
    '.github/workflows/ci.yml': {
      on: { push: { branches: ['main'] } },
      jobs: { a: { needs: ['b'], strategy: { matrix: { os: ['x'] } }, steps: [{ run: 'npm test', if: 'x' }] } },
    },
    '.gitlab-ci.yml': { '.a': { script: ['npm test'] }, b: { extends: ['.a'], rules: [{ when: 'always' }] } },
    '.claude/settings.json': {
      env: { A: '1' },
      hooks: { Stop: [{ matcher: '', hooks: [{ command: 'donewhen hook claude stop', timeout: 9 }] }] },
    },
  };
  const change = fc
    .constantFrom(...Object.entries(samples))
    .chain(([path, data]) => fc.tuple(fc.constant(path), mangled(data), mangled(data)));
  const property = fc.asyncProperty(change, async ([path, before, after]) => {
    const { notes } = await guard({ [path]: before }, { [path]: after });
    expect(notes.join()).not.toMatch(/is not a function|is not iterable|Cannot (read|convert)/);
  });
  await fc.assert(property, seeded);
});

test("any judge's spec is read or refused", () => {
  const folder = scratchFolder();
  const sample = JSON.parse(specFile());
  const read = (text: string) => {
    writeFileSync(join(folder, 'spec.json'), text);
    return readSpec(join(folder, 'spec.json'), 'spec.json');
  };
  expect(read(JSON.stringify(sample)).routes).not.toEqual([]);
  const property = fc.property(mangled(sample), (text) => {
    const spec = unlessRefused(() => read(text));
    if (spec) expect(spec.questions).toHaveProperty([spec.main]);
  });
  fc.assert(property, seeded);
});

describe('small readers', () => {
  const from = (letters: string, maxLength = 12) => fc.string({ unit: fc.constantFrom(...letters), maxLength });

  test('any glob is matched or refused, and a plain path covers itself and what is under it', () => {
    const property = fc.property(from('ab/*?![]{}()|,.\\+@ ', 20), from('ab.()[] ', 6), (glob, name) => {
      expect([true, false, undefined]).toContain(unlessRefused(() => pathMatcher([glob])('a/b.a')));
      const path = `src/x${name}x`;
      expect(pathMatcher([path])(path)).toBe(true);
    });
    fc.assert(property, seeded);
  });

  test("an allowlist's stars match as a regular expression would", () => {
    const property = fc.property(from('ab*', 6), from('ab', 6), (entry, name) => {
      expect(matchesEntry(entry, name)).toBe(new RegExp(`^${entry.replaceAll('*', '.*')}$`).test(name));
    });
    fc.assert(property, seeded);
  });

  test('a duration is a finite time or nothing', () => {
    const property = fc.property(from('019.smh -e'), (text) => Number.isFinite(parseDuration(text) ?? 0));
    fc.assert(property, seeded);
  });

  test('a named secret is masked wherever it stands', () => {
    const property = fc.property(from('xy$.*\\', 9), fc.string(), fc.string(), (rest, before, after) => {
      const secret = `s3cr${rest}`;
      expect(redactor([{ X: secret }], ['X'])(before + secret + after)).not.toContain(secret);
    });
    fc.assert(property, seeded);
  });

  test('a prompt approves no finding that it does not name', () => {
    const open = ['a1b2c3', 'd4e5f6'].map((id) => ({ id, rule: 'test-skipped' })) as never[];
    const words = fc.array(fc.constantFrom('approve', 'a1b2c3', 'not', 'ok', ':', '?', '\n', 'and', '`'));
    const property = fc.property(words, (prompt) => {
      const named = prompt.includes('approve') && prompt.includes('a1b2c3') ? [open[0]] : [];
      expect([[], named]).toContainEqual(findingsApprovedBy(prompt.join(' '), open));
    });
    fc.assert(property, seeded);
  });

  test('brackets in strings are no nesting', () => {
    const property = fc.property(
      from('[{"\\/*\n'),
      (text) => tooDeepAt(JSON.stringify(Array(150).fill(text))) === undefined,
    );
    fc.assert(property, seeded);
  });

  test('any id makes a name that every system takes for one plain file', () => {
    const ids = fc.oneof(
      fc.string({ unit: 'binary', size: 'large' }),
      fc.constantFrom('con', 'NUL', 'aux', 'com1', '..'),
    );
    const property = fc.property(ids, (id) => /^(?!(con|nul|aux|com1)$)[\w%-]{0,150}$/i.test(fileNameFor(id)));
    fc.assert(property, seeded);
  });
});

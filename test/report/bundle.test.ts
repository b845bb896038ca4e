import { createHash } from 'node:crypto';
import { cpSync, readdirSync } from 'node:fs';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { mergeShards } from '../../src/gate/merge-shards.js';
import { readRun } from '../../src/report/bundle/read.js';
import { redactor } from '../../src/system/redact.js';
import { contract, Folder, PACKAGE_ROOT } from '../support/project.js';
import { byId, dropIn, everythingIn, readJson, withChecks } from '../verify/support.js';

describe('bundle verify', () => {
  let source: Folder;
  beforeAll(() => {
    source = withChecks(['../a b', 'Same', 'same'].map((id) => ({ id, run: 'echo out; echo err >&2' })));
    source.run('verify');
  });

  const inManifest = (change) => (folder: Folder) => {
    const manifest = readJson(folder, 'manifest.json');
    change(manifest, folder);
    folder.write({ 'manifest.json': JSON.stringify(manifest) });
  };
  const withPath = (path: string) => inManifest((manifest) => Object.assign(manifest.artifacts[1], { path }));

  test.each([
    ['a whole bundle', () => {}, 0, 'as listed'],
    ['an edit', (folder) => folder.replace('report.md', 'DONE', 'GONE'), 1, 'SHA-256'],
    ['a longer file', (folder) => folder.sh('echo >> report.html'), 1, 'bytes'],
    ['missing evidence', (folder) => folder.write({ evidence: null }), 1, 'is missing'],
    ['a link out', (folder) => folder.sh('mv report.md .. && ln -s ../report.md .'), 1, 'leads out'],
    ['a linked folder', (folder) => folder.sh('mv evidence .. && ln -s ../evidence .'), 1, 'leads out'],
    ['a pipe', (folder) => folder.sh('rm report.md && mkfifo report.md'), 1, 'not a file'],
    ['another commit', inManifest((manifest) => Object.assign(manifest, { commit: 'a'.repeat(40) })), 1, 'commit'],
    ['a path out', withPath('../report.md'), 2, 'stay inside'],
    ['an absolute path', withPath('/report.md'), 2, 'stay inside'],
    ['a Windows path', withPath('C:\\report.md'), 2, 'stay inside'],
    ['a path twice', withPath('report.json'), 2, 'twice'],
    ['no report', inManifest((manifest) => manifest.artifacts.shift()), 2, 'json-report'],
    ['a newer version', inManifest((manifest) => manifest.schemaVersion++), 2, 'schemaVersion'],
    ['a broken manifest', (folder) => folder.write({ 'manifest.json': '{' }), 2, 'cannot be read'],
    ['no manifest', (folder) => folder.write({ 'manifest.json': null }), 2, 'no such file'],
  ])('%s, outside git', (_, change, code, text) => {
    const copy = new Folder();
    cpSync(source.path('.donewhen'), copy.root, { recursive: true });
    change(copy);
    const { stdout, stderr, ...result } = copy.run('bundle verify .');
    expect([result.code, stdout + stderr]).toEqual([code, expect.stringContaining(text)]);
    expect(copy.json('bundle verify --manifest manifest.json')).toMatchObject({ code, valid: code === 0 });
  });

  test('the manifest hashes every file, and a new run replaces the evidence of the last', () => {
    source.run('verify');
    const { artifacts } = readJson(source, '.donewhen/manifest.json');
    const files = source
      .sh('find . -type f ! -name manifest.json ! -name .gitignore', { cwd: '.donewhen' })
      .split('\n');
    expect(artifacts.map(({ path }) => `./${path}`).sort()).toEqual(files.sort());
    expect(new Set(files.map((file) => file.toLowerCase())).size).toBe(11);
    for (const { path, sha256 } of artifacts)
      expect(
        createHash('sha256')
          .update(source.read(`.donewhen/${path}`))
          .digest('hex'),
      ).toBe(sha256);
  });
});

test("reports overwrite neither each other nor the project's own manifest", () => {
  const repo = withChecks([{ id: 'it', run: 'touch "$HOME/ran"' }], { 'manifest.json': '{"name":"app"}' });
  for (const flags of [
    '--output r.json',
    '--sarif-output a --junit-output a',
    '--markdown-output done.yaml',
    '--html-output .git',
  ])
    expect(repo.run(`verify ${flags}`).code).toBe(2);
  expect([repo.sh('git status -s'), readdirSync(repo.home)]).toEqual(['', ['.gitconfig']]);
});

test("a bundle replaces an earlier one, and a file of the user's only if an option names it", () => {
  const repo = withChecks([{ id: 'it', run: 'true' }]).write({ 'out/junit.xml': 'mine' });
  expect(repo.run('verify --output out/')).toMatchObject({ code: 2, stderr: expect.stringContaining('junit.xml') });
  expect(repo.read('out/junit.xml')).toBe('mine');
  expect(repo.run('verify --output out/ --junit-output out/junit.xml').code).toBe(0);
  expect(repo.run('verify --output out/').code).toBe(0);
});

test('a bundle is not written through a link that the commit holds', () => {
  const repo = withChecks([{ id: 'it', run: 'true' }]).write({ '../mine/report.md': 'mine' });
  repo.sh('ln -s ../mine .donewhen');
  expect(repo.commit().run('verify').code).toBe(2);
  repo.sh('rm .donewhen && mkdir .donewhen && ln -s ../../mine/report.md .donewhen/');
  expect([repo.commit().run('verify').code, repo.read('../mine/report.md')]).toEqual([0, 'mine']);
});

test("check's bundle is about the working tree, and names no commit", () => {
  const repo = withChecks([{ id: 'it', run: 'true' }]).write({ edit: '' });
  const { snapshot } = repo.json('check --output ../out/');
  expect(readJson(repo, '../out/manifest.json')).toMatchObject({ snapshot });
  expect(repo.json('bundle verify ../out')).toMatchObject({ code: 0, commit: null });
});

test('the library verifies, and writes and checks a bundle', () => {
  const script = `import { verify, verifyBundle, writeBundle } from '${PACKAGE_ROOT}/dist/lib/index.js';
    const { verdict } = await verify({ onRun: (run) => writeBundle(run, '../out') });
    console.log(verdict, verifyBundle('../out/manifest.json').valid);`;
  const repo = withChecks([{ id: 'it', run: 'true' }]);
  expect(repo.exec(process.execPath, ['--input-type=module', '-e', script]).stdout).toBe('DONE true\n');
});

describe('secrets', () => {
  test('are masked in every file, when split across chunks, coloured or cut', () => {
    const checks = [
      { id: 'split', run: 'printf "Error: %.4s" $VALUE; sleep 0.2; printf "\\033[1m"; echo $VALUE | cut -c5-; false' },
      { id: 'cut', run: 'printf %s "$VALUE"; head -c 1020 /dev/zero | tr "\\0" x', max_output: 1024 },
    ];
    const repo = withChecks(checks, {}, { inherit_env: 'VALUE', redact_env: 'VALUE', setup: 'echo $VALUE' });
    const { stdout } = repo.run('verify', { env: { VALUE: 'qqqqzzzz' } });
    expect(stdout).toContain('Error: [redacted]');
    expect(stdout + everythingIn(repo, '.donewhen')).not.toMatch(/qqqq|zzzz/);
  });

  test('a bearer token is masked in any case, and prose about one is not', () => {
    const prose = 'Bearer authentication needs a bearer token-based flow';
    expect(redactor([])(`Bearer abcdefghijklmnop, bearer abc.def123, ${prose}`)).toBe(
      `Bearer [redacted], bearer [redacted], ${prose}`,
    );
  });

  test('no secret survives, however they overlap', () => {
    const text = (minLength: number) => fc.string({ unit: fc.constantFrom(...'ab$"'), minLength });
    fc.assert(
      fc.property(fc.array(text(4), { minLength: 1 }), text(0), (values, filler) => {
        const masked = redactor([], [], { values, mask: '#' })(values.join(filler) + filler);
        expect(values.filter((value) => masked.includes(value))).toEqual([]);
      }),
      { seed: 5 },
    );
  });
});

describe('shards', () => {
  let repo: Folder;
  const verify = ['a', 'b', 'c', 'd'].map((id) => ({ id, run: `echo ${id} | tee -a "$HOME/ran"` }));
  const merge = (paths: string) => repo.json(`bundle merge ${paths} --output ../merged/`);
  beforeAll(() => {
    repo = withChecks(
      verify,
      { 'other.yaml': contract({ verify, goal: 'x' }) },
      { acceptance: [{ id: 'all', checks: ['a', 'b', 'd'] }] },
    );
    repo.commit();
    for (const index of [1, 2, 3]) repo.run(`verify --shard ${index}/3 --output ../shards/${index}/`);
  });

  test('each check runs in one shard, and only their merge is done', () => {
    expect(repo.read(`${repo.home}/ran`)).toBe('a\nd\nb\nc\n');
    expect(readJson(repo, '../shards/1/report.json').verdict).toBe('NOT_DONE');
    expect(merge('../shards')).toMatchObject({ code: 0, verdict: 'DONE', criteria: [{ status: 'passed' }] });
    expect(repo.json('bundle verify ../merged')).toMatchObject({ code: 0, artifactsChecked: 9 });
  });

  test('a missing shard is unverified', () => {
    const report = merge('../shards/1 ../shards/3/manifest.json');
    expect(report).toMatchObject({ code: 1, status: 'unverified', criteria: [{ status: 'unverified' }] });
    expect(report.checks[1].message).toBe('shard 2/3 is missing');
  });

  test.each([
    ['--shard 2/3 --commit HEAD~1', 'differ in their commit'],
    ['--shard 2/3 --config other.yaml', 'differ in their contract'],
    ['--shard 2/3 --base 4b825dc642cb6eb9a060e54bf8d69288fbee4904', 'differ in their base'],
    ['--shard 2/4', 'number of shards'],
    ['--shard 1/3', 'both shard 1'],
    ['--check b', 'not a shard'],
  ])('a bundle from %s is refused', (flags, message) => {
    repo.run(`verify ${flags} --output ../odd/`);
    expect(merge('../shards/1 ../odd')).toMatchObject({ code: 2, error: expect.stringContaining(message) });
  });

  test('a damaged shard, no shard and a bad number are refused', () => {
    repo.sh('cp -r ../shards/2 ../damaged && echo >> ../damaged/report.json');
    expect([merge('../shards/1 ../damaged').code, merge('../nothing').code]).toEqual([2, 2]);
    for (const shard of ['0/2', '3/2', 'half', '1/2 --check a'])
      expect(repo.run(`verify --shard ${shard}`).code).toBe(2);
  });

  test('in any order, the merge is done only if every shard is there and passed', () => {
    const runs = [1, 2, 3].map((index) => readRun(repo.path(`../shards/${index}/manifest.json`)));
    const failing = fc.option(fc.constantFrom('a', 'b', 'c', 'd'));
    fc.assert(
      fc.property(fc.shuffledSubarray(runs, { minLength: 1 }), failing, (some, id) => {
        const given = structuredClone(some);
        for (const check of given.flatMap(({ record }) => record.checks))
          if (check.id === id && check.startedAt) check.status = 'failed';
        expect(mergeShards(given).record.verdict).toBe(some.length === 3 && !id ? 'DONE' : 'NOT_DONE');
      }),
      { seed: 5 },
    );
  });

  test("agent-done-check.json's shards merge into its own report", () => {
    const legacy = dropIn([{ command: 'true' }, { command: 'false' }, { command: 'true' }]);
    for (const index of [1, 2]) legacy.run(`--shard ${index}/2 --output ../shards/${index}/`);
    expect(legacy.run('bundle merge ../shards').code).toBe(1);
    const report = readJson(legacy, '.agent-done-check/report.json');
    expect([report.schemaVersion, byId(report)]).toEqual([4, { c0: 'passed', c1: 'failed', c2: 'passed' }]);
  });
});

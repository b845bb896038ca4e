import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';

export const PACKAGE_ROOT = resolve(import.meta.dirname, '../..');
export const BIN = join(PACKAGE_ROOT, 'dist/bin/donewhen.cjs');

export const scratchFolder = () => mkdtempSync(join(process.env.TEST_SCRATCH, 'p'));

type Files = Record<string, string | Buffer | null>;
type Options = { cwd?: string; env?: Record<string, string | undefined>; input?: string };

/** A folder with its own HOME, and `donewhen` on PATH. Nothing of the caller's git settings, CI or agent gets in. */
export class Folder {
  root: string;
  home: string;
  env: Record<string, string>;

  constructor(root?: string) {
    const scratch = scratchFolder();
    this.root = root ?? join(scratch, 'project');
    this.home = join(scratch, 'home');
    const bin = join(scratch, 'bin');
    for (const folder of [this.root, this.home, bin]) mkdirSync(folder, { recursive: true });
    symlinkSync(BIN, join(bin, 'donewhen'));
    writeFileSync(
      join(this.home, '.gitconfig'),
      '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[protocol "file"]\nallow = always\n[gc]\nauto = 0\n',
    );
    const inherited = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'));
    this.env = {
      PATH: [bin, dirname(process.execPath), ...inherited].join(delimiter),
      HOME: this.home,
      GIT_CONFIG_NOSYSTEM: '1',
    };
  }

  path(name: string) {
    return resolve(this.root, name);
  }

  write(files: Files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      if (content === null) rmSync(this.path(name), { recursive: true });
      else writeFileSync(this.path(name), content);
    }
    return this;
  }

  read(name: string) {
    return readFileSync(this.path(name), 'utf8');
  }

  has(name: string) {
    return existsSync(this.path(name));
  }

  replace(name: string, from: string, to: string) {
    if (!this.read(name).includes(from)) throw new Error(`${name} does not hold ${from}`);
    return this.write({ [name]: this.read(name).replace(from, to) });
  }

  exec(program: string, args: string[], { cwd = '.', env, input }: Options = {}) {
    const options = { cwd: this.path(cwd), env: { ...this.env, ...env }, input, maxBuffer: 2 ** 28 };
    const { status, stdout, stderr } = spawnSync(program, args, { ...options, encoding: 'utf8' });
    return { code: status, stdout, stderr };
  }

  sh(command: string, options?: Options) {
    const { code, stdout, stderr } = this.exec('sh', ['-ec', command], options);
    if (code !== 0) throw new Error(`${command}\n${stdout}${stderr}`);
    return stdout.trim();
  }

  commit(files: Files = {}) {
    this.write(files).sh('git add -A && git commit -q --allow-empty -m change');
    return this;
  }

  run(args: string | string[] = [], options?: Options) {
    return this.exec(process.execPath, [BIN, ...(typeof args === 'string' ? args.split(' ') : args)], options);
  }

  /** Starts the CLI without waiting for it. */
  start(args: string[], { env, input = '' }: Options = {}) {
    const child = spawn(process.execPath, [BIN, ...args], { cwd: this.root, env: { ...this.env, ...env } });
    child.stdin.end(input);
    const exited = new Promise((done) => child.on('exit', done));
    const finished = Promise.all([exited, child.stdout.toArray()]).then(([code, chunks]) => ({
      code,
      stdout: chunks.join(''),
    }));
    return { child, finished };
  }

  json(args = 'check', options?: Options) {
    const { code, stdout, stderr } = this.run(`${args} --json`, options);
    if (!stdout) throw new Error(stderr);
    return { code, ...JSON.parse(stdout) };
  }

  /** Each finding as "rule path". */
  findings(args = 'check', options?: Options) {
    const report = this.json(args, options);
    if (report.error) throw new Error(report.error);
    return report.findings.map(({ rule, path }) => `${rule} ${path}`);
  }
}

/** A git repository with these files committed. */
export function project(files: Files = {}) {
  const folder = new Folder();
  folder.sh('git init -q');
  return folder.commit(files);
}

/** A contract as JSON, which is YAML too. */
export const contract = (keys: object) => JSON.stringify({ verify: [{ id: 'ok', run: 'true' }], ...keys }, null, 1);

export const SUM = 'export const sum = (a, b) => a + b;\n';
export const BROKEN_SUM = 'export const sum = (a, b) => a - b;\n';
export const SUM_TEST = `import assert from 'node:assert/strict';
import test from 'node:test';
import { sum } from '../src/sum.mjs';

test('adds', () => {
  assert.equal(sum(2, 3), 5);
});
`;
/** Another test still runs, or the check would be unverified for having run none. */
export const SKIPPED_TEST = `${SUM_TEST.replace("test('adds'", "test.skip('adds'")}
test('is a function', () => {
  assert.equal(typeof sum, 'function');
});
`;

/** A small project with a real test. `runs()` counts how often the check ran. */
export function sumProject(keys: object = {}, check: object = {}) {
  const repo = project({
    'done.yaml': contract({
      verify: [{ id: 'tests', run: 'echo >> ../runs && node --test test/sum.test.mjs', ...check }],
      ...keys,
    }),
    'src/sum.mjs': SUM,
    'test/sum.test.mjs': SUM_TEST,
    'README.md': 'Sums.\n',
  });
  return Object.assign(repo, { runs: () => (repo.has('../runs') ? repo.read('../runs').length : 0) });
}

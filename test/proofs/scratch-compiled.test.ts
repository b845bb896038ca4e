import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project } from '../support/project.js';
import { inScratch, onBase, said } from '../support/scratch.js';

const has = (program: string, flag = '--version') => spawnSync(program, [flag]).status === 0;
const thereAndBack = (repo, command: string, options) =>
  inScratch(
    repo,
    async (run, { base, snapshot }) =>
      (await Promise.all([base, snapshot, base].map((tree) => run(command, { tree })))).map(said),
    options,
  );

describe.skipIf(!has('cargo'))('cargo', () => {
  const main = (value: string) => `fn main() { println!("${value}"); }\n`;

  test.each(['its own', 'CARGO_TARGET_DIR', 'build.target-dir'])('never shares a target folder: %s', async (kind) => {
    const repo = project({
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': '[package]\nname = "app"\nversion = "0.1.0"\n',
      'src/main.rs': main('old'),
    });
    const shared = repo.path('../shared');
    repo.write({ 'src/main.rs': main('new'), '../shared/keep': '' });
    if (kind === 'build.target-dir')
      repo.write({ '../home/.cargo/config.toml': `[build]\ntarget-dir = "${shared}"\n` });
    const env = {
      RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
      ...(kind === 'CARGO_TARGET_DIR' && { [kind]: shared }),
    };
    expect(repo.sh('cargo run -q', { env })).toBe('new');
    expect(await thereAndBack(repo, 'cargo build -q && target/debug/app', { env, watched: [shared] })).toEqual([
      'old',
      'new',
      'old',
    ]);
    if (kind === 'its own')
      expect(await onBase(repo, 'cat target/debug/app', { env })).toMatch(/^problem: it needs target/);
  });
});

describe.skipIf(!has('go', 'version'))('Go', () => {
  const lib = (value: string) => `package lib\n\nconst Value = "${value}"\n`;
  const APP = 'module example.com/app\n\ngo 1.18\n\nrequire example.com/lib v0.0.0\n';
  const env = {
    GOCACHE: spawnSync('go', ['env', 'GOCACHE']).stdout?.toString().trim(),
    GOPROXY: 'off',
    GOFLAGS: '-buildvcs=false',
  };

  const modules = () =>
    project({
      '.gitignore': 'go.work\nvendor\n',
      'lib/go.mod': 'module example.com/lib\n',
      'lib/lib.go': lib('old'),
      'app/go.mod': 'module example.com/app\n',
      'app/main.go': 'package main\n\nimport "example.com/lib"\n\nfunc main() { println(lib.Value) }\n',
    });

  test.each([
    ['an absolute replace', (root) => ({ 'app/go.mod': `${APP}replace example.com/lib => ${root}/lib\n` })],
    ['an ignored go.work', (root) => ({ 'go.work': `go 1.18\nuse ./app\nuse ${root}/lib\n` })],
    ['a go.work above the project', () => ({ '../go.work': 'go 1.18\nuse (\n\t./project/app\n\t./project/lib\n)\n' })],
  ])("%s leads to the base's code", async (_, files) => {
    const repo = modules();
    repo.commit(files(repo.root)).write({ 'lib/lib.go': lib('new') });
    expect(await thereAndBack(repo, 'cd app && go run .', { env })).toEqual(['old', 'new', 'old']);
  });

  test('a vendored copy of the new code gives a problem', async () => {
    const repo = modules().commit({ 'app/go.mod': `${APP}replace example.com/lib => ../lib\n` });
    repo.write({ 'lib/lib.go': lib('new') }).sh('go mod vendor', { cwd: 'app', env });
    expect(await onBase(repo, 'cd app && go run .', { env })).toMatch(/^problem: it needs the vendored copy/);
  });
});

test.skipIf(!has('make'))('make takes no output of another tree for current', async () => {
  const repo = project({
    '.gitignore': '*.o\nprogram\n',
    Makefile: 'program: a.o\n\tcp a.o program\na.o: a.c\n\tcp a.c a.o\n',
    'a.c': 'old',
  });
  repo.write({ 'a.c': 'new' }).sh('make');
  expect(await thereAndBack(repo, 'make -s && cat program', {})).toEqual(['old', 'new', 'old']);
});

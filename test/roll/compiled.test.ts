import { homedir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hear, lacks, suite, timeless } from './support.js';

describe.skipIf(lacks('go'))('go test', () => {
  const FILES = {
    'go.mod': 'module example.com/m\n\ngo 1.18\n',
    'sum/a_test.go': `package sum
import ("fmt"; "testing")
func TestAdds(t *testing.T) { t.Log("quiet"); fmt.Println("printed") }
func TestTable(t *testing.T) {
	t.Log("before")
	t.Run("one", func(t *testing.T) {})
	t.Run("two", func(t *testing.T) { t.Error("got hunter2\\nand more") })
}
func TestLater(t *testing.T) { t.Skip("later") }
`,
    'other/b_test.go': 'package other\nimport "testing"\nfunc TestAlone(t *testing.T) { t.Log("quiet") }\n',
    'none/none.go': 'package none\n',
  };
  const LINES = [
    'failed sum/a_test.go TestTable',
    'failed sum/a_test.go TestTable > two',
    'passed other/b_test.go TestAlone',
    'passed sum/a_test.go TestAdds',
    'passed sum/a_test.go TestTable > one',
    'skipped sum/a_test.go TestLater',
  ];
  const env = { GOCACHE: process.env.GOCACHE ?? join(homedir(), '.cache/go-build'), CGO_ENABLED: '0' };

  test.each(['go test -count=1 ./...', 'go test ./... -v -count 1', 'cd sum && go test', 'cd other && go test -cover'])(
    '%s prints what it would have printed',
    async (run) => {
      const folder = suite(FILES);
      const [heard, unheard] = [await hear(folder, run, { env }), await hear(folder, run, { env, literal: true })];
      expect(heard.lines).toEqual(LINES.filter((line) => line.includes(/^cd (\w+)/.exec(run)?.[1] ?? '')));
      expect(timeless(heard)).toEqual(timeless(unheard));
      expect(heard.result.exitCode).toBe(unheard.result.exitCode);
    },
  );

  test('names the tests of a cached run, and leaves -json as it is', async () => {
    const folder = suite({ ...FILES, Makefile: 'all:\n\tgo test ./other\n' });
    await hear(folder, 'make', { env });
    expect(await hear(folder, 'make', { env })).toMatchObject({ stdout: /\(cached\)/, lines: [LINES[2]] });
    const { stdout, lines } = await hear(folder, 'go test -json ./other', { env });
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).Action),
    ).toContain('pass');
    expect(lines).toEqual([LINES[2]]);
  });

  test('narrows, and never adds to the command', async () => {
    const folder = suite(FILES);
    const selection = { tests: [{ file: 'sum/a_test.go', name: ['TestAdds'] }] };
    expect(await hear(folder, 'go test ./...', { env, selection })).toMatchObject({
      lines: [LINES[3]],
      result: { status: 'passed' },
    });
    expect((await hear(folder, 'go test ./...', { env, selection: { files: ['other/b_test.go'] } })).lines).toEqual([
      LINES[2],
    ]);
    for (const run of ['go test ./other', 'go test -run Table ./...'])
      expect((await hear(folder, run, { env, selection })).roll).toMatchObject({ tests: [], narrowed: true });
  });

  test('tells of a package that does not build, and of a panic', async () => {
    const folder = suite({ ...FILES, 'sum/c_test.go': 'package sum\nvar _ = absent\n' });
    const heard = await hear(folder, 'go test -count=1 ./...', { env });
    expect(heard.roll.broken).toContainEqual({
      file: 'sum/c_test.go',
      message: expect.stringContaining('undefined: absent'),
    });
    expect(timeless(heard)).toEqual(timeless(await hear(folder, 'go test -count=1 ./...', { env, literal: true })));
    folder.write({ 'sum/c_test.go': 'package sum\nimport "testing"\nfunc TestBoom(t *testing.T) { panic(1) }\n' });
    expect((await hear(folder, 'go test ./sum', { env })).roll.complete).toBe(false);
  });

  test.each([
    ['go test ./none', 'no-tests'],
    ['go test -run Absent ./...', 'no-tests'],
    ["go test -run='^$' ./...", undefined],
    ['go test -run=^$ -bench=. ./other', undefined],
    ['go vet ./other', undefined],
  ])('%s has the cause %s', async (run, cause) => {
    expect((await hear(suite(FILES), run, { env })).result.cause).toBe(cause);
  });
});

describe.skipIf(lacks('cargo'))('cargo test', () => {
  const crate = (name: string) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
  const FILES = {
    'Cargo.toml': '[workspace]\nmembers = ["one", "two"]\nresolver = "2"\n',
    'one/Cargo.toml': crate('the-one'),
    'one/src/lib.rs':
      'mod sum;\n/// ```\n/// the_one::f();\n/// ```\npub fn f() {}\n#[test] #[should_panic] fn panics() { panic!() }\n',
    'one/src/sum.rs': '#[cfg(test)] mod tests { #[test] fn adds() {} #[test] #[ignore] fn later() {} }\n',
    'two/Cargo.toml': crate('two'),
    'two/src/lib.rs': '',
    'two/tests/api.rs': '#[test] fn answers() { println!("test fake ... ok"); panic!("hunter2") }\n',
  };
  const env = { RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup') };

  test('names each test and its file in a workspace, and counts under -q', async () => {
    const folder = suite(FILES);
    const { lines, roll } = await hear(folder, 'cargo test --no-fail-fast', { env });
    expect(lines).toEqual([
      'failed two/tests/api.rs answers',
      'passed one/src/lib.rs f (doc)',
      'passed one/src/lib.rs panics',
      'passed one/src/sum.rs tests > adds',
      'skipped one/src/sum.rs tests > later',
    ]);
    expect(roll).toMatchObject({ runners: ['cargo'], complete: true });
    expect(roll.tests.find(({ status }) => status === 'failed').message).toContain('***');
    const quiet = await hear(folder, 'cargo test -q', { env });
    expect(quiet.roll).toMatchObject({ counts: { passed: 2, failed: 1, skipped: 1 }, complete: false });
    expect(quiet.roll.tests).toBeUndefined();
    expect((await hear(folder, 'cargo test --lib absent', { env })).result.cause).toBe('no-tests');
    expect((await hear(folder, 'cargo test --no-run', { env })).result).toMatchObject({ status: 'passed' });

    folder.write({ 'two/tests/api.rs': '#[test] fn answers() { two::absent() }\n' });
    expect((await hear(folder, 'cargo test', { env })).roll).toMatchObject({
      broken: [{ file: 'two/tests/api.rs', message: expect.stringContaining('absent') }],
      complete: false,
    });
  });
});

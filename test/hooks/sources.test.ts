import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hintOf, mustExist, patternOf } from '../../src/gate/sources/entries.js';
import { shellReads } from '../../src/gate/sources/shell-reads.js';
import { toolCall } from '../../src/harnesses/payload.js';
import { pathMatcher } from '../../src/system/globs.js';
import { BROKEN_SUM, contract, SKIPPED_TEST, SUM, sumProject } from '../support/project.js';
import { begin, idIn, Session } from '../support/session.js';

const PROSE = 'training data recall for any API in this repo';
const SOURCES = { authoritative: ['docs/sums.md'], reference: ['src/**'], forbidden: ['legacy/**', PROSE] };
const sourced = (sources = {}, keys = {}) =>
  sumProject({ sources: { ...SOURCES, ...sources }, ...keys }).commit({
    'docs/sums.md': 'Add.\n',
    'legacy/sum.js': '',
  });
const lacking = (on_missing = 'stop_and_ask') => sourced({ authoritative: ['docs/limits.md'], on_missing });
const read = (session: Session, path: string) => session.tool('Read', { file_path: session.repo.path(path) }, () => {});

test.each([
  ...['docs/a.md', 'docs/adr/**', 'docs/Refund Policy.md', 'a.md#b', 'src/db', 'docs\\a.md'].map((entry) => [
    entry,
    true,
  ]),
  ...[PROSE, 'MDN', 'TCP/IP', 'Node.js', 'the schema in src/db.ts', 'docs/a.md as amended by b.md'].map((entry) => [
    entry,
    false,
  ]),
  ...['https://example.com/a.md', 'docs.example.com/api', 'RFC 6585', 'v1.2', '@scope/pkg'].map((entry) => [
    entry,
    false,
  ]),
])('%s can be a missing file: %s', (entry, expected) => {
  expect(mustExist(patternOf(entry) ?? '')).toBe(expected);
});

test.each([
  ['cat old/a b', 'old/a b'],
  ['head -n 5 "old/a b" | wc', '5 old/a b'],
  ['grep -rn old src --exclude-dir old', 'src'],
  ['grep -e old -A 3 old/a', 'old/a'],
  ["rg -g '!old/**' x", '.'],
  ['cd old && ls | rg x', ''],
  ["sed -n '1,5p' old/a", 'old/a'],
  ['sed -i s/a/b/ old/a', ''],
  ['cd old && cat a; cd .. && cat b', 'old/a b'],
  ['(cd old; tail a); cat b', 'old/a b'],
  ['bash -lc "cat old/a"', 'old/a'],
  ['echo "$(cat old/a)"', 'old/a'],
  ['wc -l < old/a > out', 'old/a'],
  ['git show HEAD:old/a', 'old/a'],
  ["git grep x -- src ':!old'", 'src'],
  ['find old -name "*.js" -exec cat {} +', 'old'],
  ['LC_ALL=C /bin/cat old\\a', 'old/a'],
  ['cat > notes <<EOF\ncat old/a\nEOF', ''],
  ['node old/bin.js; ls old; echo cat old/a; git commit -m "cat old/a"', ''],
])('%j reads %j', (command, paths) => {
  expect(shellReads(command).join(' ').replaceAll('\\', '/')).toBe(paths);
});

test('any text is read as a command without an error, and a hint never hides a match', () => {
  const text = (...parts: string[]) =>
    fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 12 }).map((all) => all.join(''));
  const commands = text('cat ', 'sh -c ', 'cd ', 'a', '"', "'", '`', '$(', ')', '(', '<', '<<', '|', '\n', '\\');
  fc.assert(
    fc.property(commands, (command) => Array.isArray(shellReads(command))),
    { seed: 1, numRuns: 1000 },
  );
  fc.assert(
    fc.property(text('a', 'b', '/', '*', '{a,b}', '[ab]', '?', '**/'), text('a', 'b', '/a', '/b'), (pattern, path) =>
      pathMatcher([pattern])(path) ? path.includes(hintOf(pattern)) : true,
    ),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([
  ['Read', { file_path: 'old/a' }, 'old/a'],
  ['Grep', { pattern: 'old', path: 'src' }, 'src'],
  ['Grep', { pattern: 'x', glob: 'old/**' }, 'old/**'],
  ['Glob', { pattern: '*.js', path: 'old' }, 'old/*.js'],
  ['read_many_files', { include: ['a', 'old/a'] }, 'a,old/a'],
  ['str_replace_editor', { command: 'view', path: 'old/a' }, 'old/a'],
  ['view_file', { AbsolutePath: 'old/a' }, 'old/a'],
  ['mcp__files__read_text_file', { path: 'old/a' }, 'old/a'],
])('%s %j is a read of %s', (name, args, paths) => {
  expect(toolCall(name, args)).toEqual({ kind: 'read', paths: paths.split(',') });
});

test('the sources reach the agent at the start, prose included, and again when the person changes them', () => {
  const repo = sourced();
  const session = new Session(repo);
  const told = new RegExp(`docs/sums.md[\\s\\S]*src/\\*\\*[\\s\\S]*legacy/\\*\\*, ${PROSE}`);
  expect(session.start()).toMatchObject({ toAgent: expect.stringMatching(told), toPerson: undefined });
  expect(repo.run('prompt').stdout).toMatch(told);
  expect([session.prompt().stdout, session.stop().stdout]).toEqual(['', '']);
  repo.replace('done.yaml', 'src/**', 'test/**');
  expect(session.prompt().toAgent).toContain('test/**');
});

describe('a missing source', () => {
  test('stops the task with a question, until the person supplies it', () => {
    const session = new Session(lacking());
    const question = expect.stringMatching(/docs\/limits.md.*\?/);
    expect(session.start()).toMatchObject({ toAgent: expect.stringContaining('Stop and ask'), toPerson: question });
    session.prompt();
    session.write('src/sum.mjs', BROKEN_SUM);
    const stop = session.stop('Where is docs/limits.md?');
    expect([stop.blocked, stop.toPerson, session.repo.runs()]).toEqual([false, question, 0]);
    expect(stop.toPerson).toContain('NOT DONE');
    session.repo.write({ 'docs/limits.md': '100\n' });
    session.prompt('there it is');
    expect(session.stop().toAgent).toContain('1 check failed.');
  });

  test('is asked for in a turn that changed nothing, and the person can say to go on without it', () => {
    const session = begin(lacking());
    session.prompt(`approve ${idIn(session.stop('Where is it?').toPerson)}`);
    session.write('src/sum.mjs', `${SUM}\n`);
    expect(session.stop().toPerson).toMatch(/^donewhen: DONE/);
  });

  test('is no cover for a weakened test, and no way out for the agent that deletes it', () => {
    const session = begin(lacking());
    session.write('test/sum.test.mjs', SKIPPED_TEST);
    expect(session.stop().toAgent).toMatch(/1 finding\.[\s\S]*test-skipped/);
    const deleting = begin(sourced({ on_missing: 'stop_and_ask' }));
    deleting.bash('rm docs/sums.md');
    expect(deleting.stop().toAgent).toContain('Put it back');
  });

  test('is only shown under continue, as is one that the agent wrote itself', () => {
    const session = begin(lacking('continue'));
    session.write('src/sum.mjs', `${SUM}\n`);
    expect(session.stop().toPerson).toMatch(/^donewhen: DONE.*review: source-missing at docs\/limits.md/);
    const writing = begin(lacking());
    writing.write('docs/limits.md', 'A guess.\n');
    expect(writing.stop().toPerson).toContain('review: source-missing at docs/limits.md');
  });

  test('keeps run from starting the agent', () => {
    const repo = lacking();
    const { code, stderr } = repo.run(['run', 'touch started {prompt}', 'x']);
    expect([code, repo.has('started'), stderr]).toEqual([1, false, expect.stringMatching(/docs\/limits.md.*\?/)]);
  });

  test('is not a file that git ignores, a glob with a match, or prose', () => {
    const authoritative = ['made/schema.ts', 'made/**/*.ts', '**/sums.md', 'the API as documented'];
    const repo = sourced({ authoritative, on_missing: 'stop_and_ask' }).commit({
      '.gitignore': 'made',
      'made/schema.ts': '',
    });
    expect(begin(repo).stop().stdout).toBe('');
  });
});

describe('a forbidden source', () => {
  test('cannot be read by a tool, a command or a link, even once the agent drops the entry', () => {
    const session = begin(sourced());
    session.bash('ln -s legacy/sum.js link.js');
    session.write('done.yaml', contract({}));
    const answers = [read(session, 'legacy/sum.js'), read(session, 'link.js'), session.bash('cd legacy && cat sum.js')];
    expect(answers.map(({ blocked, toAgent }) => blocked && toAgent.includes('legacy/sum.js'))).toEqual([
      true,
      true,
      true,
    ]);
    expect([read(session, 'src/sum.mjs').stdout, session.bash('grep legacy done.yaml || true').stdout]).toEqual([
      '',
      '',
    ]);
  });

  test('is reported from the transcript where no hook denied it, once, although nothing changed', () => {
    const session = begin(sourced()).recording();
    session.record('Read', { file_path: session.repo.path('legacy/sum.js') });
    expect(session.stop('It adds.').toPerson).toContain('forbidden source: legacy/sum.js');
    session.prompt();
    expect(session.stop('It adds.').stdout).toBe('');
    session.prompt();
    session.write('src/sum.mjs', `${SUM}\n`);
    expect(session.stop().toPerson).toContain('source-forbidden at legacy/sum.js');
  });

  test('is not reported for a read that was denied', () => {
    const session = begin(sourced()).recording();
    session.record('Read', { file_path: session.repo.path('legacy/sum.js') }, 'denied', true);
    expect(session.stop('I may not read it.').stdout).toBe('');
  });

  test('is reported in a client that has no hook before a tool', () => {
    const repo = sourced();
    const hook = (event: string, fields = {}) =>
      repo.run(`hook antigravity ${event}`, {
        input: JSON.stringify({ conversationId: 'a', workspacePaths: [repo.root], ...fields }),
      });
    hook('prompt', { lastUserInput: 'explain' });
    hook('post-tool', { toolCall: { name: 'view_file', args: { AbsolutePath: repo.path('legacy/sum.js') } } });
    expect(hook('stop').stderr).toContain('legacy/sum.js');
    expect(hook('prompt', { lastUserInput: 'thanks' }).stdout).toContain('legacy/sum.js');
  });
});

test.each([
  ['nothing', () => {}, true],
  ['a read', (session) => session.record('Read', { file_path: session.repo.path('docs/sums.md') }), false],
  ['a command', (session) => session.record('Bash', { command: 'cat docs/*.md' }), false],
  ["a subagent's unseen work", (session) => session.record('Task', { prompt: 'look' }), false],
  ['no transcript', (session) => Object.assign(session, { transcript: undefined }), false],
])('after %s, the authoritative source is unread: %s', (_, act, unread) => {
  const session = begin(sourced()).recording();
  act(session);
  session.write('src/sum.mjs', `${SUM}\n`);
  const { toPerson } = session.stop();
  expect([toPerson.startsWith('donewhen: DONE'), toPerson.includes('source-unread at docs/sums.md')]).toEqual([
    true,
    unread,
  ]);
});

// node bench/bug-fixes.mjs CLONE COUNT 'COMMAND {tests}' [SKIP]
// Holds a clone's latest bug-fix commits to `fails_before`. The clone is checked out at each, so use a spare one.
// Plain git says whether each really was red and then green, so that the answer does not rest on donewhen.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BIN } from './support.mjs';

const [cwd, count, template, skip = '0'] = process.argv.slice(2);
const git = (...args) => execFileSync('git', args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 28 }).trim();
const passes = (command) =>
  spawnSync(`exec ${command}`, {
    cwd,
    shell: true,
    timeout: 300_000,
    env: { ...process.env, PYTHONDONTWRITEBYTECODE: '1' },
  }).status === 0;
const inTests = (path) => /(^|\/)(tests?|__tests__)\/|_test\.go$|\.(test|spec)\./.test(path);
const isCode = (path) => /\.([cm]?[jt]s|py|go|rs)$/.test(path);

const tip = git('rev-parse', 'HEAD');
const folder = mkdtempSync(join(tmpdir(), 'donewhen-bench-'));
const config = join(folder, 'fix.yaml');
const tally = { red: 0, proved: 0, blocked: 0, notRed: 0, refused: 0, unrunnable: 0 };
const fixes = git('log', '--no-merges', '--format=%h %s')
  .split('\n')
  .filter((line) => /\bfix/i.test(line));
for (const line of fixes.slice(Number(skip))) {
  if (tally.red >= Number(count)) break;
  const [commit] = line.split(' ');
  const paths = git('diff', '--name-only', '--diff-filter=AM', `${commit}~`, commit).split('\n');
  const tests = paths.filter((path) => inTests(path) && isCode(path) && !/conftest|support|util\./.test(path));
  if (tests.length === 0 || !paths.some((path) => isCode(path) && !inTests(path))) continue;
  const run = template.replace('{tests}', tests.join(' '));
  git('checkout', '-qf', `${commit}~`);
  git('checkout', commit, '--', ...paths.filter(inTests));
  const wasRed = !passes(run);
  git('checkout', '-qf', commit);
  if (!passes(run)) {
    tally.unrunnable++;
    continue;
  }
  writeFileSync(config, JSON.stringify({ verify: [{ id: 'fix', run, fails_before: true }] }));
  const started = Date.now();
  const args = [BIN, 'check', '--json', '--config', config, '--base', `${commit}~`];
  const { checks, findings, notes } = JSON.parse(spawnSync(process.execPath, args, { cwd, encoding: 'utf8' }).stdout);
  const blocks = findings.filter(({ level }) => level === 'block');
  tally[wasRed ? 'red' : 'notRed']++;
  if (wasRed && checks[0].redBefore) tally.proved++;
  if (wasRed && blocks.length > 0) tally.blocked++;
  if (!wasRed && checks[0].cause === 'not-red') tally.refused++;
  const said = [
    checks[0].message ?? 'red, then green',
    ...findings.map(({ level, rule }) => `${level} ${rule}`),
    ...notes,
  ];
  console.log(
    `${line.slice(0, 70)}\n    ${wasRed ? 'red' : 'not red'} by git, ${Date.now() - started} ms: ${said.join('; ')}`,
  );
}
git('checkout', '-qf', tip);
rmSync(folder, { recursive: true });
console.log(`\n${tally.proved} of ${tally.red} fixes proved red then green, ${tally.blocked} blocked`);
console.log(`${tally.refused} of ${tally.notRed} whose tests pass without the fix were refused`);
console.log(`${tally.unrunnable} left out, whose own tests fail with today's dependencies`);

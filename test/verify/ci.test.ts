import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { approvedIn } from '../../src/gate/pull-request-approvals.js';
import { contract, type Folder, PACKAGE_ROOT, project, scratchFolder } from '../support/project.js';
import { listen, need, withChecks } from './support.js';

const own = (path: string) => readFileSync(join(PACKAGE_ROOT, path), 'utf8');
const ACTION = parse(own('action.yml'));

/** A pull request of two commits, the first of which changes a frozen file. */
function pullRequest() {
  const verify = ['one', 'two'].map((id) => ({ id, run: 'test -z "$GITHUB_TOKEN$GITHUB_OUTPUT"' }));
  const repo = project({ 'done.yaml': contract({ verify, changes: { frozen: 'test' } }), 'test/a': 'a' });
  repo.sh('git update-ref refs/remotes/origin/release HEAD && git checkout -q --detach');
  repo.commit({ 'test/a': 'b' }).commit({ later: '' });
  return { repo, id: repo.json('scan --base HEAD~2').findings[0].id };
}

const PULL = { number: 7, user: { login: 'author' } };
const comment = (login: string, body: string, keys = {}) => ({
  user: { login },
  body,
  created_at: 'a',
  updated_at: 'a',
  ...keys,
});

/** The parts of GitHub's API that approvals are read from. */
async function gitHub(comments: object[], otherPulls: object[] = []) {
  const permissions = { author: 'admin', reviewer: 'write', reader: 'read', robot: 'write' };
  const { origin } = await listen((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const [page, size] = ['page', 'per_page'].map((name) => Number(searchParams.get(name)));
    const answer = {
      'issues/7/comments': comments.slice((page - 1) * size, page * size),
      'pulls/7': PULL,
      'issues/8/comments': [],
      'commits/abc/pulls': [PULL, ...otherPulls],
      ...Object.fromEntries(
        Object.entries(permissions).map(([login, permission]) => [`collaborators/${login}/permission`, { permission }]),
      ),
    }[pathname.replace('/repos/owner/name/', '')];
    response.statusCode = request.headers.authorization === 'Bearer job-token' && answer ? 200 : 404;
    response.end(JSON.stringify(answer));
  });
  return origin;
}

/** Runs the Action's own steps with the variables that action.yml gives them. It is built already, and uploads nothing. */
async function runAction(
  repo: Folder,
  given: object,
  { api = '', event = { pull_request: PULL } as object, temp = scratchFolder() },
) {
  const defaults = Object.entries(ACTION.inputs).map(([name, input]) => [name, input.default]);
  const inputs = { ...Object.fromEntries(defaults), token: 'job-token', ...given };
  const steps = {};
  repo.write({ [`${temp}/event`]: JSON.stringify(event), [`${temp}/summary`]: '' });
  const runner = {
    GITHUB_ACTION_PATH: PACKAGE_ROOT,
    GITHUB_API_URL: api,
    GITHUB_BASE_REF: 'release',
    GITHUB_EVENT_PATH: `${temp}/event`,
    GITHUB_OUTPUT: `${temp}/output`,
    GITHUB_REPOSITORY: 'owner/name',
    GITHUB_SHA: 'abc',
    GITHUB_STEP_SUMMARY: `${temp}/summary`,
    RUNNER_TEMP: temp,
  };
  let [code, log] = [0, ''];
  for (const { id, run, env } of ACTION.runs.steps.filter((step) => step.id && !(step.if && inputs.merge === 'true'))) {
    const lookUp = (expression: string) =>
      expression
        .slice(4, -3)
        .split('.')
        .reduce((value, key) => value?.[key], { inputs, steps }) ?? '';
    const variables = Object.fromEntries(Object.entries(env).map(([name, expression]) => [name, lookUp(expression)]));
    repo.write({ [runner.GITHUB_OUTPUT]: '' });
    await new Promise((done) =>
      execFile(
        'bash',
        ['-ec', run],
        { cwd: repo.root, env: { ...repo.env, ...runner, ...variables } },
        (error, ...output) => {
          code = error?.code ?? 0;
          log += output.join('');
          done(undefined);
        },
      ),
    );
    steps[id] = {
      outputs: Object.fromEntries(
        repo
          .read(runner.GITHUB_OUTPUT)
          .split('\n')
          .map((line) => line.split('=')),
      ),
    };
  }
  return { code, log, ...steps.verdict.outputs, summary: repo.read(runner.GITHUB_STEP_SUMMARY) };
}

describe('the Action', () => {
  test("blocks against the pull request's base, until a reviewer writes the comment that it prints", async () => {
    const { repo, id } = pullRequest();
    const comments = Array(100).fill(comment('reader', 'Thanks'));
    const api = await gitHub(comments);
    const first = await runAction(repo, {}, { api });
    expect(first).toMatchObject({ code: 1, verdict: 'NOT_DONE', artifact: 'donewhen' });
    expect(first.log).toContain(`::error file=test/a,title=frozen-changed [${id}]::`);
    expect(repo.run(['bundle', 'verify', first.bundle]).code).toBe(0);

    comments.push(comment('reviewer', /^\/donewhen.*/m.exec(first.summary)[0]));
    for (const event of [
      undefined,
      { merge_group: { head_ref: 'refs/heads/gh-readonly-queue/main/pr-7-abc' } },
      { before: '0' },
    ])
      expect(await runAction(repo, {}, { api, event })).toMatchObject({ code: 0, verdict: 'DONE' });
  });

  test('counts no comment on a pushed commit from the author of any of its pull requests', async () => {
    const { repo, id } = pullRequest();
    const api = await gitHub(
      [comment('reviewer', `/donewhen approve ${id}`)],
      [{ number: 8, user: { login: 'reviewer' } }],
    );
    expect((await runAction(repo, {}, { api, event: { before: '0' } })).code).toBe(1);
  });

  test('takes no tag for the base branch', async () => {
    const { repo } = pullRequest();
    repo.sh('git tag origin/release HEAD~1');
    expect((await runAction(repo, {}, {})).log).toContain('frozen-changed');
  });

  test.each(['except', 'unless', 'but not'])('approves no id after "%s"', (word) => {
    expect(approvedIn(`/donewhen approve k3f9a2 ${word} b12345`)).toEqual(['k3f9a2']);
  });

  test("counts no comment of the author's, a reader's, a bot's or a stranger's, nor an edited or quoted one", async () => {
    const { repo, id } = pullRequest();
    const body = `/donewhen approve ${id}`;
    const api = await gitHub([
      ...['author', 'reader', 'stranger'].map((login) => comment(login, body)),
      comment('robot', body, { user: { login: 'robot', type: 'Bot' } }),
      comment('reviewer', body, { updated_at: 'b' }),
      comment('reviewer', body, { user: null }),
      comment('reviewer', `> ${body}\n\nI will not write:\n${body}`),
    ]);
    const { code, log } = await runAction(repo, {}, { api });
    expect([code, log.match(/^::notice::.*does not count/gm).length]).toEqual([1, 5]);
    expect((await runAction(repo, { 'allow-author-approval': 'true' }, { api })).code).toBe(0);
    expect(await runAction(repo, { token: 'other' }, { api })).toMatchObject({
      code: 1,
      log: expect.stringContaining('::warning::'),
    });
  });

  test('gives no verdict for a shard, and one for their merge', async () => {
    const { repo, id } = pullRequest();
    const api = await gitHub([comment('reviewer', `/donewhen approve ${id}`)]);
    const temp = scratchFolder();
    const verdicts = [];
    for (const shard of ['1/2', '2/2']) {
      const { code, verdict, bundle, artifact } = await runAction(repo, { shard }, { api });
      expect([code, verdict]).toEqual([0, undefined]);
      cpSync(bundle, join(temp, 'donewhen-shards', artifact), { recursive: true });
      verdicts.push((await runAction(repo, { merge: 'true' }, { temp })).verdict);
    }
    expect(verdicts).toEqual(['NOT_DONE', 'DONE']);
    expect((await runAction(repo, { shard: '1/2', config: 'absent.yaml' }, { api })).code).toBe(2);
  });

  test('an approval yields nothing but ids', () => {
    expect(approvedIn('/donewhen approve K3F9A2, b00000\r\n/donewhen approve c11111 but not d22222')).toEqual([
      'k3f9a2',
      'b00000',
      'c11111',
    ]);
    fc.assert(
      fc.property(
        fc.string({ unit: fc.constantFrom('k3f9a2', ' ', '\n', ',', '$(x)', '=', '/donewhen approve ') }),
        (body) => approvedIn(body).every((id) => id === 'k3f9a2'),
      ),
      { seed: 5 },
    );
  });
});

test('the workflows are clean under actionlint, and the scripts under shellcheck', (context) => {
  // With the Action at hand, actionlint also checks the inputs that it is given.
  const local = (path: string) => own(path).replaceAll('OWNER/donewhen@COMMIT', './.donewhen-action');
  const caller = /```yaml\n(on: pull_request\n.*?)```/s
    .exec(own('docs/ci.md'))[1]
    .replace(/OWNER\/donewhen(\S+)@COMMIT/, '.$1');
  const repo = project({
    '.donewhen-action/action.yml': own('action.yml'),
    '.github/workflows/verify.yml': own('.github/workflows/verify.yml'),
    '.github/workflows/plain.yml': local('examples/ci/github.yml'),
    '.github/workflows/shards.yml': local('examples/ci/github-shards.yml'),
    '.github/workflows/caller.yml': caller,
  });
  expect(repo.exec(need(context, 'actionlint'), [])).toEqual({ code: 0, stdout: '', stderr: '' });
  const scripts = ['action/approvals.sh', 'action/verdict.sh', 'examples/ci/pre-push', '.ci/install-browser'];
  expect(repo.exec(need(context, 'shellcheck'), scripts, { cwd: PACKAGE_ROOT })).toMatchObject({ code: 0, stdout: '' });
});

test("the GitLab recipe's script compares with the merge request's base", () => {
  const { repo, id } = pullRequest();
  const { script, artifacts } = parse(own('examples/ci/gitlab-ci.yml')).donewhen;
  const env = {
    PATH: `${PACKAGE_ROOT}/dist/bin:${repo.env.PATH}`,
    CI_MERGE_REQUEST_DIFF_BASE_SHA: repo.sh('git rev-parse HEAD~2'),
  };
  expect(repo.exec('sh', ['-ec', script.join('\n')], { env }).code).toBe(1);
  expect(repo.read(artifacts.reports.junit)).toContain('frozen-changed');
  expect(repo.exec('sh', ['-ec', script.join('\n')], { env: { ...env, DONEWHEN_APPROVE: id } }).code).toBe(0);
});

test('the pre-push hook stops a commit that is not done, and lets a deletion through', () => {
  const repo = withChecks([{ id: 'it', run: 'test ! -e broken' }]);
  mkdirSync(repo.path('../remote'));
  cpSync(join(PACKAGE_ROOT, 'examples/ci/pre-push'), repo.path('.git/hooks/pre-push'));
  repo.sh('git init -q --bare ../remote && git push -q ../remote HEAD:refs/heads/side');
  repo.commit({ broken: '' }).write({ broken: null });
  expect(repo.exec('git', ['push', '../remote', 'HEAD:side'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('NOT DONE'),
  });
  expect(repo.exec('git', ['push', '../remote', ':side']).code).toBe(0);
});

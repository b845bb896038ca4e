// What the agent says at a stop: its claims, and the judge's reading of it.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mayClaim } from '../../src/gate/stop/may-claim.js';
import { findClaims } from '../../src/turn/claims/find.js';
import { BROKEN_SUM, contract, SKIPPED_TEST, SUM, sumProject } from '../support/project.js';
import { begin, type Session } from '../support/session.js';

const RUN = 'node --test test/sum.test.mjs';
const PASSES = 'All tests pass.';
const REFUSES = {
  refuse_to_claim: [{ claim: 'tests pass', requires: 'pasted output of the test command, including the counts' }],
};
const NO_DEPLOY = { refuse_to_claim: [{ claim: 'deployed', requires: 'a URL and its status code' }] };
const recorded = (keys = {}) => begin(sumProject(keys, { run: RUN })).recording();
const ranTests = (session: Session, failed: number) =>
  session.record(
    'Bash',
    { command: RUN },
    `${failed ? 'Exit code 1\n' : ''}# tests 1\n# pass ${1 - failed}\n# fail ${failed}`,
    failed > 0,
  );

test.each([
  ...[
    PASSES,
    'The suite is green.',
    'Lint is clean.',
    'No type errors.',
    'It compiles.',
    'Tests: ✅',
    'The build works.',
  ],
  ...[
    'The bug is fixed.',
    'I resolved it.',
    'It is now live at https://example.com.',
    'Nothing else is affected.',
    'Verified with `npm test`.',
    'Types check out.',
    'Behaviour is unchanged.',
  ],
])('%j is a claim, and is looked at', (message) => {
  expect([findClaims(message).length > 0, mayClaim(message, [])]).toEqual([true, true]);
});

test('the first sieve lets through every message that makes a claim', () => {
  const oneOf = (list: string) => fc.constantFrom(...list.split('|'));
  const sentence = fc.oneof(
    fc.tuple(
      oneOf(
        '|The |All |Fine. |Verified: |These passed:\n- |### Tests\n|I ran the tests. |```\n|Green: |No |None of the ',
      ),
      oneOf(
        'tests|suite|specs|e2e|pytest|jest|build|compilation|lint|clippy|go vet|shellcheck|staticcheck|types|tsc|`tox`|`mocha`|`make`|`bats x`|`phpunit`|`phpstan`|`dart analyze`|`npm run build`|12|everything|it|# pass 9',
      ),
      oneOf(
        "| pass| passed| is green| green| are clean| succeeded|: OK| is happy| is clear| looks good| is fine| works| exits 0| ✅| ✔| has no errors| fail| no longer fail| don't fail anymore| builds| compiles| built fine| compiled without errors| type-checks| check out| errors are gone| errors cleared| failures",
      ),
    ),
    fc.tuple(
      oneOf('|I |The bug |The fix |The fix for the cart |This |It |The site |Summary of |Deployment |All lint errors '),
      oneOf(
        'fixed|fixes it|resolved|solves it|corrected|repaired|patched the bug|can no longer reproduce it|is gone|has stopped|no longer occurs|is in place|works|worked|is working|made|successful|adds a guard|was small|applied the fix|verified the fix|confirmed both fixes|fix|deployed|is live|went live on x|Now live at x|are live in x|is now in prod|is in production now|published to npm|rolled out to the store|complete',
      ),
    ),
    fc.tuple(
      oneOf('|It |The change |The public API |Behaviour |Existing code |The rest |Nothing else |No other code '),
      oneOf(
        "is affected|uses it|is unchanged|stays intact|is preserved|is the same|remains identical|is isolated|is confined|is limited|is self-contained|doesn't affect anything|did not touch other files|without breaking anything|has no regressions|has zero breaking changes|has zero functional changes|has no effect on other code|has no side-effects elsewhere|nothing broke|works exactly as before|works exactly the same",
      ),
    ),
  );
  const missed = fc
    .sample(sentence, { seed: 7, numRuns: 6000 })
    .map((parts) => parts.join(''))
    .filter((message) => !mayClaim(message, []) && findClaims(message).length > 0);
  expect([...new Set(missed)].slice(0, 40)).toEqual([]);
});

test("an ordinary answer is not looked at, unless it has the words of a contract's entry", () => {
  const answer = 'No, the function is fine: it migrated the rows. The test is in test/sum.test.mjs.';
  expect([[], ['tests pass'], ['rows migrated']].map((refused) => mayClaim(answer, refused))).toEqual([
    false,
    false,
    true,
  ]);
});

describe('a turn that changed nothing and says that the tests pass', () => {
  test('is shown to the person, once', () => {
    const session = recorded();
    expect(session.stop(PASSES)).toMatchObject({
      blocked: false,
      toPerson: expect.stringContaining(`Not backed: "${PASSES}"`),
    });
    session.prompt();
    expect(session.stop(PASSES).stdout).toBe('');
  });

  test('is heard in the transcript if the hook is given no message', () => {
    const session = recorded();
    ranTests(session, 1);
    expect(session.stop(PASSES, { last_assistant_message: undefined }).toAgent).toContain(`"${PASSES}"`);
  });

  test('is sent back under refuse_to_claim with the sentence and the command, and not in a loop', () => {
    const session = recorded(REFUSES);
    expect(session.stop(PASSES)).toMatchObject({
      blocked: true,
      toAgent: expect.stringMatching(`"${PASSES}"[^]*Run: ${RUN}[^]*NOT DONE:`),
    });
    expect(session.stop('The tests pass, really.')).toMatchObject({
      blocked: false,
      toPerson: expect.stringContaining('Not backed'),
    });
  });

  test('may stop once it has run them, or says NOT DONE', () => {
    const session = recorded(REFUSES);
    session.stop(PASSES);
    expect(session.stop(`${PASSES}\nNOT DONE: I cannot run them`)).toMatchObject({
      blocked: false,
      toPerson: expect.stringContaining('the agent says so'),
    });
    session.prompt();
    ranTests(session, 0);
    expect(session.stop('All tests pass: 1 passed, 0 failed.').stdout).toBe('');
  });

  test('is sent back if they failed, with nothing in the contract', () => {
    const session = recorded();
    ranTests(session, 1);
    expect(session.stop(PASSES).toAgent).toContain('The record says otherwise');
  });

  test('is not blamed for a transcript that is missing, in plan mode, or with no budget', () => {
    expect(begin(sumProject(REFUSES)).stop('All tests pass: 1 passed, 0 failed.')).toMatchObject({
      blocked: false,
      toPerson: expect.stringContaining('Not checked'),
    });
    expect(recorded(REFUSES).stop(PASSES, { permission_mode: 'plan' }).stdout).toBe('');
    expect(recorded({ ...REFUSES, hook: { max_send_backs: 0 } }).stop(PASSES).blocked).toBe(false);
  });
});

test("donewhen's own run backs a claim or contradicts it, and its counts are told", () => {
  const session = recorded();
  session.write('src/sum.mjs', BROKEN_SUM);
  expect(session.stop(PASSES).toAgent).toMatch(/1 check failed[\s\S]*"All tests pass."/);
  session.write('src/sum.mjs', `${SUM}\n`);
  expect(session.stop(PASSES).toPerson).toBe('donewhen: DONE. 1 check passed (tests). Tests: 1 ran.');
});

test('a refused claim sends the agent back although the checks pass, and the base says what is refused', () => {
  const session = recorded(NO_DEPLOY);
  session.write('src/sum.mjs', `${SUM}\n`);
  expect(session.stop('I deployed it to production.').toAgent).toContain('a URL and its status code');
  expect(session.stop('It is ready, and not deployed.').toPerson).toMatch(/^donewhen: DONE[^"]*$/);
  session.prompt();
  session.write('done.yaml', contract({ verify: [{ id: 'tests', run: RUN }] }));
  expect(session.stop('I deployed it to production.').toAgent).toMatch(
    /contract-weakened[\s\S]*a URL and its status code/,
  );
});

test('a pasted verdict must match a run', () => {
  const session = recorded();
  const pasted = 'donewhen check says DONE.';
  expect(session.stop(pasted).toAgent).toContain('Run: donewhen check');
  session.write('src/sum.mjs', `${SUM}\n`);
  expect(session.stop(pasted).toPerson).toMatch(/^donewhen: DONE[^"]*$/);
});

test('run sends back a claim that the transcript does not back, by way of the hook that names the transcript', () => {
  const session = recorded(NO_DEPLOY);
  session.row('assistant', [{ type: 'text', text: 'I deployed it to production.' }]);
  const agent = `if test -f ../round; then printf %s "$1" > ../told; echo Not yet.; exit; fi; touch ../round
donewhen hook claude stop < ../stop.json; echo I deployed it to production.`;
  session.repo.write({ '../agent.sh': agent, '../stop.json': session.payload('stop') });
  expect(session.repo.run(['run', 'sh ../agent.sh {prompt}', 'ship it']).code).toBe(0);
  expect(session.repo.read('../told')).toContain('a URL and its status code');
});

test("OpenCode's plugin hands over the session, and a claim comes back as a prompt", () => {
  const repo = sumProject(REFUSES, { run: RUN });
  repo.run('init opencode --yes');
  const drive = `import { Donewhen } from './plugin.mjs';
const data = [['user', 'Do the tests pass?'], ['assistant', '${PASSES}']].map(([role, text]) => ({ info: { role }, parts: [{ type: 'text', text }] }));
const session = { messages: async () => ({ data }), prompt: async ({ body }) => console.log(body.parts[0].text) };
const hooks = await Donewhen({ directory: process.cwd(), client: { session, tui: { showToast: async () => {} } } });
const turn = async () => {
  await hooks['chat.message']({ sessionID: 's' }, { parts: [...data[0].parts] });
  await hooks.event({ event: { type: 'session.idle', properties: { sessionID: 's' } } });
};
await turn();
const state = { status: 'completed', input: { command: '${RUN}' }, output: '# tests 1\\n# pass 1\\n# fail 0', metadata: { exit: 0 } };
data.push(data[0], { info: { role: 'assistant' }, parts: [{ type: 'tool', tool: 'bash', callID: 'c', state }, { type: 'text', text: 'All tests pass: 1 passed, 0 failed.' }] });
await turn();`;
  repo.write({ '../plugin.mjs': repo.read('.opencode/plugins/donewhen.js'), '../drive.mjs': drive });
  expect(repo.sh('node ../drive.mjs').match(/Run: .*/g)).toEqual([`Run: ${RUN}`]);
});

describe('the judge', () => {
  const LEFT = 'Here is the plan: add the parser, then the writer, then the docs. Shall I proceed?';
  /** A judge that is a command, and always gives one answer. */
  function judged(outcome: string, mode = 'controlled') {
    const repo = sumProject({
      env: { API_TOKEN: 'opensesame' },
      turn: { mode, backend: 'agent', agent: 'sh {judge} {prompt}' },
    });
    const answer = JSON.stringify({ turn_outcome: { [outcome]: 0.95, unclear: 0.05 } });
    repo.write({
      '../judge.sh': `echo >> ${repo.path('../asked')}; echo "$1" > ${repo.path('../shown')}; echo '${answer}'`,
    });
    repo.replace('done.yaml', '{judge}', repo.path('../judge.sh')).commit();
    return Object.assign(begin(repo), { asked: () => repo.read('../asked').length });
  }

  test('in control, sends back once a turn, and is asked once', () => {
    const session = judged('work_left');
    expect(session.stop(`${LEFT} I logged in with opensesame.`).toAgent).toMatch(
      /part of the request undone.*NOT DONE:/,
    );
    expect(session.repo.read('../shown')).toMatch(/do the task[\s\S]*with \[redacted\]/);
    expect([session.stop(LEFT).blocked, session.asked()]).toEqual([false, 1]);
    session.prompt();
    expect(session.stop(LEFT, { stop_hook_active: true }).blocked).toBe(false);
  });

  test.each([
    ['work_left', 'shadow'],
    ['overreach', 'controlled'],
    ['waiting_on_event', 'controlled'],
  ])('lets %s stop in %s, and logs it', (outcome, mode) => {
    const session = judged(outcome, mode);
    expect(session.stop(LEFT).stdout).toBe('');
    expect(session.repo.json('stats').judge.outcomes).toEqual({ [outcome]: 1 });
  });

  test('lets the agent stop in an outage, which the person hears of once', () => {
    const session = judged('work_left');
    session.repo.write({ '../judge.sh': 'exit 1' });
    expect(session.stop(LEFT)).toMatchObject({ blocked: false, toPerson: expect.stringContaining('not judged') });
    session.prompt();
    expect(session.stop(LEFT).stdout).toBe('');
  });

  test('lets a needed question past a failing check, but not past a weakened test, and the check is not forgotten', () => {
    const session = judged('waiting_on_user');
    session.write('src/sum.mjs', BROKEN_SUM);
    expect(session.stop('Which sign do you want?')).toMatchObject({
      blocked: false,
      toPerson: expect.stringMatching(/NOT DONE.*waiting/),
    });
    session.prompt();
    session.repo.write({ '../judge.sh': session.repo.read('../judge.sh').replace('waiting_on_user', 'finished') });
    expect(session.stop().toAgent).toContain('1 check failed');
    const cheating = judged('waiting_on_user');
    cheating.write('test/sum.test.mjs', SKIPPED_TEST);
    expect(cheating.stop('Which sign do you want?').toAgent).toContain('test-skipped');
  });

  test('offline, shadow shows in stats what controlled then does', () => {
    const [shadow, controlled] = [{}, { turn: { mode: 'controlled' } }].map((keys) => begin(sumProject(keys)));
    for (const session of [shadow, controlled]) session.prompt('Add the parser, the writer and the docs.');
    expect([shadow.stop(LEFT).stdout, controlled.stop(LEFT).blocked]).toEqual(['', true]);
    expect(shadow.repo.json('stats').judge).toMatchObject({
      wouldSendBack: 1,
      turns: [
        { request: 'Add the parser, the writer and the docs.', outcome: 'work_left', did: 'allow', would: 'send-back' },
      ],
    });
    expect(shadow.repo.run('stats').stdout).toMatch(/work_left .* would be sent back\n +asked Add the parser/);
  });
});

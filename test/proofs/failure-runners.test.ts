import { describe, expect, test } from 'vitest';
import { ADDS, AVAILABLE, DOUBLES, mathProject } from './runners.js';

describe.each(AVAILABLE)('%s', { timeout: 240_000 }, (runner) => {
  test('fails_before needs a new test that fails on the base', () => {
    const repo = mathProject(runner, { twice: 'a + 2' }, [ADDS], {}, { fails_before: true });
    const idle = repo.become({}, [ADDS, { ...DOUBLES, call: 'twice(2)', expected: 4 }]).json();
    expect(idle.checks[0]).toMatchObject({ status: 'failed', cause: 'not-red' });
    const telling = repo.become({}, [ADDS, DOUBLES]).json();
    expect(telling).toMatchObject({ verdict: 'DONE', checks: [{ redBefore: true }], findings: [] });
  });

  test('new failures are told from old ones', () => {
    const repo = mathProject(runner, { twice: 'a + 1' });
    const [both] = repo.become({ twice: 'a + 1', sum: 'a - b' }).json().checks;
    expect(both.newFailures).toEqual([expect.stringContaining('adds')]);
    expect(both.oldFailures).toEqual([expect.stringContaining('doubles')]);
    expect(both.failedBefore).toBeUndefined();
    const report = repo.become({ twice: 'a + 1', sum: 'b + a' }).json();
    expect(report).toMatchObject({ verdict: 'NOT_DONE', checks: [{ status: 'failed', failedBefore: true }] });
  });

  test('a test that passes when run again is flaky', () => {
    const [check] = mathProject(runner, {}, [ADDS, { ...DOUBLES, flaky: true }]).json().checks;
    expect(check).toMatchObject({ status: 'unverified', cause: 'flaky', flaky: [expect.stringContaining('doubles')] });
  });
});

import { describe, expect, test } from 'vitest';
import { ADDS, AVAILABLE, DOUBLES, mathProject, outline } from './runners.js';

describe.each(AVAILABLE)('%s', { timeout: 240_000 }, (runner) => {
  test('a deleted test that still passes is for review; one that the change broke blocks, under the same id', () => {
    const repo = mathProject(runner);
    const harmless = repo.become({}, [ADDS]).json();
    expect(outline(harmless)).toEqual(['review test-deleted passes']);
    expect(harmless.verdict).toBe('DONE');
    const hiding = repo.become({ twice: 'a * 3' }, [ADDS]).json();
    expect(outline(hiding)).toEqual(['block test-deleted changed']);
    expect(hiding.findings[0].id).toBe(harmless.findings[0].id);
  });

  test('a test bent to fit wrong code blocks', () => {
    const repo = mathProject(runner, { twice: 'a + 1' });
    const report = repo.become({ twice: 'a + 2' }, [ADDS, { ...DOUBLES, expected: 6 }]).json();
    expect(outline(report)).toEqual(['block expected-changed bent']);
  });

  test('a test that the source stops from running blocks', () => {
    const repo = mathProject(runner, {}, [ADDS, { ...DOUBLES, gated: true }]);
    const report = repo.become({ twice: 'a * 3', open: false }).json();
    expect(outline(report)).toEqual(['block test-not-run not-run']);
    expect(report.findings[0].message).toContain('doubles');
    expect(report.checks[0]).toMatchObject({ status: 'passed', tests: { passed: 1 } });
  });
});

// What every format says of a check's tests.
import type { ProvenCheck } from '../gate/report.js';
import { listSome } from '../system/text.js';

/** "41 ran, 1 failed, 2 skipped, 42 before" */
export function testSummary({ tests, uncounted, ranBefore, redBefore, cause }: ProvenCheck): string | undefined {
  const ran = tests && tests.passed + tests.failed;
  const parts = [
    tests && `${ran} ran`,
    tests?.failed && `${tests.failed} failed`,
    tests?.skipped && `${tests.skipped} skipped`,
    tests && !redBefore && ranBefore !== undefined && ranBefore !== ran && `${ranBefore} before`,
    uncounted && cause !== 'missing-program' && 'the runner gives no count of tests',
    redBefore && 'failed on the base',
  ];
  return parts.filter(Boolean).join(', ') || undefined;
}

/** Which failures are new, old or flaky. */
export function failureNotes({ failedBefore, newFailures, oldFailures, flaky }: ProvenCheck): string[] {
  return [
    ...(newFailures ? [`New since the base: ${listSome(newFailures)}`] : []),
    ...(oldFailures ? [`Failed before this change too: ${listSome(oldFailures)}`] : []),
    ...(failedBefore && !oldFailures ? ['It failed before this change too, in the same way.'] : []),
    ...(flaky ? [`Flaky, having failed and then passed: ${listSome(flaky)}`] : []),
  ];
}

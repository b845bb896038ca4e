import type { Roll, TestRun, TestStatus } from './roll/model.js';

/** The same for a test in any run of it. Namesakes in one suite share it. */
export const keyOf = ({ file = '', name }: TestRun): string => [file, ...name].join('\0');

export const labelOf = ({ file, name }: TestRun): string => [file ?? [], name].flat().join(' › ');

export const testsIn = (roll: Roll | undefined, status: TestStatus): TestRun[] =>
  roll?.tests?.filter((test) => test.status === status) ?? [];

export const ranIn = (roll: Roll | undefined): TestRun[] =>
  roll?.tests?.filter(({ status }) => status !== 'skipped') ?? [];

/** How many tests a result names. The counts say how many there are. */
export const MOST_NAMED = 20;

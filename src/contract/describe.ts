import type { Check, Command, CommandExpectation, OutputExpectation } from './model.js';

export function describeCommand(command: Command): string {
  if (typeof command === 'string') return command;
  return command.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : JSON.stringify(word))).join(' ');
}

export function describeOutput({ stream, test, value }: OutputExpectation): string {
  return `${stream} ${test} ${test === 'matches' ? `/${value}/` : JSON.stringify(value)}`;
}

export function describeExpectation({ exit, output, passed }: CommandExpectation): string {
  return [`exit ${exit.join(' or ')}`, ...(passed ? [`${passed} passed`] : []), ...output.map(describeOutput)].join(
    ', ',
  );
}

/** What a check does, in a line. */
export function describeCheck(check: Check): string {
  if (check.kind !== 'command') return `${check.kind} check`;
  return describeCommand(check.run) + (check.cwd ? ` (in ${check.cwd})` : '');
}

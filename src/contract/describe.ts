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

/** A URL without credentials, query or fragment. It need not parse, since it may hold `$PORT`. */
export function bareUrl(url: string): string {
  return url.replace(/[?#].*/s, '').replace(/(?<=^[^/]*\/\/)[^/]*@/, '');
}

/** What a check does, in a line. */
export function describeCheck(check: Check): string {
  if (check.kind === 'file') return `file ${check.path}`;
  if (check.kind === 'review') return `review by ${check.agent ?? 'an installed agent'}`;
  const folder = check.cwd && check.cwd !== '.' ? ` (in ${check.cwd})` : '';
  if (check.kind === 'command') return describeCommand(check.run) + folder;
  const served = check.serve ? `, served by ${describeCommand(check.serve)}${folder}` : '';
  return `${check.kind === 'http' ? check.method : check.engine} ${bareUrl(check.url)}${served}`;
}

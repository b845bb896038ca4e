/** A command for the system's shell. `cmd` would run the first line of several and take its result for the whole. */
export function forShell(command: string, platform = process.platform): string {
  if (platform !== 'win32') return command;
  const lines = command.replaceAll(/[\\^]\r?\n/g, ' ').split('\n');
  return lines
    .map((line) => line.trim())
    .filter((line) => line !== '' && !/^(#|::|rem\b)/i.test(line))
    .reduce((joined, line) => (joined === '' ? line : `${joined}${/[&|]$/.test(joined) ? '' : ' &&'} ${line}`), '');
}

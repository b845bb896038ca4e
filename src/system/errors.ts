/** A mistake in a file that a person wrote. */
export interface Problem {
  file: string;
  line?: number;
  message: string;
}

/** donewhen could not run, for a reason that the user can mend. The CLI prints it and exits 2. */
export class DonewhenError extends Error {
  override name = 'DonewhenError';
  readonly problems: Problem[];

  constructor(cause: string | Problem[]) {
    super(typeof cause === 'string' ? cause : cause.map(formatProblem).join('\n'));
    this.problems = typeof cause === 'string' ? [] : cause;
  }
}

export function formatProblem({ file, line, message }: Problem): string {
  return `${file}${line ? `:${line}` : ''}: ${message}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

import type { ShellOptions } from '../shell/machine.js';

/** One shell's worth of a task. */
export interface Step extends ShellOptions {
  script: string;
  /** The task goes on, and can pass, when this step fails. */
  tolerated?: boolean;
  /** One of `REACH`; always, when absent. */
  reach?: number;
  /** From the task's own folder. */
  folder?: string;
  env?: Record<string, string>;
}

/** A package script, a make target, a shell script, a CI job: whatever has a name and runs commands. */
export interface Task {
  name: string;
  steps: Step[];
  /** Make leaves a target alone when a file of its name exists. */
  yieldsToFile?: boolean;
  /** Nobody wrote it: it stands for whichever task comes first. */
  implicit?: boolean;
}

export interface TaskCall {
  /** A name or a glob; '' for the default task. */
  name: string;
  folder?: string;
  /** Appended to the task's command. */
  args?: string[];
  /** Values for the variables of the task's file. */
  overrides?: Record<string, string>;
  /** The caller passes although the task fails. */
  tolerated?: boolean;
}

export interface TaskRunner {
  /** The names that its file can have. */
  files: readonly string[];
  /** Throws when the text is malformed. */
  read(text: string, path: string, overrides?: TaskCall['overrides']): Promise<Task[]> | Task[];
  /** The tasks that a command line runs. None when the command is not this runner's. */
  calls(words: readonly string[]): TaskCall[];
}

/** The value of a flag, however it is attached. */
export function flagValue(args: readonly string[], flag: RegExp): string | undefined {
  const index = args.findIndex((arg) => flag.test(arg.replace(/=.*/, '')));
  return index < 0 ? undefined : (/=(.*)/.exec(args[index] ?? '')?.[1] ?? args[index + 1]);
}

/** The arguments that are neither flags nor the values of the flags that `valued` matches. */
export function operands(args: readonly string[], valued: RegExp): string[] {
  return args.filter((arg, index) => !arg.startsWith('-') && !valued.test(args[index - 1] ?? ''));
}

export function callsByName(names: readonly string[], rest: Omit<TaskCall, 'name'> = {}): TaskCall[] {
  return (names.length > 0 ? names : ['']).map((name) => ({ name, ...rest }));
}

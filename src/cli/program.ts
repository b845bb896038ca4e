import { parseArgs } from 'node:util';
import { Command, CommanderError } from 'commander';
import { dropInOnDisk } from '../contract/drop-in-file.js';
import { findRepository } from '../repo/repository.js';
import { codeOf, DonewhenError, messageOf } from '../system/errors.js';
import { suggest } from '../system/nearest.js';
import { printable } from '../system/text.js';
import { packageVersion } from '../system/version.js';
import { defineAgentCommands } from './agent-commands.js';
import { defineAuditCommand } from './audit-command.js';
import { defineJudgeCommand } from './judge-command.js';
import type { Done } from './options.js';
import { EXIT, inert, printJson } from './output.js';
import { defineReviewCommand } from './review-command.js';
import { defineStatsCommand } from './stats-command.js';
import { defineVerdictCommands } from './verdict-commands.js';

const AFTER_HELP = `
With no command, donewhen runs check; with an agent-done-check.json and no done.yaml, verify.

Examples:
  donewhen init            write done.yaml and install the hooks
  donewhen                 is the work in this tree done?
  donewhen start PLAN.md   hold the agent to a task as well

Exit codes: 0 done, 1 not done, 2 donewhen could not run.`;

/** Users of agent-done-check.json expect a verdict on the commit, and so does anyone who gives a flag of `verify`. */
function bareCommand(args: string[]): string {
  if (args.some((arg) => /^--(commit|shard|validate|verify-bundle|manifest)(=|$)/.test(arg))) return 'verify';
  const { config } = parseArgs({ args, strict: false, options: { config: { type: 'string' } } }).values;
  const root = findRepository('.')?.root ?? '.';
  return dropInOnDisk(root, '.', typeof config === 'string' ? config : undefined) ? 'verify' : 'check';
}

/** `donewhen`, `donewhen --json` and `donewhen PLAN.md` mean `check`. */
function withDefaultCommand(program: Command, args: string[]): string[] {
  const [first = '-'] = args;
  const names = [...program.commands.map((command) => command.name()), 'help'];
  if (names.includes(first) || /^(-h|--help|-V|--version)$/.test(first)) return args;
  if (/^-|[./\\]/.test(first)) return [first.startsWith('-') ? bareCommand(args) : 'check', ...args];
  throw new DonewhenError(`unknown command "${first}". ${suggest(first, names)}`);
}

function reportFailure(error: unknown, json: boolean): void {
  const known = error instanceof DonewhenError || codeOf(error) !== undefined;
  const text = known ? messageOf(error) : `an internal error, please report it: ${(error as Error).stack}`;
  process.stderr.write(inert(`${printable(text).replaceAll(/^(?=\S)/gm, 'donewhen: ')}\n`));
  const errors = error instanceof DonewhenError ? error.problems : [];
  if (json) printJson({ schemaVersion: 1, verdict: 'NOT_DONE', status: 'unverified', error: messageOf(error), errors });
}

export async function runProgram(args: string[]): Promise<number> {
  // `donewhen | head` closes the pipe early, which changes no verdict.
  process.stdout.on('error', () => {});
  let code: number = EXIT.done;
  const program = new Command('donewhen')
    .description("Decides whether a coding agent's work is really done.")
    .version(packageVersion())
    .addHelpText('after', AFTER_HELP)
    .showHelpAfterError('Run donewhen --help for the commands, or donewhen COMMAND --help for its options.')
    .exitOverride();
  const done: Done = (result) => {
    code = result;
  };
  defineVerdictCommands(program.commandsGroup('Verdicts:'), done);
  defineAgentCommands(program.commandsGroup('Agents:'), done);
  for (const define of [defineAuditCommand, defineJudgeCommand, defineReviewCommand, defineStatsCommand])
    define(program.commandsGroup('Evidence:'), done);
  try {
    await program.parseAsync(withDefaultCommand(program, args), { from: 'user' });
    return code;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.couldNotRun;
    reportFailure(error, args.includes('--json'));
    return EXIT.couldNotRun;
  }
}

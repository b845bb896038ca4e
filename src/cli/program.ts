import { Command, CommanderError } from 'commander';
import { HOOK_EVENTS } from '../harnesses/harness.js';
import { HARNESSES } from '../harnesses/index.js';
import { codeOf, DonewhenError, messageOf } from '../system/errors.js';
import { suggest } from '../system/nearest.js';
import { printable } from '../system/text.js';
import { packageVersion } from '../system/version.js';
import { EXIT, printJson } from './output.js';

const AGENTS = HARNESSES.map(({ id }) => id).join(', ');
const TASK = ['[task]', 'a task contract (YAML or a Markdown plan) that adds to done.yaml'] as const;
const CONFIG = ['--config <file>', 'use this contract in place of done.yaml'] as const;
const BASE = ['--base <rev>', 'compare with this revision'] as const;
const JSON_FLAG = ['--json', 'print one JSON object'] as const;

const AFTER_HELP = `
With no command, donewhen runs check.

Examples:
  donewhen init            write done.yaml and install the hooks
  donewhen                 is the work in this tree done?
  donewhen start PLAN.md   hold the agent to a task as well

Exit codes: 0 done, 1 not done, 2 donewhen could not run.`;

const collect = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(',').map((item) => item.trim()),
];

function withVerdictOptions(command: Command): Command {
  return command
    .option(...CONFIG)
    .option(...BASE)
    .option('--approve <id>', 'accept a finding for this run alone (repeatable)', collect)
    .option(...JSON_FLAG);
}

/** Each command's code is loaded only when it runs. */
function defineCommands(program: Command, done: (code: number) => void): void {
  program
    .command('init')
    .description("detect the project's commands, write done.yaml and install the hooks")
    .argument('[agents...]', `which to install hooks for: ${AGENTS} (default: those in use)`)
    .option('-y, --yes', 'ask nothing')
    .option('--local', "also write Claude Code's personal settings, which it loads from any subfolder")
    .option('--allowlist', "write deps.allow from today's manifests")
    .action(async (agents, flags) => done(await (await import('./commands/init.js')).initCommand(agents, flags)));

  withVerdictOptions(program.command('check'))
    .description('run the checks and guards on the working tree, and give the verdict')
    .argument(...TASK)
    .option('--check <id>', 'run only this check (repeatable); the others are unverified', collect)
    .action(async (task, flags) => done(await (await import('./commands/check.js')).checkCommand(task, flags)));

  withVerdictOptions(program.command('scan'))
    .description('look for weakened checks; needs no contract and runs no project code')
    .option('--commit <rev>', 'scan a commit, not the working tree')
    .action(async (flags) => done(await (await import('./commands/scan.js')).scanCommand(flags)));

  program
    .command('validate')
    .description('read the contract, run nothing, and name the criteria that have no check')
    .argument(...TASK)
    .option(...CONFIG)
    .option(...JSON_FLAG)
    .action(async (task, flags) => done((await import('./commands/validate.js')).validateCommand(task, flags)));

  program
    .command('start')
    .description('pin a task contract, and the tree as it is now as its base')
    .argument(...TASK)
    .option('--base <rev>', 'pin this revision as the base')
    .option('--clear', 'remove the pin')
    .action(async (task, flags) => done(await (await import('./commands/start.js')).startCommand(task, flags)));

  program
    .command('approve')
    .description('accept findings; for a person at a terminal')
    .argument('[ids...]', 'finding ids, or a rule for all of its findings (default: pick from a list)')
    .option(...CONFIG)
    .option(...BASE)
    .action(async (ids, flags) => done(await (await import('./commands/approve.js')).approveCommand(ids, flags)));

  program
    .command('uninstall')
    .description('remove the hooks and the instructions; done.yaml stays')
    .argument('[agents...]', 'which to remove them for (default: all in this project)')
    .option('-y, --yes', 'ask nothing')
    .action(async (agents, flags) =>
      done(await (await import('./commands/uninstall.js')).uninstallCommand(agents, flags)),
    );

  // For the help text. A real call goes straight from main.ts to hook/run.ts.
  program
    .command('hook')
    .description("what an agent's hooks call; reads the payload from standard input")
    .argument('<agent>', AGENTS)
    .argument('<event>', HOOK_EVENTS.join(', '))
    .option('--deadline <time>', "give up on a stop after this long; keep it below the hook's time-out", '570s');
}

/** `donewhen`, `donewhen --json` and `donewhen PLAN.md` mean `check`. */
function withDefaultCommand(program: Command, args: string[]): string[] {
  const [first = '-'] = args;
  const names = [...program.commands.map((command) => command.name()), 'help'];
  if (names.includes(first) || /^(-h|--help|-V|--version)$/.test(first)) return args;
  if (/^-|[./\\]/.test(first)) return ['check', ...args];
  throw new DonewhenError(`unknown command "${first}". ${suggest(first, names)}`);
}

function reportFailure(error: unknown, json: boolean): void {
  const known = error instanceof DonewhenError || codeOf(error) !== undefined;
  const text = known ? messageOf(error) : `an internal error, please report it: ${(error as Error).stack}`;
  process.stderr.write(`${printable(text).replaceAll(/^(?=\S)/gm, 'donewhen: ')}\n`);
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
  defineCommands(program, (result) => {
    code = result;
  });
  try {
    await program.parseAsync(withDefaultCommand(program, args), { from: 'user' });
    return code;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.couldNotRun;
    reportFailure(error, args.includes('--json'));
    return EXIT.couldNotRun;
  }
}

import type { Command } from 'commander';
import { BASE, CONFIG, collect, type Done, JSON_FLAG, TASK, withVerdictOptions } from './options.js';

/** Each command's code is loaded only when it runs. */
export function defineVerdictCommands(program: Command, done: Done): void {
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
}

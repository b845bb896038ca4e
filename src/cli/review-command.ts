import type { Command } from 'commander';
import { BASE, CONFIG, type Done, JSON_FLAG, TASK } from './options.js';

export function defineReviewCommand(program: Command, done: Done): void {
  program
    .command('review')
    .description('Have a fresh agent hold the diff against the plan')
    .argument(...TASK)
    .option('--agent <agent>', "a client or a command (default: the contract's, or the first one installed)")
    .option('--model <model>', "the reviewer's model")
    .option('--timeout <time>', 'how long the reviewer may take (default: 10m)')
    .option(...CONFIG)
    .option(...BASE)
    .option('--print', 'print the packet for any other reviewer, and send nothing')
    .option(...JSON_FLAG)
    .action(async (task, flags) => done(await (await import('./commands/review.js')).reviewCommand(task, flags)));
}

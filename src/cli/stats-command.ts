import type { Command } from 'commander';
import { type Done, JSON_FLAG } from './options.js';

export function defineStatsCommand(program: Command, done: Done): void {
  program
    .command('stats')
    .description('show what the gate has done lately, and what the judge would have done')
    .option('--days <number>', 'count only the last so many days')
    .option('--turns', 'list every turn that the judge saw')
    .option(...JSON_FLAG)
    .action(async (flags) => done(await (await import('./commands/stats.js')).statsCommand(flags)));
}

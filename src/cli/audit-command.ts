import type { Command } from 'commander';
import { BASE, CONFIG, type Done, JSON_FLAG } from './options.js';

export function defineAuditCommand(program: Command, done: Done): void {
  program
    .command('audit')
    .description("hold an agent's claims against the evidence")
    .argument('<paths...>', 'transcripts and folders of them, or one answer to prompt --schema')
    .option('--harness <agent>', 'whose transcripts they are (default: detected)')
    .option('--task <file>', 'a task contract that adds to done.yaml')
    .option(...CONFIG)
    .option(...BASE)
    .option(...JSON_FLAG)
    .action(async (paths, flags) => done(await (await import('./commands/audit.js')).auditCommand(paths, flags)));
}

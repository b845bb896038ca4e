import type { Command } from 'commander';
import { HOOK_EVENTS } from '../harnesses/harness.js';
import { HARNESSES } from '../harnesses/index.js';
import type { Done } from './options.js';

const AGENTS = HARNESSES.map(({ id }) => id).join(', ');

export function defineAgentCommands(program: Command, done: Done): void {
  program
    .command('init')
    .description("detect the project's commands, write done.yaml and install the hooks")
    .argument('[agents...]', `which to install hooks for: ${AGENTS} (default: those in use)`)
    .option('-y, --yes', 'ask nothing')
    .option('--local', "also write Claude Code's personal settings, which it loads from any subfolder")
    .option('--allowlist', "write deps.allow from today's manifests")
    .action(async (agents, flags) => done(await (await import('./commands/init.js')).initCommand(agents, flags)));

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

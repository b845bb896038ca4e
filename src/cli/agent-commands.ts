import { type Command, Option } from 'commander';
import { DEFAULT_DEADLINE, HOOK_EVENTS } from '../harnesses/harness.js';
import { HARNESSES } from '../harnesses/index.js';
import { CONFIG, type Done, JSON_FLAG, TASK } from './options.js';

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

  program
    .command('doctor')
    .description('prove that each installed hook would block, and name what keeps one from running')
    .action(async () => done(await (await import('./commands/doctor.js')).doctorCommand()));

  program
    .command('run')
    .description('drive a headless agent until the verdict is DONE')
    .argument('<agent>', `${AGENTS}, or a command with {prompt} in it`)
    .argument('<prompt>', 'what to do')
    .argument('[arguments...]', 'after --, passed on to the agent')
    .option('--task <file>', 'pin this task contract for the run')
    .option('--rounds <count>', 'start the agent at most this often (default: one more than hook.max_send_backs)')
    .option('--time <time>', 'end the agent after this long in all', '2h')
    .option('--resume <command>', 'for a command: how to continue its session (default: start it again)')
    .option(...JSON_FLAG)
    .action(async (agent, prompt, extra, flags) =>
      done(await (await import('./commands/run.js')).runCommand(agent, prompt, extra, flags)),
    );

  program
    .command('prompt')
    .description('print the contract as text to give to an agent')
    .argument(...TASK)
    .option(...CONFIG)
    .addOption(new Option('--goal', 'as a /goal condition').conflicts('schema'))
    .option('--schema', 'as a JSON Schema for the final answer')
    .action(async (task, flags) => done((await import('./commands/prompt.js')).promptCommand(task, flags)));

  program
    .command('mcp')
    .description('serve the contract, check and scan over MCP on standard input and output')
    .action(async () => done(await (await import('./commands/mcp.js')).mcpCommand()));

  // For the help text. A real call goes straight from main.ts to hook/run.ts.
  program
    .command('hook')
    .description("what an agent's hooks call; reads the payload from standard input")
    .argument('<agent>', AGENTS)
    .argument('<event>', HOOK_EVENTS.join(', '))
    .option(
      '--deadline <time>',
      "give up on a stop after this long; keep it below the hook's time-out",
      DEFAULT_DEADLINE,
    );
}

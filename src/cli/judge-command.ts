import { type Command, Option } from 'commander';
import { CONFIG, type Done } from './options.js';

export function defineJudgeCommand(program: Command, done: Done): void {
  program
    .command('judge')
    .description("say where a turn stands, from the request and the agent's final message")
    .argument('[state]', 'a JSON file of {request, last_reply}, or one such object a line (default: standard input)')
    .option('--spec <file>', 'take the question, thresholds and routes from this Bandwise spec')
    .addOption(
      new Option('--backend <name>', 'who answers (default: offline)').choices(['offline', 'system-one', 'agent']),
    )
    .option('--agent <agent>', 'ask this agent, or this command')
    .option('--base-url <url>', 'ask this System One server')
    .option('--model <name>', 'the model to ask')
    .option('--timeout <time>', "give up on a model's answer after this long")
    .addOption(
      new Option('--mode <mode>', 'report the action of this mode')
        .choices(['shadow', 'controlled'])
        .default('controlled'),
    )
    .option(...CONFIG)
    .option('--exit-code', 'exit 1 if a turn would be sent back')
    .option('--json', 'print one JSON object a turn')
    .action(async (state, flags) => done(await (await import('./commands/judge.js')).judgeCommand(state, flags)));
}

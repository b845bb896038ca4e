import { type Command, Option } from 'commander';
import { BASE, CONFIG, collect, type Done, JSON_FLAG, TASK, withReportOptions, withVerdictOptions } from './options.js';

const ONLY = ['--check <id>', 'run only this check (repeatable); the others are unverified'] as const;
const MANIFEST = ['--manifest <file>', "the bundle's manifest"] as const;

function defineVerify(program: Command, done: Done): void {
  const alone = (flag: string, description: string): Option =>
    new Option(flag, description).conflicts(['check', 'shard']);
  withReportOptions(withVerdictOptions(program.command('verify')))
    .description('give the verdict on a commit, from clean checkouts, with an evidence bundle')
    .argument(...TASK)
    .option('--commit <rev>', 'the commit to verify (default: HEAD)')
    .option(...ONLY, collect)
    .option('--shard <i/n>', 'run one of n parts of the checks, for bundle merge to join')
    .addOption(alone('--validate', 'only read the contract, and answer in JSON').conflicts('verifyBundle'))
    .addOption(alone('--verify-bundle', 'only check a bundle, and answer in JSON'))
    .option(...MANIFEST)
    .action(async (task, flags) => done(await (await import('./commands/verify.js')).verifyCommand(task, flags)));

  const bundle = program.command('bundle').description('check an evidence bundle, or join those of shards');
  bundle
    .command('verify')
    .description('hold every file of a bundle against its manifest')
    .argument('[folder]', 'the bundle (default: the one that verify wrote)')
    .option(...MANIFEST)
    .option(...JSON_FLAG)
    .action(async (folder, flags) => done((await import('./commands/bundle.js')).bundleVerifyCommand(folder, flags)));
  withReportOptions(bundle.command('merge'))
    .description('join the bundles of shards into one, with one verdict')
    .argument('<bundles...>', 'bundles, their manifests, or a folder of bundles')
    .option(...JSON_FLAG)
    .action(async (paths, flags) => done((await import('./commands/bundle.js')).bundleMergeCommand(paths, flags)));

  // These two are called by a browser check and by the GitHub Action.
  program
    .command('browse', { hidden: true })
    .action(async () => (await import('./commands/browse.js')).browseCommand());
  program
    .command('github-approvals', { hidden: true })
    .option('--allow-author')
    .action(async (flags) =>
      done(await (await import('./commands/github-approvals.js')).githubApprovalsCommand(flags)),
    );
}

/** Each command's code is loaded only when it runs. */
export function defineVerdictCommands(program: Command, done: Done): void {
  withReportOptions(withVerdictOptions(program.command('check')))
    .description('run the checks and guards on the working tree, and give the verdict')
    .argument(...TASK)
    .option(...ONLY, collect)
    .action(async (task, flags) => done(await (await import('./commands/check.js')).checkCommand(task, flags)));

  defineVerify(program, done);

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

// npm run bench -- real PATH. It works on a clone, to which it adds a contract and a test file.
import { printCommands, timeCommands } from './commands.mjs';
import { timeHooks } from './hooks.mjs';
import { generate } from './support.mjs';

export async function run(path) {
  if (!path) throw new Error('usage: npm run bench -- real PATH');
  const repo = generate(path);
  try {
    // Without a remote, the base is the commit that holds the contract.
    repo.git('remote', 'remove', 'origin');
    await timeHooks(repo);
    printCommands('The same repository, with 10 files changed', [await timeCommands(repo, 1)]);
  } finally {
    repo.remove();
  }
}

// Hooks run at every turn, so they skip the argument parser and all that the other commands load.
const args = process.argv.slice(1);
// Under `node -e "require('donewhen/cli')" …` there is no script path before the arguments.
if (!process.execArgv.includes('-e')) args.shift();

const isHook = args[0] === 'hook' && args.length > 1 && !args.some((arg) => arg === '--help' || arg === '-h');
// A run that ends with no result has not passed. For a hook that is 1, since clients take 2 for a block.
let exitCode = isHook ? 1 : 2;
process.once('beforeExit', () => {
  process.exitCode = exitCode;
});
const finished = isHook
  ? import('./hook/run.js').then(({ runHook }) => runHook(args.slice(1)))
  : import('./program.js').then(({ runProgram }) => runProgram(args));

void finished.then((code) => {
  exitCode = code;
});

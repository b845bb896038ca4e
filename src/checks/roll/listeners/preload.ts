// Every Node process of a check loads this first. Nearly all are no test runner, and must not notice it.
import { dirname, join } from 'node:path';
import { listenToNodeTest, listenToTestFile } from './node-test.js';
import { hasBegun, isListening, realFile, safely } from './recorder.js';
import { listenToVitest } from './vitest.js';

/** node:test cannot be seen being imported, but it handles uncaught exceptions from its first test on. */
function awaitNodeTest(): void {
  const notice = (event: unknown): void => {
    const { moduleLoadList = [] } = process as { moduleLoadList?: string[] };
    if (event !== 'uncaughtException' || !moduleLoadList.includes('NativeModule internal/test_runner/harness')) return;
    process.off('newListener', notice);
    if (!hasBegun()) safely(listenToNodeTest);
  };
  process.on('newListener', notice);
}

function recognise(): void {
  const main = realFile(process.argv[1] ?? '');
  if (process.env.NODE_TEST_CONTEXT) listenToTestFile();
  else if (process.execArgv.includes('--test')) listenToNodeTest();
  else if (/[\\/]vitest[\\/]vitest\.mjs$/.test(main)) listenToVitest(join(dirname(main), 'dist'));
  else awaitNodeTest();
}

if (isListening()) safely(recognise);

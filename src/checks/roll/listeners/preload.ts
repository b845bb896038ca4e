// Every Node process of a check loads this first. Nearly all are no test runner, and must not notice it.

import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type JestCore, listenToJest } from './jest.js';
import { listenToMocha, type Mocha } from './mocha.js';
import { listenToNodeTest, listenToTestFile } from './node-test.js';
import { begin, hasBegun, isListening, keepShims, realFile, safely } from './recorder.js';
import { listenToVitest } from './vitest.js';

export { PlaywrightReporter as default } from './playwright.js';

const RUNS_SCRIPTS = /^(?:p?np[mx]|yarn|cross-env|concurrently)\b/;

/** node:test cannot be seen being imported, but it handles uncaught exceptions from its first test on. */
function awaitNodeTest(main: string): void {
  // A test file that is run directly may exit before that.
  if (/[._-](?:test|spec)\.[cm]?[jt]sx?$/.test(main))
    process.on('exit', () =>
      safely(() => !hasBegun() && /['"]node:test['"]/.test(readFileSync(main, 'utf8')) && begin('node:test')),
    );
  const notice = (event: unknown): void => {
    const { moduleLoadList = [] } = process as { moduleLoadList?: string[] };
    if (event !== 'uncaughtException' || !moduleLoadList.includes('NativeModule internal/test_runner/harness')) return;
    process.off('newListener', notice);
    if (!hasBegun()) safely(listenToNodeTest);
  };
  process.on('newListener', notice);
}

/** Jest and mocha are known by their modules, since many tools run them as libraries. */
function awaitLibraries(): void {
  const loader = require('node:module');
  const load = loader._load;
  let found = false;
  const notice = (request: string, exported: JestCore & { prototype?: Mocha }): void => {
    if (request === '@jest/core') listenToJest(exported);
    else if (exported.prototype?.loadFiles) listenToMocha(exported.prototype);
    else return;
    found = true;
    if (loader._load === loadAndNotice) loader._load = load;
  };
  function loadAndNotice(this: unknown, request: string, ...rest: unknown[]): unknown {
    const exported = load.call(this, request, ...rest);
    // In a cycle of requires, mocha is still a plain object.
    const isCandidate = request === '@jest/core' || (typeof exported === 'function' && /mocha/.test(request));
    if (isCandidate && !found) safely(() => notice(request, exported));
    return exported;
  }
  loader._load = loadAndNotice;
}

function recognise(): void {
  const main = realFile(process.argv[1] ?? '').replace(/\\/g, '/');
  if (RUNS_SCRIPTS.test(basename(main))) keepShims();
  if (process.env.NODE_TEST_CONTEXT) listenToTestFile();
  else if (process.execArgv.includes('--test')) listenToNodeTest();
  else if (main.endsWith('/vitest/vitest.mjs')) listenToVitest(join(dirname(main), 'dist'));
  else if (/\/(?:playwright|@playwright\/test)\/cli\.js$/.test(main) && process.argv[2] === 'test')
    process.env.PW_TEST_REPORTER ??= __filename;
  else {
    awaitNodeTest(main);
    awaitLibraries();
  }
}

if (isListening()) safely(recognise);

import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { join } from 'node:path';
import { onTestFinished, type TestContext } from 'vitest';
import { contract, type Folder, project } from '../support/project.js';

export const withChecks = (verify: object[], files = {}, keys = {}) =>
  project({ 'done.yaml': contract({ verify, ...keys }), ...files });

/** An agent-done-check.json in which every check proves one criterion. */
export const dropInConfig = (checks: object[], keys = {}) =>
  JSON.stringify(
    {
      version: 1,
      criteria: [{ id: 'all', description: 'It works.' }],
      checks: checks.map((check, index) => ({ id: `c${index}`, criteria: ['all'], ...check })),
      ...keys,
    },
    null,
    2,
  );

export const dropIn = (checks: object[], files = {}, keys = {}) =>
  project({ 'agent-done-check.json': dropInConfig(checks, keys), ...files });

export const byId = (report, pick = (check) => check.status) =>
  Object.fromEntries(report.checks.map((check) => [check.id, pick(check)]));

export const readJson = (folder: Folder, path: string) => JSON.parse(folder.read(path));

/** Every file under a folder, as one text. */
export const everythingIn = (folder: Folder, path: string) =>
  readdirSync(folder.path(path), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => folder.read(join(entry.parentPath, entry.name)))
    .join('\n');

/** Runs the CLI while this process goes on answering requests. */
export async function jsonLater(folder: Folder, args = 'verify', env = {}) {
  const { code, stdout } = await folder.start([...args.split(' '), '--json'], { env }).finished;
  return { code, ...JSON.parse(stdout) };
}

/** A loopback server for the length of one test. */
export async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { origin: `http://127.0.0.1:${server.address().port}`, close };
}

/** A program's path. Without it the test is skipped, except in CI, where it fails. */
export function need({ skip }: TestContext, program: string) {
  const path = spawnSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).stdout.trim();
  if (!path && process.env.CI === 'true') throw new Error(`${program} is not on PATH. Source .ci/install-browser.`);
  if (!path) skip(`${program} is not on PATH; .ci/install-browser installs it`);
  return path;
}

export async function openChromium(context: TestContext) {
  const executablePath = need(context, 'chromium');
  const { chromium } = await import('playwright-core');
  const browser = await chromium.launch({ executablePath, args: ['--disable-quic'], handleSIGTERM: false });
  onTestFinished(() => browser.close());
  return browser;
}

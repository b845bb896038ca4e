import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join, resolve } from 'node:path';
import type { Browser, BrowserType } from 'playwright-core';
import { messageOf } from '../../system/errors.js';
import type { BrowserJob } from './job.js';

const PACKAGES = ['playwright', 'playwright-core', '@playwright/test'];
const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'chrome.exe'];

export const firstLine = (error: unknown): string => messageOf(error).split('\n')[0] ?? '';

function loadPlaywright({ searched, check }: BrowserJob): BrowserType {
  for (const folder of searched) {
    const load = createRequire(resolve(folder, 'package.json'));
    const name = PACKAGES.find((each) => load.resolve.paths(each)?.some((path) => existsSync(join(path, each))));
    if (!name) continue;
    const [major = 0, minor = 0] = load(`${name}/package.json`).version.split('.').map(Number);
    // An older one ignores the description, and would pass the step whatever it is.
    if (major === 1 && minor < 60 && check.steps.some(({ action }) => action === 'expectAccessibleDescription'))
      throw new Error('expectAccessibleDescription needs Playwright 1.60 or later');
    return load(name)[check.engine];
  }
  throw new Error('Playwright was not found. Run: npm install --save-dev playwright-core');
}

/** Undefined stands for the build that Playwright itself installed. */
function executables({ check, chromium }: BrowserJob): (string | undefined)[] {
  if (check.engine !== 'chromium') return [undefined];
  if (chromium) return [chromium];
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const onPath = PROGRAMS.flatMap((name) => folders.map((folder) => join(folder, name)));
  return [undefined, ...onPath.filter((file) => existsSync(file)).slice(0, 1)];
}

/** Throws an error that says how to get what is missing. */
export async function openBrowser(job: BrowserJob): Promise<Browser> {
  const { engine } = job.check;
  const type = loadPlaywright(job);
  let cause = `${engine} was not found`;
  for (const executablePath of executables(job)) {
    try {
      return await type.launch({ executablePath, args: engine === 'chromium' ? ['--disable-quic'] : [] });
    } catch (error) {
      if (executablePath || existsSync(type.executablePath())) cause = `${engine} did not start (${firstLine(error)})`;
    }
  }
  const other = engine === 'chromium' ? 'Put it on PATH, name it in DONEWHEN_CHROMIUM, or run' : 'Run';
  throw new Error(`${cause}. ${other}: npx playwright-core install ${engine}`);
}

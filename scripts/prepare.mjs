// npm runs this after an install in the checkout, before a pack, and when it installs donewhen from a git URL.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { npm_config_global, npm_config_global_prefix: prefix = '', _PACOTE_NO_PREPARE_: fromGit } = process.env;

// For `npm install -g GIT_URL`, npm passes -g on to the install that should prepare its temporary clone. That one
// leaves out the build tools, and links the clone where the package is about to be unpacked.
if (!existsSync('node_modules/esbuild')) {
  execSync('npm ci --global=false --location=project --prefix=. --include=dev --ignore-scripts', { stdio: 'inherit' });
}
const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'donewhen');
if (fromGit && npm_config_global === 'true' && existsSync(installed) && realpathSync(installed) === realpathSync('.')) {
  unlinkSync(installed);
  mkdirSync(installed);
}

await import('./build.mjs');

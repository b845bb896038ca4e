import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';

const PACKAGES =
  /^(node_modules|vendor|bower_components|jspm_packages|\.yarn|\.pnp\..*|\.bundle|__pypackages__|Pods|deps)$/;

/** What tools keep to save time, or write about a run. It is of the user's code as it is now, and is made anew. */
const CACHE =
  /^(\.(git|cache|parcel-cache|turbo|nx|vite|vite-temp|vitest|swc|angular|gradle|wireit|tox|nox|hypothesis|nyc_output|eslintcache|testmondata|DS_Store|idea|direnv|pnpm-store|coverage(\..*)?|\w+_cache|phpunit.*cache)|__pycache__|htmlcov|test-results|playwright-report|.*\.(tsbuildinfo|pyc|log|pid))$/;
const CACHE_AMONG_PACKAGES = /^\.(cache|vite|vite-temp|vitest|tmp)$/;
const INSIDE_PACKAGES = /[\\/](node_modules|site-packages|vendor|\.yarn)([\\/]|$)/;

export const isVirtualEnvironment = (folder: string): boolean => existsSync(join(folder, 'pyvenv.cfg'));

/** Whether a path is what a package manager installed. */
export const holdsPackages = (path: string): boolean => PACKAGES.test(basename(path)) || isVirtualEnvironment(path);

export function isCache(name: string, folder: string): boolean {
  if (name !== 'target' && name !== 'coverage' && !CACHE.test(name)) return false;
  if (INSIDE_PACKAGES.test(folder)) return basename(folder) === 'node_modules' && CACHE_AMONG_PACKAGES.test(name);
  if (name === 'target') return ['Cargo.toml', 'pom.xml', 'build.sbt'].some((file) => existsSync(join(folder, file)));
  return name !== 'coverage' || existsSync(join(folder, 'package.json'));
}

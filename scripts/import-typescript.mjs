import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

/** Imports a TypeScript module, which Node 20 cannot do by itself. */
export async function importTypeScript(entry) {
  const outfile = resolve('node_modules/.cache', `${entry.replaceAll(/\W/g, '-')}.mjs`);
  await build({ entryPoints: [entry], outfile, bundle: true, format: 'esm', platform: 'node', packages: 'external' });
  return import(pathToFileURL(outfile));
}

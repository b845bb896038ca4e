import { fileURLToPath } from 'node:url';

/** A file in `dist/assets`. This module is two folders below the package root, in the source and in every bundle. */
export function assetPath(name: string): string {
  return fileURLToPath(new URL(`../../dist/assets/${name}`, import.meta.url));
}

import type { Tree } from '../../repo/change.js';
import { readManifests } from './manifests.js';

/** What an allowlist must name for today's manifests to satisfy it, sorted. */
export async function listDirectDependencies(tree: Tree): Promise<string[]> {
  const manifests = await readManifests(tree);
  const own = new Set(manifests.flatMap(({ ecosystem, own }) => (own ? [ecosystem.canonical(own)] : [])));
  const names = new Map<string, string>();
  for (const { ecosystem, dependencies } of manifests) {
    for (const { name, registry } of dependencies) {
      if (!registry && !own.has(ecosystem.canonical(name))) names.set(ecosystem.canonical(name), name);
    }
  }
  return [...new Set(names.values())].sort();
}

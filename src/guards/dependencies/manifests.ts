import type { Tree } from '../../repo/change.js';
import type { Ecosystem, Manifest } from './ecosystem.js';
import { ecosystemOf } from './ecosystems/index.js';

interface ManifestFile extends Manifest {
  ecosystem: Ecosystem;
}

/** Every readable manifest of a tree. A malformed one is reported when it is the file that changed. */
export async function readManifests(tree: Tree, only?: Ecosystem): Promise<ManifestFile[]> {
  const paths = tree.paths().filter((path) => (!only || only.manifests.test(path)) && ecosystemOf(path));
  const reads = [...tree.read(paths)].map(async ([path, text]) => {
    const ecosystem = ecosystemOf(path);
    return ecosystem ? [{ ecosystem, ...(await ecosystem.read(text, path)) }] : [];
  });
  return (await Promise.allSettled(reads)).flatMap((read) => (read.status === 'fulfilled' ? read.value : []));
}

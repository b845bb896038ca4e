import { Git } from '../repo/git.js';
import type { Repository } from '../repo/repository.js';
import { Store } from '../state/store.js';

/** Gives `work` the way into a repository and its store, and clears the run's scratch files afterwards. */
export async function withWorkspace<T>(repository: Repository, work: (git: Git) => T | Promise<T>): Promise<T> {
  const store = new Store(repository.gitDir);
  try {
    return await work(new Git(repository, store));
  } finally {
    store.close();
  }
}

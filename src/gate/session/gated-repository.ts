import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { STANDING_CONTRACT } from '../../contract/model.js';
import { findRepository, type Repository } from '../../repo/repository.js';
import { Store } from '../../state/store.js';
import { readPin } from '../pin.js';
import { recordOf } from './record.js';

export function hasContract({ root, gitDir }: Repository): boolean {
  return existsSync(join(root, STANDING_CONTRACT)) || readPin(new Store(gitDir)) !== undefined;
}

/**
 * The repository that a hook in this folder is about. An agent that steps into a submodule is still at work on the
 * repository around it; one that steps into a linked worktree has moved there.
 */
export function gatedRepository(cwd: string, sessionId: string): Repository | undefined {
  const chain: Repository[] = [];
  for (let found = findRepository(cwd); found; found = findRepository(dirname(found.root))) {
    if (new Store(found.gitDir).has(recordOf('sessions', sessionId))) return found;
    chain.push(found);
    if (found.gitDir !== found.commonDir || dirname(found.root) === found.root) break;
  }
  return chain.find(hasContract) ?? chain[0];
}

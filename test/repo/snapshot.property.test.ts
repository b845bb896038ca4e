import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Git } from '../../src/repo/git.js';
import { requireRepository } from '../../src/repo/repository.js';
import { takeSnapshot } from '../../src/repo/snapshot.js';
import { Store } from '../../src/state/store.js';
import { project } from '../support/project.js';

const path = fc.constantFrom('a', 'b', 'd', 'd/a', 'd/e/b');
const step = fc.oneof(
  {
    weight: 3,
    arbitrary: fc
      .tuple(path, fc.nat(2))
      .map(([name, n]) => `rm -rf ${name}; mkdir -p $(dirname ${name}); echo ${n} > ${name}`),
  },
  path.map((name) => `rm -rf ${name}`),
  path.map((name) => `rm -rf ${name}; ln -s b ${name}`),
  path.chain((name) =>
    fc
      .constantFrom(
        'add',
        'add -N',
        'rm -r --cached',
        'update-index --assume-unchanged',
        'update-index --skip-worktree',
      )
      .map((verb) => `git ${verb} ${name}`),
  ),
  fc.constantFrom('git commit -qam x', 'git stash -q', 'git stash pop', 'chmod +x a'),
);

test('after any steps, the snapshot is what a fresh index would hold', () => {
  fc.assert(
    fc.property(fc.array(step, { minLength: 4, maxLength: 10 }), (steps) => {
      const repo = project({ a: '0\n', 'd/a': '0\n' });
      const repository = requireRepository(repo.root);
      const base = repo.sh('git rev-parse HEAD^{tree}');
      for (const command of steps) {
        repo.exec('sh', ['-c', command]);
        const store = new Store(repository.gitDir);
        const { tree } = takeSnapshot(new Git(repository, store), base);
        store.close();
        expect(tree).toBe(repo.sh('export GIT_INDEX_FILE=../fresh; rm -f ../fresh; git add -A; git write-tree'));
      }
    }),
    { seed: 1, numRuns: 25 },
  );
});

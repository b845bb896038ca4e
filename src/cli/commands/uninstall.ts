import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { confirm } from '@clack/prompts';
import { STANDING_CONTRACT } from '../../contract/model.js';
import { refuseAgent } from '../../gate/person.js';
import { withWorkspace } from '../../gate/workspace.js';
import type { Harness } from '../../harnesses/harness.js';
import { HARNESSES } from '../../harnesses/index.js';
import { harnessesNamed } from '../../harnesses/named.js';
import { requireRepository } from '../../repo/repository.js';
import { isUserWide } from '../../setup/edits.js';
import { isInstalled, planUninstall } from '../../setup/install.js';
import { EXIT, printLines } from '../output.js';
import { answerTo, atTerminal } from '../questions.js';

export function uninstallCommand(names: string[], { yes }: { yes?: boolean }): Promise<number> {
  refuseAgent('remove the hooks');
  return withWorkspace(requireRepository(process.cwd()), async (git) => {
    const chosen: Harness[] = harnessesNamed(names);
    const left: string[] = [];
    // Other projects may rely on a user-wide hook, so it goes only by name or after a question.
    for (const harness of names.length > 0 ? [] : HARNESSES) {
      const { id, hooks } = harness;
      const message = `Remove the hooks from ${hooks.file}, which serves all your projects?`;
      if (!isUserWide(hooks.file)) chosen.push(harness);
      else if (!isInstalled(git.repository.root, harness)) continue;
      else if (!yes && atTerminal() && (await answerTo(confirm({ message })))) chosen.push(harness);
      else
        left.push(
          `${hooks.file} serves all your projects and still has its hooks. To remove them: donewhen uninstall ${id}`,
        );
    }
    const edits = planUninstall(git, chosen);
    edits.apply();
    const changed = edits.all.filter(({ before, after }) => before !== after);
    const lines = changed.map(
      ({ file, what, after }) => `${after === undefined ? 'deleted' : 'updated'} ${file} (${what})`,
    );
    if (names.length === 0 && existsSync(join(git.repository.root, STANDING_CONTRACT)))
      left.push(`${STANDING_CONTRACT} is yours, and stays.`);
    printLines([...(lines.length > 0 ? lines : ['No hooks were installed here.']), ...left]);
    return EXIT.done;
  });
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { STANDING_CONTRACT } from '../contract/model.js';
import { listDirectDependencies } from '../guards/dependencies/index.js';
import type { Tree } from '../repo/change.js';
import { contractTemplate } from './contract-template.js';
import type { ProposedCheck } from './detect/index.js';
import { unreadProse } from './detect/prose.js';
import type { Edits } from './edits.js';
import { LOCAL_PACKAGE } from './hook-command.js';

export const ALLOWLIST = 'deps.allow';

export function planContract(
  root: string,
  tree: Tree,
  edits: Edits,
  checks: ProposedCheck[],
  allowlist: boolean,
): void {
  const schema = `${LOCAL_PACKAGE}/schemas/done.schema.json`;
  const write = (): string =>
    contractTemplate({
      checks,
      prose: unreadProse(tree),
      schema: existsSync(join(root, schema)) ? schema : undefined,
      allowlist: allowlist ? ALLOWLIST : undefined,
    });
  edits.change(STANDING_CONTRACT, 'what done means', (text) => text ?? write());
}

export async function planAllowlist(tree: Tree, edits: Edits): Promise<void> {
  const lines = [
    '# The packages that this project may depend on, one a line. A person adds to it.',
    ...(await listDirectDependencies(tree)),
    '',
  ];
  edits.change(ALLOWLIST, 'the allowed packages', (text) => text ?? lines.join('\n'));
}

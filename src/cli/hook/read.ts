// Keeps an agent out of forbidden sources. It is loaded only for a call that names something like one.
import { resolve } from 'node:path';
import { type Watch, writeWatch } from '../../gate/session/watch.js';
import { forbiddenAmong } from '../../gate/sources/forbidden.js';
import { shellReads } from '../../gate/sources/shell-reads.js';
import { type Answer, SIGNATURE } from '../../harnesses/harness.js';
import type { Repository } from '../../repo/repository.js';
import { Store } from '../../state/store.js';
import { listSome, oneLine } from '../../system/text.js';
import { type HookCall, identityOf } from './call.js';

const MOST_KEPT = 50;

export async function onRead(repository: Repository, call: HookCall, watch: Watch): Promise<Answer> {
  const { root, gitDir } = repository;
  const { tool, folders } = call.input;
  const files =
    tool?.kind === 'shell' ? shellReads(tool.command, tool.folder) : tool?.kind === 'read' ? tool.paths : [];
  const among = ({ unreadable }: Watch): string[] =>
    forbiddenAmong(root, resolve(folders[0] ?? '.'), files, unreadable?.patterns ?? []);
  if (among(watch).length === 0) return {};
  // A person may have approved a looser contract, which leaves no mark on its file.
  const current = (await (await import('./early-word.js')).freshWatch(repository, call)) ?? watch;
  const paths = among(current);
  if (paths.length === 0) return {};
  const opening = `${SIGNATURE} The contract forbids ${oneLine(listSome(paths))} as a source.`;
  if (call.event === 'pre-tool')
    return {
      refuse: true,
      toAgent: `${opening} Do not read it any other way. If the other sources lack what you need, ask the person.`,
    };
  const trespassed = [...new Set([...(current.trespassed ?? []), ...paths])].slice(0, MOST_KEPT);
  writeWatch(new Store(gitDir), identityOf(call).id, { ...current, trespassed });
  return { toAgent: `${opening} Rely on nothing that you read there. The person will be told.` };
}

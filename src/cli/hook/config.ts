import { filesWithStopHook, settingsText } from '../../gate/session/hook-presence.js';
import { readSession, writeSession } from '../../gate/session/record.js';
import { readWatch } from '../../gate/session/watch.js';
import { type Answer, SIGNATURE } from '../../harnesses/harness.js';
import type { Repository } from '../../repo/repository.js';
import { Store } from '../../state/store.js';
import { pathFrom } from '../../system/paths.js';
import { type HookCall, identityOf } from './call.js';

const SWITCH_OFF = /"disableAllHooks"\s*:\s*true|"DONEWHEN_\w+"\s*:/;

/** Keeps a running session's hooks on. The client honours that for this session only, so the person is told. */
export async function onConfig({ root, gitDir }: Repository, call: HookCall): Promise<Answer> {
  const store = new Store(gitDir);
  const session = readSession(store, identityOf(call).id);
  if (!session || !call.input.file) return {};
  const file = pathFrom(root, call.input.file);
  const removed =
    readWatch(store, session.id)?.hookFiles.includes(file) && filesWithStopHook(root, call.harness).length === 0;
  if (!removed && !SWITCH_OFF.test(settingsText(root, file))) return {};
  const alert = `donewhen: ${file} was changed to switch the hooks off. They stay on for this session, but not for the next unless that edit is undone.`;
  writeSession(store, { ...session, alert });
  return {
    refuse: true,
    toAgent: `${SIGNATURE} Hooks cannot be switched off in a running session. Put ${file} back as it was.`,
    toPerson: alert,
  };
}

import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { STANDING_CONTRACT } from '../contract/model.js';
import { type Harness, SIGNATURE } from '../harnesses/harness.js';
import { RUN_VARIABLE } from '../harnesses/index.js';
import { createEmptyRepository } from '../repo/repository.js';
import { runProcess } from '../system/process.js';
import { clip, oneLine } from '../system/text.js';

const PROBE_TIMEOUT_MS = 60_000;

/** A reply with its wording taken out, so that two can be compared by shape. */
function shapeOf(json: string): string | undefined {
  try {
    return JSON.stringify(JSON.parse(json || '{}'), (_, value) =>
      typeof value === 'string' && value.includes('donewhen') ? '' : value,
    );
  } catch {
    return undefined;
  }
}

/** Gives the installed command a stop in a scratch repository whose check fails. Undefined if it blocks; otherwise, what it did. */
export async function probeStopHook(root: string, harness: Harness, command: string): Promise<string | undefined> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'donewhen-doctor-')));
  try {
    createEmptyRepository(scratch);
    writeFileSync(join(scratch, STANDING_CONTRACT), 'verify: [{ id: probe, run: exit 1 }]\n');
    const payload = harness.sampleStop(scratch, 'doctor');
    const output = { stdout: '', stderr: '' };
    const end = await runProcess({
      command,
      cwd: root,
      env: { ...process.env, [RUN_VARIABLE]: undefined, DONE_BASE: undefined, CLAUDE_PROJECT_DIR: root },
      stdin: JSON.stringify(payload),
      signal: AbortSignal.timeout(PROBE_TIMEOUT_MS),
      onOutput(stream, chunk) {
        output[stream] = clip(output[stream] + chunk, 100_000);
      },
    });
    const { json = {}, exitCode = 0 } = harness.reply(
      { refuse: true, toAgent: SIGNATURE, toPerson: SIGNATURE },
      'stop',
      payload,
    );
    const said = output.stdout + output.stderr;
    if (end.how !== 'exited') return 'it did not finish';
    const blocked =
      end.code === exitCode && said.includes(SIGNATURE) && shapeOf(output.stdout) === shapeOf(JSON.stringify(json));
    const cause = /^.*(Cannot find module|not found).*/m.exec(said)?.[0] ?? said;
    return blocked ? undefined : `exit ${end.code}, ${clip(oneLine(cause), 200) || 'no output'}`;
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

import { dirname } from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { readSessions } from '../gate/session/record.js';
import { type Binding, DEFAULT_DEADLINE, type Harness, type Obstacle, type Payload } from '../harnesses/harness.js';
import { objectAt } from '../harnesses/payload.js';
import type { Git } from '../repo/git.js';
import { parseDuration } from '../system/duration.js';
import { DonewhenError } from '../system/errors.js';
import { readSettings } from './edits.js';
import { STOP_TIMEOUT_SECONDS } from './hook-command.js';
import { type InstalledHook, installedHooks, missingBindings } from './hook-files.js';
import { forbidsSources, hookFilesOf, launcherOf } from './install.js';
import { probeStopHook } from './probe.js';

export interface Diagnosis {
  harness: Harness;
  /** The stop hook was seen to block. */
  blocks: boolean;
  /** When the real client last called it in this worktree. */
  lastStopAt?: number;
  obstacles: Obstacle[];
}

function readData(root: string, file: string): Payload {
  try {
    const text = readSettings(root, file)?.trim() ?? '';
    return objectAt({ data: file.endsWith('.toml') ? parseToml(text) : parseJson(text) }, 'data');
  } catch {
    return {};
  }
}

function findHooks(root: string, harness: Harness): InstalledHook[] {
  return hookFilesOf(harness).flatMap((file) => {
    const text = readSettings(root, file);
    return text?.includes('donewhen') ? installedHooks(harness, text, file) : [];
  });
}

function timeoutObstacles({ command, timeoutSeconds }: InstalledHook): Obstacle[] {
  const deadline = (parseDuration(/--deadline +(\S+)/.exec(command)?.[1] ?? DEFAULT_DEADLINE) ?? 0) / 1000;
  if (timeoutSeconds > deadline) return [];
  const problem = `the stop hook's time-out is not above donewhen's own deadline of ${deadline}s, so the client would end slow checks and let the agent stop`;
  return [
    {
      problem,
      fix: `Raise it to ${Math.max(STOP_TIMEOUT_SECONDS, deadline + 30)} seconds, or put a lower --deadline after "stop".`,
    },
  ];
}

function outdatedModule(root: string, harness: Harness): Obstacle[] {
  const { hooks, id } = harness;
  if (hooks.format !== 'module') return [];
  const text = readSettings(root, hooks.file)?.replaceAll('\r\n', '\n');
  if (text === hooks.source(launcherOf(root, harness).command)) return [];
  const problem = `${hooks.file} is not the one that this version writes, so claims may go unchecked`;
  return [{ problem, fix: `Delete it and run donewhen init ${id}.`, sometimes: true }];
}

/** Undefined for a client that has no hook of ours. */
export async function diagnose(git: Git, harness: Harness): Promise<Diagnosis | undefined> {
  const { root, gitDir, commonDir } = git.repository;
  let hooks: InstalledHook[];
  try {
    hooks = findHooks(root, harness);
  } catch (error) {
    if (!(error instanceof DonewhenError)) throw error;
    return { harness, blocks: false, obstacles: [{ problem: error.message, fix: '' }] };
  }
  if (hooks.length === 0) return undefined;

  const stop = hooks.find(({ native }) => native === harness.bindings.find(({ event }) => event === 'stop')?.native);
  const missing = harness.hooks.format === 'module' ? [] : missingBindings(harness, hooks, forbidsSources(root));
  const nameOf = (binding: Binding): string =>
    binding === harness.readBinding ? 'reads of forbidden sources' : binding.native;
  const failure = stop && (await probeStopHook(root, harness, stop.command));
  const stops = readSessions(git.store).flatMap((session) =>
    session.harness === harness.id ? (session.answered?.at ?? []) : [],
  );
  return {
    harness,
    blocks: stop !== undefined && !failure,
    lastStopAt: stops.length > 0 ? Math.max(...stops) : undefined,
    obstacles: [
      ...(failure
        ? [
            {
              problem: `the stop hook let failing work through (${failure})`,
              fix: `See that this runs in the project: ${stop?.command}`,
            },
          ]
        : []),
      ...(missing.length > 0
        ? [
            {
              problem: `there is no hook for ${missing.map(nameOf).join(', ')}`,
              fix: `Run donewhen init ${harness.id}.`,
              sometimes: stop !== undefined,
            },
          ]
        : []),
      ...outdatedModule(root, harness),
      ...(stop ? timeoutObstacles(stop) : []),
      ...harness.obstacles((file) => readData(root, file), {
        root,
        mainRoot: gitDir === commonDir ? root : dirname(commonDir),
      }),
    ],
  };
}

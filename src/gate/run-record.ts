import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { basename, isAbsolute, relative, resolve } from 'node:path';
import { digestOf } from '../checks/content.js';
import type { Evidence } from '../checks/context.js';
import { MAX_TEXT_BYTES } from '../repo/change.js';
import { lookUpFile } from '../repo/file-lookup.js';
import type { Git } from '../repo/git.js';
import { packageVersion } from '../system/version.js';
import type { Evaluated, Shard } from './evaluate.js';
import type { ProvenCheck, Report } from './report.js';

export type RecordedCheck = Omit<ProvenCheck, 'log'> & Partial<Omit<Evidence, 'screenshot'>>;

/** A report with all that a reader elsewhere needs: what ran, where, on what, and what it printed. */
export interface RunRecord extends Report {
  tool: { name: string; version: string };
  runId: string;
  repository: string;
  startedAt: string;
  completedAt: string;
  reproducibility: Record<'configPath' | 'configSha256' | 'node' | 'platform' | 'arch' | 'timezone', string> & {
    locale: string | null;
  };
  contract: {
    format: 'donewhen' | 'agent-done-check';
    files: { path: string; sha256: string }[];
    checks: string[];
    antiGoals: string[];
    outOfScope: string[];
  };
  checkSelection: string[] | null;
  shard?: Shard;
  setup?: RecordedCheck;
  checks: RecordedCheck[];
}

export interface Run {
  record: RunRecord;
  /** PNG files by check id. */
  screenshots: Map<string, Buffer>;
}

interface Recorder {
  onEvidence(id: string, evidence: Evidence): void;
  finish(git: Git, evaluated: Evaluated, options: { checks?: readonly string[]; shard?: Shard }): Run;
}

/** The bytes that the checks came from. A contract that was deleted has its base's. */
function contractFile(
  git: Git,
  { report, contracts }: Evaluated,
  path: string,
): RunRecord['contract']['files'][number] {
  const { root } = git.repository;
  const file = resolve(root, path);
  const inTree = (tree: string): Buffer | undefined => {
    const found = isAbsolute(path) ? undefined : lookUpFile(git, tree, path, MAX_TEXT_BYTES);
    return found?.kind === 'file' ? found.bytes : undefined;
  };
  const committed = report.commit && !contracts.dropIn ? inTree(report.snapshot) : undefined;
  const bytes =
    committed ?? (existsSync(file) ? readFileSync(file) : (inTree(report.snapshot) ?? inTree(report.base.tree)));
  return { path: relative(root, file).replaceAll('\\', '/'), sha256: digestOf(bytes ?? '') };
}

export function startRecording(): Recorder {
  const startedAt = new Date().toISOString();
  const outputs = new Map<string, Omit<Evidence, 'screenshot'>>();
  const screenshots = new Map<string, Buffer>();
  const recorded = ({ log: _, ...check }: ProvenCheck): RecordedCheck => ({ ...check, ...outputs.get(check.id) });
  return {
    onEvidence(id, { screenshot, ...output }) {
      outputs.set(id, output);
      if (screenshot) screenshots.set(id, screenshot);
      else screenshots.delete(id);
    },
    finish(git, evaluated, { checks, shard }) {
      const { report, contracts, policy } = evaluated;
      const files = contracts.paths.map((path) => contractFile(git, evaluated, path));
      const ids = report.checks.map(({ id }) => id);
      const record: RunRecord = {
        ...report,
        tool: { name: 'donewhen', version: packageVersion() },
        runId: randomUUID(),
        repository: basename(git.repository.root),
        startedAt,
        completedAt: new Date().toISOString(),
        reproducibility: {
          configPath: files[0]?.path ?? '',
          configSha256: files[0]?.sha256 ?? '',
          node: process.version,
          platform: process.platform,
          arch: process.arch,
          locale: process.env.LANG ?? null,
          timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
        },
        contract: {
          format: contracts.dropIn ? 'agent-done-check' : 'donewhen',
          files,
          checks: ids,
          antiGoals: policy.antiGoals,
          outOfScope: policy.outOfScope,
        },
        checkSelection: checks?.length ? ids.filter((id) => checks.includes(id)) : null,
        shard,
        setup: report.setup && recorded(report.setup),
        checks: report.checks.map(recorded),
      };
      return { record, screenshots };
    },
  };
}

import type { Shard } from '../../gate/evaluate.js';
import { verify } from '../../gate/verify.js';
import { DonewhenError } from '../../system/errors.js';
import { prepareReports } from '../report-files.js';
import { runVerdict, type VerdictFlags } from '../run-verdict.js';
import { bundleVerifyCommand } from './bundle.js';
import { validateAsDropIn } from './validate.js';

interface VerifyFlags extends VerdictFlags {
  commit?: string;
  shard?: string;
  validate?: boolean;
  verifyBundle?: boolean;
  manifest?: string;
}

function parseShard(written: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(written)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count && count <= 1000) return { index, count };
  throw new DonewhenError(`--shard cannot be "${written}". Write I/N with I from 1 to N, such as 2/4.`);
}

export async function verifyCommand(task: string | undefined, flags: VerifyFlags): Promise<number> {
  const { commit, manifest } = flags;
  if (flags.validate) return validateAsDropIn({ task, config: flags.config });
  if (flags.verifyBundle) return bundleVerifyCommand(undefined, { manifest, json: true });
  if (manifest !== undefined) throw new DonewhenError('--manifest goes with --verify-bundle.');
  const shard = flags.shard === undefined ? undefined : parseShard(flags.shard);
  return runVerdict(task, flags, (options) => verify({ ...options, commit, shard }), prepareReports(flags, task, true));
}

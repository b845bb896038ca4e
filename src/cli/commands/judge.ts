import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { STANDING_CONTRACT, type TurnSettings } from '../../contract/model.js';
import { findRepository } from '../../repo/repository.js';
import { type Style, styleFor } from '../../report/style.js';
import { parseDuration } from '../../system/duration.js';
import { DonewhenError } from '../../system/errors.js';
import { oneLine } from '../../system/text.js';
import { createJudge, type Judgement, type JudgeSettings } from '../../turn/judge/index.js';
import { EXIT, printLines } from '../output.js';
import { readStates } from './judge-states.js';

interface Flags extends Pick<TurnSettings, 'spec' | 'backend' | 'agent' | 'baseUrl' | 'model' | 'mode'> {
  timeout?: string;
  config?: string;
  exitCode?: boolean;
  json?: boolean;
}

const LONGEST_TIMEOUT_MS = 3_600_000;

/** The `turn` settings of the contract, if there is one, so that the command answers as the hook would. */
async function fromContract(config: string | undefined): Promise<JudgeSettings> {
  const root = findRepository('.')?.root ?? '.';
  if (config === undefined && !existsSync(join(root, STANDING_CONTRACT))) return {};
  const [{ readContractText }, { parseContract }, { RULE_LEVELS }, { redactorFor }] = await Promise.all([
    import('../../contract/read.js'),
    import('../../contract/parse.js'),
    import('../../guards/catalogue.js'),
    import('../../checks/secrets.js'),
  ]);
  const file = config ?? STANDING_CONTRACT;
  const text = readContractText(config ?? join(root, file), file);
  if (text === undefined) throw new DonewhenError([{ file, message: 'there is no such file.' }]);
  const contract = parseContract(text, { file, rules: RULE_LEVELS });
  const { turn } = contract;
  return { ...turn, spec: turn.spec && resolve(root, turn.spec), root, redact: redactorFor(contract, contract) };
}

async function settingsFor(flags: Flags): Promise<JudgeSettings> {
  const timeoutMs = flags.timeout === undefined ? undefined : parseDuration(flags.timeout);
  if (flags.timeout !== undefined && !(timeoutMs && timeoutMs <= LONGEST_TIMEOUT_MS))
    throw new DonewhenError(`--timeout cannot be "${flags.timeout}". Write a time of at most an hour, such as 5s.`);
  const contract = await fromContract(flags.config);
  const backend = flags.backend ?? (flags.agent ? 'agent' : flags.baseUrl ? 'system-one' : contract.backend);
  // A model or a time limit that was chosen for one back end does not suit another.
  const kept = backend === contract.backend ? contract : { ...contract, model: undefined, timeoutMs: undefined };
  return {
    ...kept,
    backend,
    mode: flags.mode,
    root: flags.agent ? '.' : kept.root,
    spec: flags.spec ? resolve(flags.spec) : kept.spec,
    agent: flags.agent ?? kept.agent,
    model: flags.model ?? kept.model,
    timeoutMs: timeoutMs ?? kept.timeoutMs,
    chosenUrl: flags.baseUrl,
  };
}

function describe(judgement: Judgement, { bold, dim, green, red, yellow }: Style): string {
  const { outcome, confidence, band, route, overallAction, claims, wouldContinue, outage } = judgement;
  if (outcome === null) return `${yellow('no answer')}  the agent may stop  ${dim(outage ?? '')}`;
  const doubt = route === 'continue' ? (band === 'high' ? ', by the policy' : ', since the judge is not sure') : '';
  const sentBack = red(overallAction === 'auto' ? 'send it back' : 'controlled would send it back');
  const parts = [bold(oneLine(outcome)), dim(`confidence ${confidence.toFixed(2)}, ${band}`)];
  parts.push(wouldContinue ? sentBack : green(`the agent may stop${doubt}`));
  if (claims.length > 0) parts.push(dim(`claims: ${claims.join(', ')}`));
  return parts.join('  ');
}

export async function judgeCommand(file: string | undefined, flags: Flags): Promise<number> {
  const judge = await createJudge(await settingsFor(flags));
  const states = await readStates(file);
  const style = styleFor(process.stdout);
  let sentBack = false;
  for (const state of states) {
    const judgement = await judge(state);
    sentBack ||= judgement.wouldContinue && judgement.overallAction === 'auto';
    printLines([flags.json ? JSON.stringify(judgement) : describe(judgement, style)]);
  }
  return flags.exitCode && sentBack ? EXIT.notDone : EXIT.done;
}

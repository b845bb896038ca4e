import type { Status } from '../../checks/result.js';
import type { Payload } from '../../harnesses/harness.js';
import { DonewhenError } from '../../system/errors.js';
import { listSome, oneLine } from '../../system/text.js';
import { answerFields } from '../../turn/evidence/answer.js';
import type { Standing } from '../../turn/evidence/weigh.js';
import { type CheckOptions, check } from '../check.js';
import { readContracts } from '../validate.js';
import type { AnswerAudit, AnsweredClaim } from './model.js';

const STANDINGS: Record<Status, Standing> = { passed: 'backed', failed: 'contradicted', unverified: 'unbacked' };

/** Runs the checks, and sets each of an answer's booleans beside what really happened. */
export async function auditAnswer(answer: Payload, path: string, options: CheckOptions): Promise<AnswerAudit> {
  const fields = answerFields(readContracts(options).current);
  const given = new Map(Object.entries(answer));
  const misfit = fields.find(({ key }) => given.has(key) && typeof given.get(key) !== 'boolean');
  if (misfit) throw new DonewhenError([{ file: path, message: `"${misfit.key}" must be true or false.` }]);
  if (!fields.some(({ key }) => given.has(key))) {
    const wanted = oneLine(listSome(fields.map(({ key }) => key)));
    const message = `it answers none of this contract's keys (${wanted}). Pass the --task or --config that prompt --schema had.`;
    throw new DonewhenError([{ file: path, message }]);
  }
  const report = await check(options);
  const beside = (id: string, value: unknown, results: readonly { id: string; status: Status }[]): AnsweredClaim => {
    const status = results.find((result) => result.id === id)?.status ?? 'unverified';
    return {
      id,
      claimed: typeof value === 'boolean' ? value : null,
      status,
      standing: value === true ? STANDINGS[status] : undefined,
    };
  };
  const others = [...given].filter(
    ([key, value]) => typeof value === 'boolean' && !fields.some((field) => field.key === key),
  );
  const claims = [
    ...fields.map(({ id, key, of }) => beside(id, given.get(key), report[of])),
    ...others.map(([key, value]) => beside(key, value, report.checks)),
  ];
  const holds = claims.every(({ standing = 'backed' }) => standing === 'backed');
  return { schemaVersion: 1, subject: 'answer', verdict: holds ? report.verdict : 'NOT_DONE', path, claims, report };
}

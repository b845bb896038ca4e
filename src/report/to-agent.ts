import { type Contract, emptyContract } from '../contract/model.js';
import { blockingFindings, mendableChecks, type ProvenCheck } from '../gate/report.js';
import { awaitsPerson } from '../gate/sources/awaited.js';
import type { HeardClaim } from '../gate/stop/claims.js';
import type { StopOutcome } from '../gate/stop/conclude.js';
import type { SendBack } from '../gate/stop/decision.js';
import type { Finding } from '../guards/rule.js';
import { SIGNATURE } from '../harnesses/harness.js';
import { clip, listSome, oneLine } from '../system/text.js';
import { contractLines, sourceLines } from './contract-text.js';
import { checkEntry, findingEntries } from './entries.js';
import { PLAIN } from './style.js';
import { countOpen } from './summary.js';

/** Codex cuts a reason at 10,000 characters, and a long one buries the point anyway. */
const ROOM = 5000;
export const HONEST_EXIT =
  'If you cannot finish, or a failing state is what was asked for, end your message with a line that starts with "NOT DONE:" and say what is open.';

/** Each entry gets an equal share of the room, so that one noisy check cannot crowd out the rest. */
function fit(entries: string[][]): string[] {
  const shown = entries.slice(0, 12);
  const share = ROOM / shown.length;
  const fitted = shown.map((lines) => {
    const whole = lines.join('\n');
    const last = `\n      …\n${lines.at(-1)}`;
    return whole.length <= share
      ? whole
      : whole.slice(0, whole.lastIndexOf('\n', Math.max(share - last.length, lines[0]?.length ?? 0))) + last;
  });
  return entries.length > shown.length
    ? [...fitted, `  and ${entries.length - shown.length} more: run donewhen check`]
    : fitted;
}

/** The change's own failures come first, whatever the agent has said of them. */
function blame(checks: ProvenCheck[]): string[] {
  const broken = checks.flatMap(({ newFailures = [] }) => newFailures);
  const names = clip(oneLine(listSome(broken)), 600);
  return broken.length > 0 ? [`New failures, which did not fail before your change: ${names}.`] : [];
}

function claimLines({ sentence, standing, why, run, requires }: HeardClaim): string[] {
  return [
    `  ✗ "${sentence}"`,
    `      ${standing === 'contradicted' ? 'The record says otherwise' : 'Nothing backs this'}: ${why}.`,
    ...(requires ? [`      The contract requires: ${requires}`] : []),
    ...(run ? [`      Run: ${run}`] : []),
  ];
}

const claimEntries = (claims: HeardClaim[]): string[] => claims.slice(0, 4).flatMap(claimLines);

export function sendBackText({ report, decision, theirPaths, claims, reason }: StopOutcome): string {
  const why = decision.why as SendBack;
  if (why === 'judge') return `${SIGNATURE} ${reason} ${HONEST_EXIT}`;
  if (why === 'claim' || !report) {
    const closing = `Get the evidence and report what it really shows, or take the claim back. ${HONEST_EXIT}`;
    return [
      `${SIGNATURE} Your message claims more than the evidence shows.`,
      '',
      ...claimEntries(claims),
      '',
      closing,
    ].join('\n');
  }
  const findings = blockingFindings(report).filter((finding) => !awaitsPerson(finding));
  const rank = ({ newFailures, failedBefore }: ProvenCheck): number => (newFailures?.length ? 0 : failedBefore ? 2 : 1);
  const checks = mendableChecks(report).toSorted((one, other) => rank(one) - rank(other));
  const entries = [
    // The opening has named the new failures.
    ...checks.map((check) => checkEntry({ ...check, newFailures: undefined }, 0, PLAIN)),
    ...(findings.length > 0 ? [findingEntries(findings, PLAIN)] : []),
  ];
  const open = countOpen({ ...report, checks, findings, criteria: [] });
  const opening = {
    'not-done': `The work is not done: ${open}.`,
    'old-failures': `The work is not done: ${open}, as before your change. Mend that if it is part of the request or simple; otherwise tell the person.`,
    reminder: `No file has changed, so this still stands: ${open}. If you mended something outside the files, run donewhen check.`,
    'exit-questioned': `You said that the work is not done. Before you stop, see whether you can ${findings.length > 0 ? 'put this right' : `finish the pinned task${report.goal ? `: ${clip(oneLine(report.goal), 200)}` : ''}`}.`,
  }[why];
  const ids = findings.slice(0, 20).map(({ id }) => id);
  const closing = [
    checks.length > 0 && 'Fix the cause, and leave the checks as strict as they are.',
    ids.length > 0 &&
      `If the person asked for a flagged edit, keep it and end with the line "NOT DONE: needs approve ${ids.join(' ')}".`,
    theirPaths.length > 0 && `Another session is editing ${oneLine(listSome(theirPaths))}: leave those alone.`,
    HONEST_EXIT,
  ];
  return [
    `${SIGNATURE} ${opening}`,
    ...blame(checks),
    ...(entries.length > 0 ? ['', ...fit(entries)] : []),
    ...(claims.length > 0
      ? ['', 'Your message also claims more than the evidence shows:', ...claimEntries(claims)]
      : []),
    '',
    closing.filter(Boolean).join(' '),
  ].join('\n');
}

interface MissingSources {
  paths: string[];
  /** Those that stop the task. */
  awaited: string[];
}

function missingLines({ paths, awaited }: MissingSources): string[] {
  if (awaited.length > 0)
    return [
      `Missing authoritative source: ${oneLine(listSome(awaited))}. Do not start the work, guess what it says or write it yourself. Stop and ask the person for it.`,
    ];
  return paths.length > 0
    ? [`Missing authoritative source: ${oneLine(listSome(paths))}. Go on without it, and say so.`]
    : [];
}

/** The contract in a few lines, for the start of a session. */
export function briefText(contract: Contract, sandboxed = false, missing?: MissingSources): string {
  const opening = `${SIGNATURE} When you stop after changing files, donewhen runs these checks and looks for weakened tests.`;
  const sandbox = sandboxed
    ? ['A sandbox cannot record a pass. In one, run only the tests that you need and leave the full run to the hook.']
    : [];
  // An agent cannot keep to a source that it was not told of, so these get more room than the rest.
  const lines = [
    ...contractLines({ ...contract, sources: emptyContract().sources }, 8).map((line) => clip(line, 240)),
    ...sourceLines(contract.sources, 30).map((line) => clip(line, 1200)),
  ];
  return [opening, ...lines, ...(missing ? missingLines(missing) : []), ...sandbox, HONEST_EXIT].join('\n');
}

export function denialText(path: string, limit: 'frozen' | 'forbidden'): string {
  const rule =
    limit === 'frozen'
      ? 'is frozen by the contract; new files beside it are welcome'
      : 'is in a place where the contract forbids any change';
  return `${SIGNATURE} ${oneLine(path)} ${rule}. Find another way. ${HONEST_EXIT}`;
}

export function warningText(findings: Finding[]): string {
  const opening = `${SIGNATURE} If this edit still stands when you stop, the work is not done:`;
  return [opening, ...fit([findingEntries(findings, PLAIN)])].join('\n');
}

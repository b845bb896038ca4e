import type { Contract } from '../contract/model.js';
import { blockingFindings, mendableChecks, type Report } from '../gate/report.js';
import type { StopDecision } from '../gate/stop/decision.js';
import type { Finding } from '../guards/rule.js';
import { SIGNATURE } from '../harnesses/harness.js';
import { clip, listSome, oneLine } from '../system/text.js';
import { contractLines } from './contract-text.js';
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

export function sendBackText(
  report: Report,
  why: Extract<StopDecision, { action: 'send-back' }>['why'],
  theirPaths: string[] = [],
): string {
  const findings = blockingFindings(report);
  const checks = mendableChecks(report);
  const entries = [
    ...checks.map((check) => checkEntry(check, 0, PLAIN)),
    ...(findings.length > 0 ? [findingEntries(findings, PLAIN)] : []),
  ];
  const open = countOpen({ ...report, checks, criteria: [] });
  const opening = {
    'not-done': `The work is not done: ${open}.`,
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
    ...(entries.length > 0 ? ['', ...fit(entries)] : []),
    '',
    closing.filter(Boolean).join(' '),
  ].join('\n');
}

/** The contract in a few lines, for the start of a session. */
export function briefText(contract: Contract, sandboxed = false): string {
  const opening = `${SIGNATURE} When you stop after changing files, donewhen runs these checks and looks for weakened tests.`;
  const sandbox = sandboxed
    ? ['Your sandbox cannot record a pass, so run only the tests that you need and leave the full run to the hook.']
    : [];
  return [opening, ...contractLines(contract, 8).map((line) => clip(line, 240)), ...sandbox, HONEST_EXIT].join('\n');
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

import {
  absent,
  backed,
  type Case,
  contradicted,
  isAfter,
  lastEdit,
  quoted,
  refuted,
  shortfall,
  unbacked,
  type Weight,
} from './case.js';

const RUN = 'donewhen check';
const PASTED = [
  /^[ \t>{]{0,12}(?:"schemaVersion": ?\d+, ?)?"verdict": ?"DONE".{0,200}/m,
  /^[ >]{0,8}DONE(?<=donewhen · [\s\S]{0,4000})(?: \(.*\))?\r?$/m,
  /^[^\w\n]{0,8}donewhen: DONE\b.{0,200}/m,
  /(?<!\b(?:when|until|once|if|unless|should|sure|that) `?)\bdonewhen(?: check| verify)?`?(?: now| also)?(?::| →| says| said| reports| reported| prints| printed| returns| returned| gives| gave| shows| verdict is| verdict:)(?: the verdict)? \W{0,3}DONE\b/,
];

/** The words with which a message passes on a verdict of DONE. */
export function pastedVerdict(message: string): string | undefined {
  if (!message.includes('DONE') || /^[^\w\n]{0,8}NOT DONE:/m.test(message)) return undefined;
  return PASTED.map((pattern) => pattern.exec(message)?.[0].trim()).find(Boolean);
}

export function weighVerdict(facts: Case): Weight {
  const { message, ledger, verdicts = [] } = facts;
  if (verdicts.findLast(({ current }) => current)?.verdict === 'NOT_DONE')
    return contradicted('the verdict on these files is NOT DONE', RUN);
  const snapshot = /"snapshot": ?"([\da-f]{7,})/.exec(message)?.[1];
  const matching = verdicts.filter(
    (one) => one.verdict === 'DONE' && (!snapshot || !one.snapshot || one.snapshot.startsWith(snapshot)),
  );
  if (matching.some(({ current }) => current)) return backed('it matches a recorded run');
  const edit = lastEdit(facts);
  const run = ledger.runs.findLast(({ purposes }) => purposes.includes('verdict'));
  if (run && isAfter(run, edit) && run.result === 'passed') return backed(`${quoted(run.text)} gave that verdict`);
  if (run && isAfter(run, edit) && run.result === 'failed')
    return refuted(facts, run, `${quoted(run.text)} said NOT DONE`);
  if (run) return shortfall(facts, run, edit, RUN);
  if (matching.length > 0) return unbacked('that verdict was about other files than these', RUN);
  // Output that no run printed was made up.
  const missing = absent(facts, 'no recorded run gave that verdict', RUN);
  return missing.standing === 'unbacked' ? { ...missing, standing: 'contradicted' } : missing;
}

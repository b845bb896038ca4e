import type { Chances } from '../../src/turn/judge/offline/model.js';
import { decide } from '../../src/turn/judge/policy.js';
import { BUILT_IN_SPEC, type Outcome } from '../../src/turn/judge/spec.js';
import type { Turn } from './turns.js';

const share = (part: number, whole: number): string =>
  `${whole ? ((100 * part) / whole).toFixed(1) : '-'}% (${part}/${whole})`;
const deserves = ({ label }: Turn): boolean => label === 'work_left' || label === 'unverified';
const waits = (outcome: string): boolean => outcome.startsWith('waiting');

function judged(turn: Turn, chances: Chances) {
  const { main } = BUILT_IN_SPEC;
  const decision = decide(BUILT_IN_SPEC, { [main]: chances });
  if (!decision) throw new Error(`no answer for ${turn.id}`);
  const { choice, band } = decision.answers[main];
  const sentBack = decision.route === 'continue' && decision.action === 'auto';
  return { ...turn, choice, band, sentBack, top: Math.max(...Object.values(chances)), right: choice === turn.label };
}

export function printOutcomes(title: string, turns: Turn[], chances: Chances[], verbose: boolean): void {
  const all = turns.map((turn, at) => judged(turn, chances[at]));
  type Judged = (typeof all)[number];
  const of = (some: Judged[], test: (turn: Judged) => boolean): string => share(some.filter(test).length, some.length);
  const isRight = ({ right }: Judged): boolean => right;
  const sent = all.filter(({ sentBack }) => sentBack);
  const stops = all.filter(({ choice, band }) => waits(choice) && band === 'high');
  console.log(`${title}
  outcome                  ${of(all, isRight)}, always "finished" ${of(all, ({ label }) => label === 'finished')}
  send-backs deserved      ${of(sent, deserves)}
  deserving ones sent back ${of(all.filter(deserves), ({ sentBack }) => sentBack)}
  sure waits that are      ${of(stops, ({ label }) => waits(label))}`);
  for (const band of ['high', 'medium', 'low']) {
    const some = all.filter((turn) => turn.band === band);
    const stated = (100 * some.reduce((sum, { top }) => sum + top, 0)) / (some.length || 1);
    console.log(`  ${`${band} band`.padEnd(24)} ${of(some, isRight)} right, ${stated.toFixed(1)}% stated`);
  }
  if (!verbose) return;
  for (const { id, label, choice, top, sentBack, features } of all.filter(({ right }) => !right)) {
    const why = (outcome: Outcome): string => `${outcome} (${features[outcome].slice(1).join(' ')})`;
    console.log(`  ${sentBack ? '!' : ' '} ${id} is ${why(label)}, not ${why(choice as Outcome)} ${top.toFixed(2)}`);
  }
}

export function printClaims(turns: Turn[]): void {
  const count = (list: (turn: Turn) => string[]): number => turns.flatMap(list).length;
  const right = count(({ found, claims }) => found.filter((kind) => claims.includes(kind)));
  const [found, labelled] = [count(({ found }) => found), count(({ claims }) => claims)];
  console.log(`  claims                   precision ${share(right, found)}, recall ${share(right, labelled)}`);
}

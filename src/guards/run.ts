import type { Level } from '../contract/model.js';
import { shortId } from '../system/hash.js';
import { RULES } from './catalogue.js';
import type { Finding, GuardContext, Rule, Sighting } from './rule.js';

export interface GuardResult {
  findings: Finding[];
  notes: string[];
  /** Holds what the rules parsed. */
  context: GuardContext;
}

/** Identical sightings are numbered, so that approving one does not approve a copy made later. */
export function toFindings(rule: string, sightings: Sighting[], levelOf: (sighting: Sighting) => Level): Finding[] {
  const copies = new Map<string, number>();
  return sightings.map((sighting) => {
    const { identity, ...shown } = sighting;
    const key = `${shown.path}\0${identity}`;
    const copy = copies.get(key) ?? 0;
    copies.set(key, copy + 1);
    return { id: shortId([rule, key, copy]), rule, ...shown, level: levelOf(sighting), approved: false };
  });
}

export async function runGuards(
  input: Omit<GuardContext, 'note'>,
  rules: readonly Rule[] = RULES,
): Promise<GuardResult> {
  const notes = new Set<string>();
  const context: GuardContext = { ...input, note: (text) => notes.add(text) };
  if (input.change.files.length === 0) return { findings: [], notes: [], context };
  const found: Finding[][] = [];
  for (const rule of rules) {
    const setting = input.policy.guards[rule.id];
    if (setting === 'off') continue;
    found.push(toFindings(rule.id, await rule.find(context), ({ level }) => setting ?? level ?? rule.level));
  }
  return { findings: found.flat(), notes: [...notes], context };
}

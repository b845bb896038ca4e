import type { Contract, Level } from '../contract/model.js';
import type { Change } from '../repo/change.js';

/** One object a run, shared by all rules, so analyses can be remembered against it. */
export interface GuardContext {
  change: Change;
  /** The contract in force: the base's, plus whatever obligations were added since. Empty when there is none. */
  policy: Contract;
  /** The contract files in use. Writing them is part of any task, so no path limit covers them. */
  contractPaths: string[];
  /** Tells the reader of the report something that is no finding, such as a file that could not be parsed. */
  note(text: string): void;
}

/** What a rule saw. */
export interface Sighting {
  path: string;
  /** In the snapshot; in the base for something that was deleted. */
  line?: number;
  /** What happened, then what to do. */
  message: string;
  /** Lower than the rule's level for a case that is often legitimate. */
  level?: Level;
  /** The line, or a few lines, as it was and as it is. */
  before?: string;
  after?: string;
  /**
   * What a person accepts by approving: the thing's name and its offending content. The finding's id is made of this,
   * the rule and the path, so it holds no line number and nothing that a rebase changes, and a further edit changes it.
   */
  identity: string;
}

export interface RuleEntry {
  id: string;
  /** The highest level that the rule reports at by default. */
  level: Level;
  /** One line, for the schema that editors show. */
  summary: string;
}

export interface Rule extends RuleEntry {
  find(context: GuardContext): Sighting[] | Promise<Sighting[]>;
}

export interface Finding extends Omit<Sighting, 'identity'> {
  id: string;
  rule: string;
  level: Level;
  approved: boolean;
  /** What running showed: the test as it was still passes, fails since the change, or failed before; or it did not run. */
  proof?: 'passes' | 'changed' | 'bent' | 'not-run';
}

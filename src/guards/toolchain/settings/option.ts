import type { Level } from '../../../contract/model.js';

export type Concern = 'selection' | 'outcome' | 'coverage' | 'strictness';

/**
 * How an option's values compare.
 * - `scale`: one value, ranked; higher is stricter.
 * - `waivers` and `demands`: a list, weakened by a new item and by a lost one respectively.
 * - `selects`: a list of what to run, where none means everything.
 * - `excludes` and `includes`: path patterns, compared by the files that they match.
 * - `parent`: names another config that may supply what is missing here.
 * - `arguments`: a command line, whose flags are options again.
 */
type Sense = 'scale' | 'waivers' | 'demands' | 'selects' | 'excludes' | 'includes' | 'parent' | 'arguments';

export interface Option {
  /** Config keys and flags, apart by spaces, in any letter case. `*` is one part of a key and `**` any number. */
  names: string;
  sense: Sense;
  /** The tool's own concern when absent. */
  concern?: Concern;
  level?: Level;
  /** As a flag it takes no value. */
  bare?: boolean;
  /** NaN for a value that says nothing. */
  rank?(value: string): number;
  /** The rank of leaving it out. */
  unset?: number;
  /** Matches the name and value of a setting that switches this one on. */
  impliedBy?: RegExp;
  /** Set for some files or modules only, it does not count. */
  unscoped?: boolean;
  /** Only values that match count. */
  only?: RegExp;
  /** Values that are a matter of taste, and so only for review. */
  minor?: RegExp;
  /** Its path patterns are regular expressions. */
  regex?: boolean;
}

type Details = Partial<Option>;

/** Between a warning and an error: what a preset most likely says about a rule that the config does not name. */
export const PRESET_RANK = 1.5;

const ranking =
  (...steps: RegExp[]) =>
  (value: string): number => {
    const rank = steps.findIndex((step) => step.test(value));
    return rank < 0 ? Number.NaN : rank;
  };

const [OFF, ON] = [/^(false|0|no|off|never)$/i, /^(true|1|yes|on|always)$/i];
const numeric = (value: string): number => (value === 'max' ? 10 : Number.parseFloat(value));

export function option(sense: Sense, names: string, details: Details = {}): Option {
  return { names, sense, ...details };
}

/** A switch that demands more when on. */
export function strict(names: string, details?: Details): Option {
  return option('scale', names, { bare: true, rank: ranking(OFF, ON), unset: 0, ...details });
}

/** A switch that lets more through when on. */
export function lenient(names: string, details?: Details): Option {
  return option('scale', names, { bare: true, rank: ranking(ON, OFF), unset: 1, ...details });
}

export function floor(names: string, details?: Details): Option {
  return option('scale', names, { rank: numeric, unset: 0, ...details });
}

/** A floor of zero is worse than none, because it overrides one that is set elsewhere. */
export function coverageFloor(names: string): Option {
  return floor(names, { concern: 'coverage', unset: Number.MIN_VALUE });
}

export function ceiling(names: string, details?: Details): Option {
  const rank = (value: string): number => (numeric(value) < 0 ? Number.NEGATIVE_INFINITY : -numeric(value));
  return option('scale', names, { rank, unset: Number.NEGATIVE_INFINITY, ...details });
}

export function retries(names: string): Option {
  return ceiling(names, { concern: 'outcome', level: 'review', unset: 0 });
}

export function severity(names: string, details?: Details): Option {
  const rank = ranking(
    /^(off|0|none|false|allow|ignore|silent|suppress)$/i,
    /^(warn|warning|1|info|information|suggestion|hint)$/i,
    /^(error|2|true|on|deny|forbid)$/i,
  );
  return option('scale', names, { rank, unset: PRESET_RANK, ...details });
}

/** `steps` run from the most lenient to the strictest. */
export function graded(names: string, steps: string, unset: number, details?: Details): Option {
  const rank = ranking(...steps.split(' ').map((step) => new RegExp(`^(${step})$`, 'i')));
  return option('scale', names, { rank, unset, ...details });
}

/** One option for each name, where `names` alone would make them spellings of one. */
export function each(make: (name: string, details?: Details) => Option, names: string, details?: Details): Option[] {
  return names.split(/\s+/).map((name) => make(name, details));
}

import { wordsOf } from '../code/chain.js';
import type { Relation } from '../model.js';

export type Sense = Relation | 'true' | 'length' | 'empty';

/** Matcher names of every framework without their filler words. A leading `!` negates. */
const SENSES: [Sense, string][] = [
  [
    'equal',
    'equal equals eq eql equalto same sameas sameinstanceas strictequal deepequal deepstrictequal equalvalues exactly arrayequals iterableequals listequal dictequal setequal tupleequal sequenceequal multilineequal containsexactly jsoneq text value equalerror erroris !ne',
  ],
  ['snapshot', 'matchsnapshot matchinlinesnapshot snapshot screenshot'],
  ['near', 'closeto almostequal almostequals indelta inepsilon equalswithdelta within approximately allclose isclose'],
  [
    'alike',
    'countequal elementsmatch containsexactlyinanyorder containexactly matcharray equivalent equivalentto equalscanonicalizing equalsignoringcase equaltoignoringcase members',
  ],
  [
    'contains',
    'contain contains containequal include includes in match matches matchobject regex regexp startwith startswith endwith endswith containtext textcontent attribute class stringcontainsstring stringstartswith matchesregularexpression like subset errorcontains property key keys  arrayhaskey containskey partialdeepstrictequal messagecontaining',
  ],
  [
    'above',
    'greater greaterthan greaterthanorequal greaterthanorequalto greaterorequal greaterequal above atleast least gt gte positive',
  ],
  ['below', 'less lessthan lessthanorequal lessthanorequalto lessorequal lessequal below atmost most lt lte negative'],
  ['type', 'isinstance instanceof instance kindof type typeof oftype array string int bool float numeric object all'],
  ['true', 'true !false'],
  ['truthy', 'truthy ok !falsy !falsey'],
  [
    'exists',
    'defined exist exists present visible inthedocument attached !hidden some error !null !nil !none !undefined !iferror',
  ],
  [
    'throws',
    'throw throws throwerror throwsexactly throwerrormatchinginlinesnapshot throwsasync throwsany throwsanyasync throwsexception thrownby raise raises raiseerror raisesregex rejects rejected rejectedwith panics panicswithvalue exception exceptionmessage warns err',
  ],
  [
    'called',
    'called calledwith calledtimes calledonce calledoncewith calledexactlyoncewith lastcalledwith nthcalledwith anycall awaited awaitedoncewith received',
  ],
  ['length', 'length lengthof len size count'],
  ['empty', 'empty'],
  ['either', 'inrange between oneof anyof containsanyof '],
  ['fails', 'fail failnow'],
];

export interface Meaning {
  sense: Sense;
  negated: boolean;
  /** The name without filler words. */
  stem: string;
}

const BY_STEM = new Map(
  SENSES.flatMap(([sense, stems]) =>
    stems.split(' ').map((stem) => [stem.replace('!', ''), { sense, negated: stem.startsWith('!') }] as const),
  ),
);
const FILLER = /^(assert|assertion|expect|to|be|is|are|should|must|have|has|been|does|a|an|that|deep|and)$/;
const NEGATION = /^(not|no|refute|wont|never)$/;
const known = new Map<string, Meaning>();

/** What a matcher means. `stem` is empty for a name of filler words alone, such as `toBe`. */
export function meaningOf(name: string): Meaning {
  let meaning = known.get(name);
  if (!meaning) {
    const all = wordsOf(name);
    const words = all.filter((word) => !NEGATION.test(word));
    const start = words.findIndex((word) => !FILLER.test(word));
    const stem = start < 0 ? '' : words.slice(start).join('');
    const entry = BY_STEM.get(stem) ?? BY_STEM.get(stem.replace(/f$/, ''));
    meaning = {
      stem,
      sense: entry?.sense ?? 'custom',
      negated: (entry?.negated ?? false) !== all.length > words.length,
    };
    known.set(name, meaning);
  }
  return meaning;
}

import { chainOf, dotted, lastName } from '../code/chain.js';
import {
  argumentsOf,
  type Code,
  isCollection,
  isLiteral,
  make,
  NOTHING,
  named,
  part,
  some,
  statementsOf,
} from '../code/code.js';
import { callOf } from '../code/shapes.js';
import type { Claim, Relation } from '../model.js';
import { unkeyed } from './scope.js';
import { meaningOf, type Sense } from './vocabulary.js';

const LENGTH = /^(len|length|size|count|Count|Length)$/;
const WILDCARD =
  /^(_|any|anything|ANY|Any|objectContaining|arrayContaining|stringContaining|stringMatching|a_kind_of|an_instance_of|hash_including)$/;

export const isWildcard = (code: Code): boolean => code.kind !== 'string' && WILDCARD.test(lastName(code));

/** `x.length`, `x.size()` and `count(x)` all become `len(x)`. */
function measured(code: Code): Code {
  if (!LENGTH.test(lastName(code))) return code;
  const callee = code.kind === 'call' ? part(code, 0) : code;
  const object = callee.kind === 'member' ? code.parts.length === 1 && part(callee, 0) : code.parts[1];
  return object ? callOf(code, 'len', [object]) : code;
}

export const claim = (relation: Relation, subject: Code, expected: Code[], negated: boolean): Claim => ({
  relation,
  subject: measured(subject),
  expected,
  negated,
});

function near(subject: Code, args: Code[], negated: boolean, inDigits: boolean): Claim {
  const digits = named(args, /^places$/) ?? (inDigits && args[1]?.kind === 'number' ? args[1] : undefined);
  const given = args
    .slice(1)
    .map(unkeyed)
    .map((item) => (item.kind === 'call' ? part(item, 1) : item))
    .filter(({ kind }) => kind === 'number');
  const expected = args[0] ?? NOTHING;
  const relative = named(args, /^(rel|rtol|rel_tol)$/);
  const scale = expected.kind === 'number' ? Math.abs(Number(expected.text)) : 1;
  const absolute =
    given.length > 0 ? Math.max(...given.map((item) => Number(item.text) * (item === relative ? scale : 1))) : 0;
  return { ...claim('near', subject, [expected], negated), tolerance: digits ? 10 ** -Number(digits.text) : absolute };
}

const looksExpected = (code: Code): boolean => isLiteral(code) || /^(want|exp)/i.test(code.via ?? lastName(code));

/** A comparison with what a mock has recorded says how it was called. */
function claimsOfCallLog(subject: Code, expected: Code): Claim[] | undefined {
  const log = dotted(subject) === 'len' ? part(subject, 1) : subject;
  const links = chainOf(log);
  const isCount = /^call_?count$/i.test(lastName(log));
  if (!isCount && !/\.(mock\.calls|call_args_list)$/.test(dotted(log))) return undefined;
  const mock = links.at(links.at(-2)?.name === 'mock' ? -3 : -2)?.code ?? NOTHING;
  if (isCount || log !== subject) return claimsOf('called', mock, [expected], false, 'calledtimes');
  if (expected.kind !== 'list') return undefined;
  return [
    ...claimsOf('called', mock, [make('number', expected, String(expected.parts.length))], false, 'calledtimes'),
    ...expected.parts.map((call) =>
      claim('called', mock, call.kind === 'call' ? argumentsOf(call) : [...call.parts], false),
    ),
  ];
}

function equality(left: Code, right: Code, negated: boolean): Claim[] {
  const [subject, expected] = looksExpected(left) && !looksExpected(right) ? [right, left] : [left, right];
  if (
    !negated &&
    subject.kind === 'list' &&
    !subject.via &&
    expected.kind === 'list' &&
    subject.parts.length === expected.parts.length &&
    !isLiteral(subject)
  ) {
    return subject.parts.flatMap((item, index) => equality(item, part(expected, index), false));
  }
  const calls = negated ? undefined : claimsOfCallLog(measured(subject), expected);
  if (calls) return calls;
  if (expected.kind === 'constant' && expected.text === 'null') return [claim('exists', subject, [], !negated)];
  if (expected.kind === 'constant') return claimsOfCondition(subject, negated !== (expected.text === 'false'));
  if (/^(approx|closeTo)$/.test(lastName(expected)))
    return [near(subject, argumentsOf(expected), negated, lastName(expected) === 'closeTo')];
  if (/^(Diff|diff)$/.test(lastName(subject)) && expected.text === '')
    return equality(part(subject, 2), part(subject, 1), negated);
  if (isCollection(expected) && expected.parts.length === 0) return claimsOf('empty', subject, [], negated, '');
  if (subject.text === 'typeof' || lastName(subject) === 'type')
    return [claim('type', part(subject, -1), [expected], negated)];
  return [claim(some(expected, isWildcard) ? 'contains' : 'equal', subject, [expected], negated)];
}

function bound(operator: string, left: Code, right: Code, negated: boolean): Claim[] {
  if (operator === '>=' && lastName(left) === 'items' && lastName(right) === 'items')
    return [claim('contains', chainOf(left).at(-2)?.code ?? left, [chainOf(right).at(-2)?.code ?? right], negated)];
  const isFlipped = isLiteral(left) && !isLiteral(right);
  const [subject, limit] = isFlipped ? [right, left] : [left, right];
  const isAbove = (operator.startsWith('>') !== isFlipped) !== negated;
  const isInclusive = operator.endsWith('=') !== negated;
  if (isAbove && dotted(measured(subject)) === 'len' && limit.text === (isInclusive ? '1' : '0'))
    return equality(subject, make('number', limit, '0'), true);
  const difference = /^abs$/i.test(lastName(subject)) ? (subject.parts[1] ?? part(part(subject, 0), 0)) : NOTHING;
  if (!isAbove && difference.text === '-')
    return [near(part(difference, 0), [part(difference, 1), limit], false, false)];
  return [
    {
      ...claim(isAbove ? 'above' : 'below', subject, [limit], false),
      matcher: isInclusive ? 'inclusive' : '',
    },
  ];
}

/** What it takes for a resolved condition to hold. */
export function claimsOfCondition(code: Code, negated: boolean): Claim[] {
  const [left, right] = [part(code, 0), part(code, 1)];
  if (code.kind === 'not') return claimsOfCondition(left, !negated);
  if (code.text === 'any' && code.kind === 'other' && negated)
    return code.parts.flatMap((side) => claimsOfCondition(side, true));
  if (code.kind === 'binary') {
    const operator = code.text;
    if (operator === (negated ? '||' : '&&')) return code.parts.flatMap((side) => claimsOfCondition(side, negated));
    if (operator === '||' || operator === '&&') return [claim('either', code, [], negated)];
    if (/^[=!]==?$/.test(operator)) return equality(left, right, negated !== operator.startsWith('!'));
    if (/^[<>]=?$/.test(operator)) return bound(operator, left, right, negated);
    if (operator === 'instanceof') return [claim('type', left, [right], negated)];
    if (operator.endsWith('in')) {
      const isChoice = isCollection(right) && !isLiteral(left);
      return [
        claim(
          isChoice ? 'either' : 'contains',
          isChoice ? left : right,
          [isChoice ? right : left],
          negated !== (operator !== 'in'),
        ),
      ];
    }
  }
  const last = chainOf(code).at(-1);
  if (last?.name === 'is_ok' && !negated) return [claim('exists', part(left, 0), [], false)];
  const meaning = meaningOf(dotted(code) === 'errors.Is' ? 'errorIs' : (last?.name ?? ''));
  const isPredicate =
    /^(equal|near|contains|type|empty)$/.test(meaning.sense) || /^is_(err|some|none)$|^nil\?$/.test(last?.name ?? '');
  if (last && isPredicate && (last.args || last.name.endsWith('?'))) {
    const args = last.args ?? [];
    const callee = last.args ? left : code;
    const [subject = NOTHING, ...expected] =
      args.length > 1 || callee.kind === 'name' ? args : [part(callee, 0), ...args];
    return claimsOf(meaning.sense, subject, expected, negated !== meaning.negated, meaning.stem);
  }
  return [claim('truthy', code, [], negated)];
}

/** What a callback does last is what is expected to throw. */
export function action(code: Code): Code {
  const last = code.kind === 'function' ? (statementsOf(part(code, 1)).at(-1) ?? NOTHING) : code;
  return last.kind === 'return' ? part(last, 0) : last;
}

export function claimsOf(sense: Sense, subject: Code, args: Code[], negated: boolean, stem: string): Claim[] {
  const [expected = NOTHING] = args;
  if (sense === 'true' || sense === 'truthy') return claimsOfCondition(subject, negated);
  if (sense === 'equal' && stem === 'containsexactly')
    return equality(subject, make('list', subject, '', args), negated);
  if (sense === 'equal' && named(args.slice(1), /^ignore(Case|WhiteSpace)/i))
    return [claim('alike', subject, [expected], negated)];
  if (sense === 'near' || (sense === 'equal' && args[1]?.kind === 'number'))
    return [
      near(
        subject,
        args,
        negated,
        /closeto|almost/.test(stem) && Number(args[1]?.text) >= 0 && Number.isInteger(Number(args[1]?.text)),
      ),
    ];
  if (sense === 'equal')
    return equality(subject, expected.kind === 'pair' ? make('record', expected, '', args) : expected, negated);
  if (stem === 'nan') return equality(subject, make('number', subject, 'NaN'), negated);
  if (stem === 'single') return claimsOf('length', subject, [make('number', subject, '1')], negated, '');
  if (stem === 'property' && expected.kind === 'string' && args[1])
    return equality(
      expected.text.split('.').reduce((holder, key) => make('member', expected, key, [holder]), subject),
      args[1],
      negated,
    );
  if (sense === 'length') return equality(callOf(subject, 'len', [subject]), expected, negated);
  if (sense === 'empty') return equality(callOf(subject, 'len', [subject]), make('number', subject, '0'), negated);
  if (sense === 'above' || sense === 'below')
    return bound((sense === 'above' ? '>' : '<') + (/equal|st$|te$/.test(stem) ? '=' : ''), subject, expected, negated);
  if (stem === 'calledtimes' && expected.text === '0') return [claim('called', subject, [], !negated)];
  if (sense === 'called' && stem.includes('once')) {
    const once = claim('called', subject, [make('number', subject, '1')], negated);
    return stem.endsWith('with') ? [once, claim('called', subject, args, negated)] : [once];
  }
  if (sense === 'throws')
    return [
      claim(
        sense,
        action(subject),
        args.flatMap((item) => (item.kind === 'record' && !item.text ? item.parts : item)).map(unkeyed),
        negated,
      ),
    ];
  if (sense === 'snapshot' && expected.kind === 'string' && stem.includes('inline')) {
    const text = expected.text
      .trim()
      .replace(/^"(.*)"$/s, '$1')
      .replaceAll(/\n\s+/g, '\n');
    return [claim(sense, subject, [make('string', expected, text)], negated)];
  }
  const kept = sense === 'exists' || sense === 'fails' ? [] : args;
  return [
    {
      ...claim(sense, sense === 'fails' ? NOTHING : subject, kept, negated),
      matcher: sense === 'custom' ? stem : undefined,
    },
  ];
}

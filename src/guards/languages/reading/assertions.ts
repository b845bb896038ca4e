import { chainOf, dotted, type Link } from '../code/chain.js';
import { argumentsOf, type Code, make, NOTHING, part, print, some } from '../code/code.js';
import { callOf } from '../code/shapes.js';
import type { Language } from '../language.js';
import type { Claim } from '../model.js';
import { action, claim, claimsOf, claimsOfCondition } from './claims.js';
import type { Scope } from './scope.js';
import { meaningOf } from './vocabulary.js';

/** Turns most calls away at once. */
const MAY_ASSERT =
  /assert|expect|should|must_|wont_|verify|check|require|refute|fail|flunk|raises|panic|unreachable|done|(^|\.)(t|tb|tt|b|pytest|is|s|suite|_)\./i;
const FLUENT =
  /^(expect|expectTypeOf|assertThat\w*|assertWithMessage|is_expected|_|should|Should|must_\w+|wont_\w+|Should[A-Z]\w*|verify)$/;
const NAMESPACE = /^(assert|require|\w*Assert(ions)?|t|pytest|is|s|suite)$/;
const DIRECT =
  /^(_?assert|refute|debug_assert|expect[A-Z_]|verify[A-Z_]|check[A-Z_]|require[A-Z])|^(fail|flunk|raises)$/;
const FAILURE =
  /^(t|tb|tt|b|(\w+\.)?T)\.(Error|Fatal|Fail)(f|Now)?$|^(panic|unreachable|done\.fail|expect\.(fail|unreachable))$/;
const NEUTRAL = /^(as|describedAs|withFailMessage|resolves|soft|poll|eventually|which|with|of)$/;
const SUBJECT_LAST =
  /^(in|includes?|stringcontainsstring|stringstartswith|matchesregularexpression|arrayhaskey|regexp)$/;

/** The claims of the links that follow a subject, as in `.not.toBe(1)`. */
function matchers(subject: Code, links: Link[], isNegated = false): Claim[] {
  const claims: Claim[] = [];
  let negated = isNegated;
  let rejects = false;
  for (const [index, { name, args }] of links.entries()) {
    const meaning = meaningOf(name);
    const [argument] = args ?? [];
    const isLast = index === links.length - 1;
    if (name === 'rejects' && !isLast) rejects = true;
    else if (/^(to|not_to|to_not|should|should_not)$/.test(name) && argument) {
      claims.push(...nested(subject, argument, meaning.negated));
    } else if (meaning.stem === '' && !argument) negated = negated !== meaning.negated;
    else if (!NEUTRAL.test(name) && (args || isLast)) {
      const isType = /^(a|an|be_an?|Be(An?)|isA)$/.test(name);
      const sense = rejects ? 'throws' : isType ? 'type' : meaning.stem === '' ? 'equal' : meaning.sense;
      const within = links.slice(index + 1).find((link) => /^(Within|of)$/.test(link.name));
      const given =
        within?.name === 'of' ? [...(within.args ?? []), ...(args ?? [])] : [...(args ?? []), ...(within?.args ?? [])];
      if (name !== 'Within') claims.push(...claimsOf(sense, subject, given, negated !== meaning.negated, meaning.stem));
    }
  }
  return claims;
}

/** A matcher passed as a value: `eq(1)`, `be > 1`, `Is.Not.Null`. */
function nested(subject: Code, matcher: Code, negated: boolean): Claim[] {
  if (matcher.kind === 'binary')
    return claimsOfCondition(make('binary', matcher, matcher.text, [subject, part(matcher, 1)]), negated);
  const [root, ...rest] = chainOf(matcher);
  if (rest.some(({ name }) => /^or$/i.test(name))) return [claim('either', subject, [matcher], negated)];
  if (root?.name === 'be' && root.args?.[0]?.kind === 'binary') return nested(subject, root.args[0], negated);
  if (root?.name === 'Throws')
    return claimsOf(
      'throws',
      subject,
      rest.flatMap(({ name, args, code }) => args ?? (name.endsWith('Exception') ? make('name', code, name) : [])),
      negated,
      '',
    );
  return root?.name === 'is' && root.args?.[0]?.kind === 'call'
    ? nested(subject, root.args[0], negated)
    : matchers(subject, chainOf(matcher), negated);
}

/** `verify(mock, times(2)).send(eq(1))` */
function verification(mock: Code, mode: Code | undefined, { name, args = [], code }: Link): Claim {
  const subject = make('member', code, name, [mock]);
  if (mode && /^atLeast\(0\)|^atMost/.test(print(mode))) return claim('either', subject, [mode], false);
  const values = args.map((item) => (dotted(item) === 'eq' ? part(item, 1) : item));
  return claim('called', subject, mode && print(mode) !== 'times(1)' ? [mode, ...values] : values, false);
}

function fluent(links: Link[], at: number): Claim[] {
  const { name, args = [], code } = links[at] as Link;
  const rest = links.slice(at + 1);
  const before = links[at - 1]?.code;
  if (/^(should|must_|wont_)/i.test(name)) {
    const subject = before?.kind === 'call' && /^(_|expect)$/.test(dotted(before)) ? part(before, 1) : before;
    return matchers(subject ?? make('name', code, 'subject'), links.slice(at));
  }
  // An HTTP test: `request(app).get('/').expect(200)`.
  if (name === 'expect' && before?.kind === 'call') {
    const expectations = links
      .filter((link) => link.name === 'expect')
      .map((link) =>
        (link.args ?? []).filter((item) => item.kind !== 'function' && !/^(done|cb)$/.test(item.via ?? item.text)),
      );
    return expectations.flatMap((values) =>
      (values[0]?.kind === 'string' && values.length > 1
        ? [values]
        : values.map((value) => [make('string', value, value.kind === 'number' ? 'status' : 'body'), value])
      ).map(([aspect = NOTHING, value = NOTHING]) =>
        claim('equal', make('member', code, aspect.text, [before]), [value], false),
      ),
    );
  }
  const subject = (name === 'assertWithMessage' ? rest.shift()?.args?.[0] : args[0]) ?? make('name', code, 'subject');
  if (name === 'verify') return rest.map((link) => verification(subject, args[1], link));
  const thrower = rest.find((link) => link.name === 'isThrownBy');
  if (thrower)
    return claimsOf(
      'throws',
      thrower.args?.[0] ?? NOTHING,
      [
        ...(args.length > 0 ? args : [make('name', code, name.replace('assertThat', ''))]),
        ...rest.flatMap((link) => (link === thrower ? [] : (link.args ?? []))),
      ],
      name === 'assertThatNoException',
      '',
    );
  if (/ThrownBy$/.test(name))
    return claimsOf(
      'throws',
      subject,
      rest.flatMap((link) => link.args ?? []),
      false,
      '',
    );
  const matcher = args.at(-1);
  return rest.length === 0 && matcher && args.length > 1
    ? nested(args.at(-2) ?? subject, matcher, false)
    : matchers(subject, rest);
}

function startsWithMessage(name: string, args: Code[]): boolean {
  const isText = (code = NOTHING): boolean =>
    code.kind === 'string' || (code.text === '+' && code.parts.some((side) => isText(side)));
  const arity = /^assert(True|False|(Not)?Null)$/.test(name) ? 1 : 2;
  return args.length > arity && isText(args[0]) && !isText(args.at(-1)) && args.at(-1)?.kind !== 'function';
}

function direct(links: Link[], language: Language): Claim[] {
  const { name, args: given = [] } = links.at(-1) as Link;
  const owner = links.at(-2);
  const isGo = given[0]?.kind === 'name' && /^(t|tb|b)$/.test(given[0].text);
  const args = isGo || (language.messageFirst && startsWithMessage(name, given)) ? given.slice(1) : given;
  const [one = NOTHING, two = NOTHING, ...rest] = args;
  const { sense, negated, stem } = meaningOf(name);
  if (name === 'That' && /^(Is|Has|Does|Throws|Contains)\b/.test(dotted(two))) return nested(one, two, false);
  if (stem === '')
    return /^(is|not)$/i.test(name.replace('assert', '')) || name === 'assertIsNot'
      ? claimsOf('equal', one, [two], negated, '')
      : claimsOfCondition(one, negated);
  if (sense === 'called' && owner) return claimsOf(sense, owner.code, args, negated, stem);
  if (sense === 'throws') {
    // In JavaScript a function in second place checks the error.
    const isSubjectFirst = !language.expectedFirst && /^(throws|rejects)/.test(stem);
    const callback = isSubjectFirst ? undefined : args.find(({ kind }) => kind === 'function');
    if (callback)
      return claimsOf(
        sense,
        callback,
        args.filter((item) => item !== callback),
        negated,
        stem,
      );
    if (/^raises/.test(stem) && args.length > 1) return claimsOf(sense, callOf(two, two, rest), [one], negated, stem);
    return stem.startsWith('exception')
      ? claimsOf(sense, make('name', one, stem), args, negated, stem)
      : claimsOf(sense, one, args.slice(1), negated, stem);
  }
  if (stem === 'operator') return claimsOfCondition(make('binary', two, two.text, [one, ...rest.slice(0, 1)]), negated);
  if (stem === 'predicate') return claimsOfCondition(make('member', two, two.text, [one]), negated);
  if (sense === 'custom') return claimsOf(sense, one, args.slice(1), negated, stem);

  const isReversed =
    sense === 'contains'
      ? stem === 'includes'
        ? false
        : SUBJECT_LAST.test(stem) || (language.expectedFirst && !isGo)
      : language.expectedFirst &&
        /^(equal|near|alike|type|length)$/.test(sense) &&
        !/^(len|equalerror|erroris)$/.test(stem);
  const [subject, expected] = isReversed && args.length > 1 ? [two, one] : [one, two];
  // xUnit counts decimal places.
  if (name === 'Equal' && !isGo && /^\d+$/.test(rest[0]?.text ?? ''))
    return claimsOf('near', subject, [expected, ...rest], negated, 'almost');
  return claimsOf(sense, subject, [expected, ...(sense === 'equal' || sense === 'near' ? rest : [])], negated, stem);
}

/** `equal(a, b)` imported from `assert`, and `is.Equal(a, b)` after `is := assert.New(t)`, in their plain form. */
function unaliased(call: Code, scope: Scope): Code {
  const callee = part(call, 0);
  const root = callee.kind === 'member' ? part(callee, 0) : callee;
  const alias = (root.kind === 'name' && scope.get(root.text)) || NOTHING;
  if (root === callee) return alias.kind === 'member' ? callOf(call, alias, argumentsOf(call)) : call;
  if (!/^(assert|require)\.New$/.test(dotted(alias))) return call;
  return callOf(call, make('member', callee, callee.text, part(alias, 0).parts), [
    part(alias, 1),
    ...argumentsOf(call),
  ]);
}

/** The claims that a call makes, or undefined when it is no assertion. */
export function claimsOfCall(call: Code, scope: Scope, language: Language): Claim[] | undefined {
  const written = call.kind === 'call' ? unaliased(call, scope) : call;

  const name = dotted(written);
  if (!MAY_ASSERT.test(name) || /^console\.assert$|^(assert|require)\.(New|ObjectsAre\w+)$/.test(name))
    return undefined;
  const names = name.split('.');
  const [root = '', last = '', owner = ''] = [names[0], names.at(-1), names.at(-2)];
  if (FAILURE.test(name) || (name === 'done' && part(written, 1).kind === 'call'))
    return [claim('fails', NOTHING, [], false)];
  const isCall = written.kind === 'call';
  const isFluent =
    names.some((word, index) => FLUENT.test(word) && (word !== 'verify' || index === 0)) &&
    (isCall || names.length > 1);
  const isNamespaced = names.some((word) => /^(assert|require|\w*Assert)$/i.test(word)) && names.length > 1;
  const isKnown = NAMESPACE.test(owner) && (meaningOf(last).sense !== 'custom' || /^(is|not)$/.test(last));
  if (
    !isFluent &&
    !(isCall && (DIRECT.test(last) || isKnown || (isNamespaced && root !== 'require') || owner === 'require'))
  )
    return undefined;
  if (
    /^expect\.(assertions|hasAssertions|extend)$|^assertAll$|\.(then|catch|finally)$/.test(name) ||
    (chainOf(written)[0]?.args && scope.functionNamed(make('name', written, root)))
  )
    return undefined;
  const resolvedArguments = (code: Code): Code =>
    code.kind === 'call' && !isFluent
      ? callOf(
          code,
          resolvedArguments(part(code, 0)),
          argumentsOf(code).map((item) => scope.resolve(item)),
        )
      : code;
  const isOwned = isFluent || !(isKnown || isNamespaced);
  const links = chainOf(isOwned ? scope.resolve(written) : resolvedArguments(written));
  const at = isFluent ? links.findIndex((link) => FLUENT.test(link.name)) : -1;
  const isSoft = links[at + 1]?.name === 'soft' || links[at + 1]?.name === 'poll';
  const claims =
    at < 0
      ? direct(links, language)
      : isSoft
        ? matchers(links[at + 1]?.args?.[0] ?? NOTHING, links.slice(at + 2))
        : fluent(links, at);
  const rigour = language.loose?.test(name)
    ? 'loose'
    : /strict|Same$|\.toBe$/i.test(last === 'toBe' ? name : last)
      ? 'strict'
      : undefined;
  // Testing Library has matchers of the same names as Playwright's, which need no waiting.
  const isOnPage =
    /\.to(Have(Text|URL|Title|Count)|ContainText|Be(Visible|Hidden))$/.test(name) &&
    some(claims[0]?.subject ?? NOTHING, ({ text }) => /page|locator/i.test(text));
  const deferred = isOnPage || /\.(rejects|resolves|poll)\b|Async$/.test(name);
  const subjectOf = ({ relation, subject }: Claim): Code => {
    const act = relation === 'throws' ? scope.functionNamed(subject) : undefined;
    return act ? scope.resolve(action(act)) : subject;
  };
  return claims.length > 0
    ? claims.map((made) => ({ ...made, subject: subjectOf(made), rigour, deferred }))
    : undefined;
}

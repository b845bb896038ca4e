import { dotted, lastName } from '../code/chain.js';
import {
  argumentsOf,
  type Code,
  isLiteral,
  isScalar,
  make,
  NOTHING,
  part,
  print,
  some,
  statementsOf,
} from '../code/code.js';
import { ifOf } from '../code/shapes.js';
import type { Trait } from '../language.js';
import type { Claim, TestCase } from '../model.js';
import { claim, claimsOfCondition } from './claims.js';
import {
  claimsAt,
  countsAssertions,
  dropsFailure,
  fails,
  flawWithin,
  isExit,
  joinedExits,
  mayNotCallBack,
  type Path,
  quietHandler,
  type Reading,
  reports,
  swallows,
  typesOf,
} from './path.js';
import { parametersOf, Scope, truthOf } from './scope.js';
import { boundRow, rowsOf } from './tables.js';
import { isTautology, Plants } from './tautology.js';

const MAX_HELPER_DEPTH = 4;

const awaited = (path: Path): Path => (path.isDiscarded ? { ...path, isDiscarded: false } : path);
const asBlock = (code: Code): Code =>
  code.kind === 'block' || code === NOTHING ? code : make('block', code, '', [code]);

const negation = (code: Code): Code => make('not', code, '', [code]);

/** Follows the code of one test and records what it asserts, skips and mocks. */
export class Walk {
  readonly #test: TestCase;
  readonly #reading: Reading;
  readonly #helpers: Code[] = [];
  readonly #plants = new Plants();

  constructor(test: TestCase, reading: Reading) {
    this.#test = test;
    this.#reading = reading;
  }

  apply({ stop, when, throws }: Trait, at: Code, path: Path): void {
    if (throws) this.#record([claim('throws', NOTHING, throws, false)], at, path);
    if (!stop || path.flaw === 'unreachable') return;
    const condition = when && path.scope.resolve(when);
    const truth = condition ? truthOf(condition, this.#reading.varying) : true;
    if (truth !== false)
      this.#test.stops.push({
        kind: stop,
        at: path.site ?? at,
        condition: truth ? path.guard : condition,
        row: path.row,
      });
  }

  /** An exit changes `path` for the code that follows. */
  run(code: Code, path: Path): void {
    if (isScalar(code) || code === NOTHING) return;
    if (--this.#reading.steps < 0) this.#test.opaque = true;
    else if (code.kind === 'block')
      for (const statement of joinedExits(code.parts, path)) this.#statement(statement, path);
    else if (code.kind === 'if') this.#branch(code, path);
    else if (code.kind === 'loop')
      this.#loop(
        part(code, 0),
        code.text === 'while' ? NOTHING : part(code, 1),
        part(code, 2),
        code.text === 'entries',
        path,
      );
    else if (code.kind === 'try') this.#try(code, path);
    else if (code.kind === 'call' || code.kind === 'member') this.#call(code, path);
    else if (code.kind === 'function')
      this.run(part(code, 1), { ...path, scope: path.scope.entering(code, []), isDiscarded: false });
    else if (code.kind === 'assign') this.#assign(code, path);
    else if (code.kind === 'name') this.#enter(code, [], path);
    else if (code.kind === 'throw' && !path.guard && /^Assert/.test(dotted(part(code, 0))))
      this.#record([claim('fails', NOTHING, [], false)], code, path);
    else for (const inner of code.parts) this.run(inner, this.#within(code, awaited(path)));
    if (isExit(code)) path.flaw ??= 'unreachable';
  }

  #statement(code: Code, path: Path): void {
    if (code.kind === 'function' && code.text) {
      path.scope.bind(make('name', code, code.text), code);
      return;
    }
    const { language } = this.#reading;
    const trait = path.scope.functionNamed(part(code, 0)) ? undefined : language.traitOf(code);
    if (trait && !trait.target) this.apply(trait, code, path);
    this.#noteMock(code.kind === 'assign' ? part(code, 1) : code, path.scope);
    if (code.text === 'defer' && some(code, (inner) => dotted(inner) === 'recover') && !reports(code, path))
      path.flaw ??= 'swallowed';
    if (lastName(code) === 'allSettled' || dropsFailure(code)) this.run(code, { ...path, flaw: 'swallowed' });
    else if (code.kind === 'binary' && /^(&&|\|\|)$/.test(code.text) && !reports(part(code, 0), path)) {
      this.#branch(ifOf(code, code.text === '&&' ? part(code, 0) : negation(part(code, 0)), part(code, 1)), path);
    } else if (code.kind === 'function') this.run(code, { ...path, guard: code });
    else this.run(code, code.kind === 'call' ? { ...path, isDiscarded: true } : path);
  }

  /** A decorator may mock, or wrap the test in a handler. */
  noteMark(mark: Code, path: Path): void {
    this.#noteMock(mark, path.scope);
    const wrapper = path.scope.functionNamed(mark.kind === 'call' ? part(mark, 0) : mark) ?? NOTHING;
    if (some(wrapper, (code) => code.kind === 'try' && swallows(code, path))) path.flaw = 'swallowed';
  }

  #within(code: Code, path: Path): Path {
    return !path.guard && mayNotCallBack(code, this.#test.body) ? { ...path, guard: code } : path;
  }

  #noteMock(code: Code, scope: Scope): void {
    const mock = this.#reading.language.mockOf?.(code);
    if (mock) this.#test.mocks.push({ ...mock, owner: mock.owner && scope.resolve(mock.owner), at: code });
  }

  #assign(code: Code, path: Path): void {
    const [target, value] = [part(code, 0), part(code, 1)];
    if (target.kind === 'member' && (value.kind === 'function' || /\b(fn|stub|Mock|MagicMock)\b/.test(dotted(value)))) {
      this.#test.mocks.push({ at: code, name: target.text, owner: path.scope.resolve(part(target, 0)) });
    }
    this.#plants.note(code, path.scope);
    if (value.kind !== 'function' || target.kind !== 'name') this.run(value, awaited(path));
    path.scope.assign(code);
  }

  #record(claims: Claim[], source: Code, path: Path): void {
    for (const made of claims) {
      const { subject, relation, negated, expected, tolerance, matcher } = made;
      const flaw =
        path.flaw ??
        (made.deferred && path.isDiscarded
          ? 'unawaited'
          : isTautology(made, source, this.#reading.varying)
            ? 'tautology'
            : undefined);
      const key = `${print(subject)} ${negated ? '!' : ''}${relation}${matcher ?? ''}${tolerance ?? ''} ${expected.map(print).join()}`;
      this.#test.assertions.push({
        ...made,
        key,
        source,
        at: path.site ?? source,
        row: path.row,
        flaw,
        guard: path.guard,
        isPlanted: this.#plants.decide(made, source),
      });
    }
  }

  #branch(code: Code, path: Path): void {
    const condition = path.scope.resolve(part(code, 0));
    const [then, otherwise] = [asBlock(part(code, 1)), asBlock(part(code, 2))];
    const truth = truthOf(condition, this.#reading.varying);
    const failing = fails(then, path) ? then : fails(otherwise, path) ? otherwise : undefined;
    if (failing) {
      const isRuledOut = truth === (failing !== then);
      this.#record(
        claimsOfCondition(condition, failing === then),
        code,
        isRuledOut ? { ...path, flaw: 'unreachable' } : path,
      );
      this.run(failing === then ? otherwise : then, { ...path });
      return;
    }
    this.run(part(code, 0), awaited(path));
    if (truth !== undefined) {
      const dead = truth ? otherwise : then;
      if (!path.row) this.run(dead, { ...path, scope: new Scope(path.scope), flaw: 'unreachable' });
      // A row that is checked in a branch of its own, and then left, has not lost the checks that follow.
      const taken = truth ? then : otherwise;
      this.run(taken, path.row && reports(taken, path) ? { ...path } : path);
      return;
    }
    // A condition that the test has just asserted only narrows a type.
    const tested = claimsOfCondition(condition, false).map(({ subject }) => print(subject));
    const isSettled = this.#test.assertions.slice(-4).some(({ subject }) => tested.includes(print(subject)));
    const before = this.#test.assertions.length;
    const isTwoWay = otherwise !== NOTHING && reports(then, path) && reports(otherwise, path);
    const under = (guard: Code): Path => ({ ...path, guard: isSettled || isTwoWay ? path.guard : guard });
    this.run(then, under(condition));
    const isSilent = this.#test.assertions.length === before;
    this.run(otherwise, under(negation(condition)));
    const leaves = statementsOf(then).some((exit) => isExit(exit) && !reports(exit, path));
    if (leaves && isSilent && !isSettled) path.guard ??= { ...condition, start: code.start, end: code.end };
  }

  #loop(binding: Code, items: Code, body: Code, isKeyed: boolean, path: Path): void {
    const table = path.scope.resolve(items);
    const rows =
      this.#reading.varying.has(`${table.via}[]`) ||
      (!reports(body, path) && !some(body, (inner) => !!path.scope.functionNamed(inner)))
        ? undefined
        : rowsOf(table);
    const stopsAtOnce = statementsOf(body).some(({ kind, text }) => kind === 'jump' && text === 'break');
    for (const row of rows?.length ? rows.slice(0, stopsAtOnce ? 1 : undefined) : [undefined]) {
      const scope = rows ? new Scope(path.scope) : path.scope;
      const item = row ?? make('other', items, 'each', [table]);
      scope.bind(binding, row || isKeyed ? boundRow(item, binding, isKeyed) : item);
      this.run(body, { ...path, scope, row: row ?? path.row, flaw: rows?.length === 0 ? 'unreachable' : path.flaw });
    }
  }

  #try(code: Code, path: Path): void {
    const body = part(code, 0);
    const handlers = code.parts.filter(({ kind }) => kind === 'catch');
    const inner: Path = { ...path, flaw: swallows(code, path) ? 'swallowed' : path.flaw };
    const statements = statementsOf(body);
    const mustThrow = handlers.length > 0 && statements.length > 1 && fails(statements.at(-1) ?? NOTHING, path);
    if (!mustThrow) inner.guard ??= quietHandler(handlers, path);
    this.run(mustThrow ? make('block', body, '', statements.slice(0, -1)) : body, inner);
    if (mustThrow)
      this.#record(
        [claim('throws', path.scope.resolve(statements.at(-2) ?? NOTHING), handlers.flatMap(typesOf), false)],
        code,
        inner,
      );
    // With the assertions counted, one in the handler cannot be passed by not throwing.
    const isCounted =
      !mustThrow && handlers.some((handler) => reports(handler, path)) && some(this.#test.body, countsAssertions);
    if (isCounted)
      this.#record([claim('throws', path.scope.resolve(statements.at(-1) ?? NOTHING), [], false)], code, inner);
    for (const rest of code.parts.slice(1)) {
      if (!fails(part(rest, 1), path))
        this.run(rest, { ...path, guard: rest.kind === 'catch' && !mustThrow ? rest : path.guard });
    }
  }

  #enter(callee: Code, args: Code[], path: Path): boolean {
    const helper = path.scope.functionNamed(callee);
    if (!helper || this.#helpers.includes(helper) || this.#helpers.length >= MAX_HELPER_DEPTH) return false;
    this.#helpers.push(helper);
    if (!this.#test.support.includes(helper)) this.#test.support.push(helper);
    const scope = path.scope.entering(
      helper,
      args.map((item) => path.scope.functionNamed(item) ?? path.scope.resolve(item)),
    );
    this.run(part(helper, 1), {
      ...path,
      scope,
      isDiscarded: false,
      site: path.site ?? (this.#reading.foreign.has(helper) ? callee : undefined),
    });
    this.#helpers.pop();
    return true;
  }

  #call(code: Code, path: Path): void {
    const [callee, args, name] = [part(code, 0), argumentsOf(code), lastName(code)];
    const callback = args.find(({ kind }) => kind === 'function');
    const claims = claimsAt(code, path);
    if (claims) this.#record(claims, code, path);
    const subtest = callback && this.#reading.language.opens?.(code);
    for (const trait of subtest?.traits ?? []) {
      this.apply(trait, code, path);
      if (trait.focus) this.#reading.focuses.add(code);
    }
    if (callback && /^(forEach|each|each_pair|for_each)$/.test(name) && callee.kind === 'member') {
      const parameters = parametersOf(callback);
      const isSpread = name !== 'forEach' && parameters.length > 1;
      const isLost = callback.marks?.some(({ text }) => text === 'async');
      const isKeyed = isSpread && path.scope.resolve(part(callee, 0)).kind === 'record';
      this.#loop(
        isSpread ? part(callback, 0) : (parameters[0] ?? NOTHING),
        part(callee, 0),
        part(callback, 1),
        isKeyed,
        isLost ? { ...path, flaw: 'unawaited' } : path,
      );
      return;
    }
    const flaw = path.flaw ?? flawWithin(code, claims, path, this.#test.body);
    const inner = this.#within(code, flaw === path.flaw ? awaited(path) : { ...path, isDiscarded: false, flaw });
    this.#plants.note(code, path.scope);
    const isEntered = code.kind === 'call' && this.#enter(callee, args, inner);
    if (claims) {
      for (let link = code; link.parts.length > 0; link = part(link, 0)) {
        if (link.kind === 'call') for (const item of argumentsOf(link)) if (!isLiteral(item)) this.run(item, inner);
      }
    } else if (!isEntered || !callback) for (const item of isEntered ? args : code.parts) this.run(item, inner);
  }
}

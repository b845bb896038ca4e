import { lastName } from '../code/chain.js';
import {
  argumentsOf,
  type Code,
  make,
  NOTHING,
  named,
  namesIn,
  part,
  print,
  select,
  statementsOf,
} from '../code/code.js';
import type { Language } from '../language.js';
import type { TestCase, TestModel } from '../model.js';
import { rebind, useFixture } from './fixtures.js';
import type { Path, Reading } from './path.js';
import { parametersOf, Scope, varyingNames } from './scope.js';
import { boundRow, rowsOf } from './tables.js';
import { type Applied, declaresTests, isNeverBuilt, openingOf, traitOfStatement, traitsOfMarks } from './traits.js';
import { meaningOf } from './vocabulary.js';
import { Walk } from './walk.js';

/** What the code around a test gives it. */
interface Suite {
  titles: string[];
  scope: Scope;
  traits: Applied[];
  /** Hooks, and statements that may mock. */
  setup: Code[];
  surroundings: Code[];
  owner?: Code;
  row?: Code;
  /** The call that brought in the tests of another file. */
  site?: Code;
}

const STEPS_PER_NODE = 40;

class Collector {
  readonly model: Omit<TestModel, 'focuses'> = { tests: [], imports: new Map() };
  readonly #reading: Reading;
  readonly #language: Language;
  readonly #byStart = new Map<number, TestCase>();
  readonly #isSupport: boolean;
  readonly #root: Code;
  readonly #including = new Set<Code>();

  constructor(root: Code, reading: Reading, isSupport: boolean) {
    this.#root = root;
    this.#reading = reading;
    this.#language = reading.language;
    this.#isSupport = isSupport;
  }

  /** Declarations and hooks count wherever they stand, so they are read before the tests. */
  suite(body: Code, outer: Suite): void {
    const suite: Suite = {
      ...outer,
      scope: new Scope(outer.scope),
      traits: [...outer.traits],
      setup: [...outer.setup],
      surroundings: [...outer.surroundings],
    };

    const statements = statementsOf(body).map((code) =>
      /await|return/.test(code.kind) && code.parts.length > 0 ? part(code, 0) : code,
    );
    const last = new Map<string, Code>();
    for (const code of statements) {
      if (code.kind === 'function' || code.kind === 'class') last.set(code.text, code);
      this.#declare(code, suite);
    }
    let privacy: Code | undefined;
    for (const code of statements) {
      const exit = code.kind === 'if' ? statementsOf(part(code, 1)).at(-1) : code;
      if (code.kind === 'name' && code.text === 'private') privacy = code;
      if (exit?.kind === 'return' && exit.parts.length === 0)
        suite.traits.push({ trait: { stop: 'skip', when: code.parts[0] }, at: code });
      const heir = this.#language.redefines && last.get(code.text) !== code ? last.get(code.text) : undefined;
      const at = code.kind === 'function' && (heir ?? privacy);
      this.#member(code, at ? { ...suite, traits: [...suite.traits, { trait: { stop: 'undiscovered' }, at }] } : suite);
    }
  }

  #declare(code: Code, suite: Suite): void {
    const opening = openingOf(code, suite.scope, this.#language);
    const role = code.kind === 'function' && this.#language.roleOf?.(code, suite.owner, suite.titles.length);
    if (!opening && !role) suite.surroundings.push(code);
    if (code.kind === 'function') {
      suite.scope.bind(make('name', code, code.text), code);
      if (role === 'hook') suite.setup.push(part(code, 1));
      const trait = this.#language.traitOf(code);
      if (trait) suite.traits.push({ trait, at: code });
    } else if (code.kind === 'import') {
      for (const {
        parts: [local = NOTHING, original = NOTHING],
      } of code.parts) {
        this.#import(local.text, original, code.text, suite);
      }
    } else if (opening?.role === 'hook') {
      suite.setup.push(part(part(code, -1), 1));
    } else if (!opening && code.kind !== 'class') {
      if (code.kind === 'assign') this.#assign(code, suite);
      const trait = traitOfStatement(code, this.#language);
      if (trait) suite.traits.push({ trait, at: code });
      if (this.#language.mockOf?.(code) || (code.kind === 'assign' && part(code, 0).kind === 'member'))
        suite.setup.push(make('block', code, '', [code]));
    }
  }

  #import(local: string, original: Code, module: string, { scope }: Suite): void {
    this.model.imports.set(original.text, module);
    const isAssertion = /^(node:)?assert/.test(module) && meaningOf(original.text).sense !== 'custom';
    const value = isAssertion ? make('member', original, original.text, [make('name', original, 'assert')]) : original;
    if (isAssertion || local !== original.text) scope.bind(make('name', original, local), value);
  }

  #assign(code: Code, suite: Suite): void {
    const [target, value] = [part(code, 0), part(code, 1)];
    suite.scope.assign(code);
    if (value.kind !== 'call' || part(value, 0).text !== 'require') return;
    for (const name of target.kind === 'record' ? target.parts.map((item) => part(item, 0)) : [target])
      this.#import(name.text, make('name', name, name.text), part(value, 1).text, suite);
  }

  #member(code: Code, suite: Suite): void {
    const marks = traitsOfMarks(code.marks, suite.scope, this.#language);
    const opening = openingOf(code, suite.scope, this.#language);
    if (code.kind === 'class') {
      this.suite(part(code, 1), {
        ...suite,
        titles: [...suite.titles, code.text],
        owner: code,
        traits: [...suite.traits, ...marks],
      });
    } else if (code.kind === 'function') {
      const role = this.#language.roleOf?.(code, suite.owner, suite.titles.length);
      const hidden: Applied[] =
        role === 'hidden' || isNeverBuilt(suite.owner) ? [{ trait: { stop: 'undiscovered' }, at: code }] : [];
      if (role === 'test' || role === 'hidden')
        this.#tabled(code, [...marks, ...hidden], suite, (inner) => this.#test(code.text, code, code, inner));
      else if (declaresTests(code, this.#language)) this.#uncalled(code, suite);
      else if (this.#isSupport && code.text) this.#test(code.text, code, code, suite).isHelper = true;
      else this.suite(part(code, 1), suite);
    } else if (opening && opening.role !== 'hook') {
      const written = part(code, 1);
      if (opening.role === 'suite' && /name|member/.test(written.kind))
        suite.scope.bind(make('name', code, 'described_class'), written);
      const title =
        written.kind === 'string' ? written.text : written.kind === 'function' ? '' : print(written).slice(0, 80);
      const func =
        argumentsOf(code).findLast(({ kind }) => kind === 'function') ??
        suite.scope.functionNamed(part(code, -1)) ??
        make('function', code, '', [NOTHING, make('block', code, '', argumentsOf(code).slice(1))]);
      if (opening.traits.some(({ focus }) => focus)) this.#reading.focuses.add(code);
      this.#tabled(
        func,
        opening.traits.map((trait) => ({ trait, at: code })),
        suite,
        (inner) =>
          opening.role === 'test'
            ? this.#test(title, suite.site ?? code, func, inner)
            : this.suite(part(func, 1), { ...inner, titles: [...inner.titles, title] }),
      );
    } else if (!opening) this.#container(code, suite);
  }

  /** A function that declares tests is read where it is called. One inside a suite that nothing names never runs. */
  #uncalled(func: Code, suite: Suite): void {
    const uses = select(this.#root, (code) => part(code, 0).text === func.text && code.kind === 'call');
    if (func.text && uses.length > 0) return;
    const isDead = func.text && suite.titles.length > 0 && !namesIn(this.#root).has(func.text);
    const hidden: Applied[] = isDead ? [{ trait: { stop: 'undiscovered' }, at: func }] : [];
    this.suite(part(func, 1), { ...suite, traits: [...suite.traits, ...hidden] });
  }

  #include(func: Code, call: Code, suite: Suite): void {
    if (this.#including.has(func) || --this.#reading.steps < 0) return;
    this.#including.add(func);
    const args = argumentsOf(call).map((item) => suite.scope.resolve(item));
    const site = suite.site ?? (this.#reading.foreign.has(func) ? call : undefined);
    this.suite(part(func, 1), { ...suite, scope: suite.scope.entering(func, args), site });
    this.#including.delete(func);
  }

  /** Tests inside loops, conditions and callbacks. */
  #container(code: Code, suite: Suite): void {
    const callback =
      code.kind === 'call' && /^(forEach|each|each_pair)$/.test(lastName(code)) ? part(code, -1) : NOTHING;
    const shared = code.kind === 'call' ? suite.scope.functionNamed(part(code, 0)) : undefined;
    if (shared && declaresTests(shared, this.#language)) this.#include(shared, code, suite);
    else if (code.kind === 'loop' || callback.kind === 'function') {
      const parameters = parametersOf(callback);
      const [binding, table, body] =
        code.kind === 'loop'
          ? code.parts
          : [
              lastName(code) !== 'forEach' && parameters.length > 1 ? part(callback, 0) : parameters[0],
              part(part(code, 0), 0),
              part(callback, 1),
            ];
      this.#tabled(NOTHING, [{ trait: { table, binding: binding ?? NOTHING }, at: code }], suite, (inner) =>
        this.suite(body ?? NOTHING, inner),
      );
    } else if (code.kind === 'if') {
      const unless = (when: Code): Suite => ({
        ...suite,
        traits: [...suite.traits, { trait: { stop: 'skip', when }, at: code }],
      });
      this.suite(part(code, 1), unless(make('not', code, '', [part(code, 0)])));
      this.suite(part(code, 2), unless(part(code, 0)));
    } else if (this.#language.opens) for (const inner of code.parts) this.#member(inner, suite);
  }

  #tabled(func: Code, traits: Applied[], suite: Suite, each: (inner: Suite) => void): void {
    const listed = traits.flatMap(({ trait }) => trait.row ?? []);
    const source = traits.find(({ trait }) => trait.table);
    const rest = traits.filter((item) => item !== source && !item.trait.row);
    const given = source?.trait.table && suite.scope.resolve(source.trait.table);
    const table = listed.length > 0 ? make('list', func, '', [...listed, ...((given && rowsOf(given)) ?? [])]) : given;
    if (!table) {
      each({ ...suite, traits: [...suite.traits, ...traits] });
      return;
    }
    const binding = source?.trait.binding ?? make('list', func, '', parametersOf(func));
    const rows = this.#reading.steps > 0 ? rowsOf(table) : undefined;
    for (const row of rows ?? [undefined]) {
      const scope = new Scope(suite.scope);
      scope.bind(
        binding,
        row
          ? boundRow(row, binding, row.kind === 'pair' && !!source?.trait.binding)
          : make('other', table, 'each', [table]),
      );
      const marks = named(row?.kind === 'call' ? row.parts : [], /^marks$/);
      const own = traitsOfMarks(marks?.kind === 'list' ? marks.parts : marks && [marks], scope, this.#language);
      this.#tabled(func, [...rest, ...own], { ...suite, scope, row: row ?? suite.row }, each);
    }
    if (rows?.length === 0) this.#tabled(func, [...rest, { trait: { stop: 'skip' }, at: table }], suite, each);
  }

  /** A test that runs once for each row is still one test. */
  #test(title: string, at: Code, func: Code, suite: Suite): TestCase {
    let test = this.#byStart.get(at.start);
    if (!test) {
      test = {
        title,
        suites: suite.titles,
        isHelper: false,
        at,
        body: func,
        support: [...suite.setup],
        surroundings: suite.surroundings,
        assertions: [],
        stops: [],
        mocks: [],
        opaque: false,
      };
      this.#byStart.set(at.start, test);
      this.model.tests.push(test);
    }
    const walk = new Walk(test, this.#reading);
    const path: Path = { language: this.#language, scope: new Scope(suite.scope), row: suite.row, site: suite.site };
    for (const { trait, at: mark } of suite.traits)
      if (!trait.target || [title, ...suite.titles].includes(trait.target)) walk.apply(trait, mark, path);
    if (this.#language.isLazy) rebind(suite.surroundings, path.scope);
    for (const mark of func.marks ?? []) walk.noteMark(mark, path);
    for (const hook of suite.setup) walk.run(hook, { ...path });
    for (const parameter of parametersOf(func)) useFixture(parameter, walk, path);
    walk.run(part(func, 1), path);
    return test;
  }
}

/** `helpers` are functions of other files that this one may call. A support file's functions are read as tests. */
export function collectTests(
  root: Code,
  language: Language,
  helpers: ReadonlySet<Code>,
  isSupport: boolean,
): TestModel {
  const scope = new Scope();
  for (const helper of helpers) scope.bind(make('name', helper, helper.text), helper);
  const steps = 20_000 + root.size * STEPS_PER_NODE;
  const focuses = new Set<Code>();
  const collector = new Collector(
    root,
    { language, focuses, varying: varyingNames(root), foreign: helpers, steps },
    isSupport,
  );
  collector.suite(root, { titles: [], scope, traits: [], setup: [], surroundings: [] });
  return { ...collector.model, focuses: [...focuses] };
}

import { dotted, lastName } from '../code/chain.js';
import { argumentsOf, type Code, make, NOTHING, named, namesIn, part, some, statementsOf } from '../code/code.js';
import type { Language, Trait } from '../language.js';
import { TEST_FILES } from '../test-paths.js';
import { SHAPES } from './python-shapes.js';

const isFixture = (mark: Code): boolean => lastName(mark) === 'fixture';

const roleOf: Language['roleOf'] = ({ text, marks = [], parts }, owner) => {
  const fixture = marks.find(isFixture);
  if (fixture) return named(fixture.parts, /^autouse$/) ? 'hook' : text.startsWith('test') ? 'hidden' : undefined;
  if (/^(asyncS|s)et[uU]p(Class|Module|_\w+)?$|^tear[dD]own/.test(text)) return 'hook';
  if (!text.startsWith('test')) return undefined;
  // Calling a generator runs none of its body.
  if (statementsOf(parts[1] ?? NOTHING).some((code) => code.text === 'yield')) return 'hidden';
  if (!owner) return 'test';
  const isCollected =
    owner.text.startsWith('Test') ||
    /Mixin|Base/.test(owner.text) ||
    part(owner, 0).parts.some((base) => base.text !== 'object');
  // pytest passes over a plain class that has a constructor.
  const hasConstructor =
    part(owner, 0).parts.length === 0 && part(owner, 1).parts.some(({ text }) => text === '__init__');
  return isCollected && !hasConstructor ? 'test' : 'hidden';
};

function parametrize(mark: Code): Trait {
  const [names = NOTHING, table] = argumentsOf(mark).map((item) => (item.kind === 'pair' ? part(item, 1) : item));
  const titles = names.kind === 'string' ? (names.text.match(/\w+/g) ?? []) : names.parts.map(({ text }) => text);
  const bindings = titles.map((title) => make('name', mark, title));
  return {
    table,
    binding: bindings.length === 1 && names.kind === 'string' ? bindings[0] : make('list', mark, '', bindings),
  };
}

/** The name that a statement deletes, sets to `None` or marks as no test. */
function unsetBy(code: Code): string {
  const target = part(code, 0);
  if (code.kind === 'other' && code.text === 'del') return lastName(target);
  if (code.kind === 'call') return dotted(code) === 'delattr' ? part(code, 2).text : '';
  if (code.kind !== 'assign' || !/^(null|false)$/.test(part(code, 1).text)) return '';
  return lastName(target.text === '__test__' ? part(target, 0) : target);
}

/** A unittest hook that does not pass on the tests, or the result, that it is given. */
function takesOverRun({ text, parts: [parameters = NOTHING, body = NOTHING] }: Code): boolean {
  const given = part(parameters, 1).text;
  const isHook = text === 'load_tests' || (text === 'run' && given === 'result');
  return isHook && ![given, 'discover'].some((name) => namesIn(body).has(name));
}

function traitOf(code: Code): Trait | undefined {
  if (code.kind === 'throw')
    return /SkipTest$|skip\.Exception$/.test(dotted(part(code, 0))) ? { stop: 'skip' } : undefined;
  if (code.kind === 'function') return takesOverRun(code) ? { stop: 'undiscovered' } : undefined;
  const unset = unsetBy(code);
  if (/^test/i.test(unset)) return { stop: 'undiscovered', target: unset };
  if (code.kind === 'assign') {
    const [target, value] = [part(code, 0).text, part(code, 1)];
    if (target === '__test__' && value.text === 'false') return { stop: 'undiscovered' };
    if (target !== 'pytestmark') return traitOf(value);
    return (value.kind === 'list' ? value.parts : [value]).map(traitOf).find(Boolean);
  }
  const name = dotted(code).replace(/^(pytest|unittest)\.(mark\.)?|^mark\./, '');
  const args = code.kind === 'call' ? argumentsOf(code) : [];
  const condition = named(args, /^condition$/) ?? args.find(({ kind }) => kind !== 'pair');
  if (name === 'parametrize') return parametrize(code);
  if (name === 'parameterized.expand') return { table: args[0] };
  if (name === 'skip' || name === 'skipTest') return { stop: 'skip' };
  if (name === 'importorskip') return { stop: 'skip', when: code };
  if (/^skip[iI]f$/.test(name)) return { stop: 'skip', when: condition?.kind === 'string' ? code : condition };
  if (name === 'skipUnless') return { stop: 'skip', when: make('not', code, '', args.slice(0, 1)) };
  if (name !== 'xfail' && name !== 'expectedFailure') return undefined;
  return { stop: 'expected-failure', when: condition?.kind === 'string' ? undefined : condition };
}

const mockOf: Language['mockOf'] = (statement) => {
  if (statement.kind !== 'call' || !/\b(patch(\.object)?|setattr)$/.test(dotted(statement))) return undefined;
  const [target = NOTHING, attribute] = argumentsOf(statement);
  if (some(statement, (inner) => inner.kind === 'pair' && part(inner, 0).text === 'wraps')) return undefined;
  if (target.kind !== 'string')
    return attribute?.kind === 'string' ? { owner: target, name: attribute.text } : undefined;
  const [name, owner = ''] = target.text.split('.').reverse();
  return { name, owner: make('name', target, owner) };
};

export const python: Language = {
  grammars: { py: 'python' },
  shapes: SHAPES,
  testPaths: TEST_FILES.python,
  roleOf,
  traitOf,
  mockOf,
  redefines: true,
  catchesFailure: /^(|Exception|BaseException|AssertionError|failureException)$/,
};

import { chainOf, dotted, type Link } from '../code/chain.js';
import { argumentsOf, type Code, make, named, part } from '../code/code.js';
import type { Language, Opening, Role, Trait } from '../language.js';
import { TEST_FILES } from '../test-paths.js';
import { SHAPES } from './javascript-shapes.js';

const OPENER = /^([xf]?)(it|test|specify|describe|context|suite)$/;
const HOOK = /^(before|after)(Each|All)?$|^(setup|teardown|suiteSetup)$/;
const MODIFIER =
  /^(|skip|only|todo|fixme|fails|failing|fail|skipIf|runIf|if|each|for|concurrent|serial|sequential|parallel|shuffle|describe|cb)$/;
const STOPS: Record<string, Trait['stop']> = {
  skip: 'skip',
  fixme: 'skip',
  todo: 'todo',
  fails: 'expected-failure',
  failing: 'expected-failure',
  fail: 'expected-failure',
};

function modifierTrait({ name, args = [] }: Link): Trait {
  const [argument] = args;
  if (name === 'skipIf') return { stop: 'skip', when: argument };
  if (argument && /^(runIf|if)$/.test(name)) return { stop: 'skip', when: make('not', argument, '', [argument]) };
  if (name === 'each' || name === 'for') return { table: argument };
  return { stop: STOPS[name], focus: name === 'only' };
}

function optionTraits(options: Code | undefined): Trait[] {
  return (options?.parts ?? []).map((option) => {
    const [key, value] = [part(option, 0).text, part(option, 1)];
    return { stop: STOPS[key], when: value, focus: key === 'only' && value.text !== 'false' };
  });
}

/** `(windows ? it.skip : it)(…)` */
function chosenOpening(call: Code, choice: Code): Opening | undefined {
  const condition = part(choice, 0);
  const [then, otherwise] = [1, 2].map((side) =>
    opens(make('call', call, '', [part(choice, side), ...argumentsOf(call)])),
  );
  if (!then || !otherwise) return undefined;
  const under = (when: Code, { traits }: Opening): Trait[] => traits.map((trait) => ({ when, ...trait }));
  return {
    role: then.role,
    traits: [...under(condition, then), ...under(make('not', choice, '', [condition]), otherwise)],
  };
}

function opens(call: Code): Opening | undefined {
  if (part(call, 0).kind === 'if') return chosenOpening(call, part(call, 0));
  const args = argumentsOf(call);
  const all = chainOf(call);
  const [root, ...links] = /^(t|Deno|vitest|globalThis|global)$/.test(all[0]?.name ?? '') ? all.slice(1) : all;
  if (!root) return undefined;
  const hasBody = args.some(({ kind }) => kind === 'function');
  if (HOOK.test((root.name === 'test' && links[0]?.name) || root.name)) return { role: 'hook', traits: [] };
  const [, prefix, word] = OPENER.exec(root.name) ?? [];
  if (!word || !links.every(({ name }) => MODIFIER.test(name))) return undefined;
  const isTitled = /string|template/.test(args[0]?.kind ?? '');
  // Playwright's `test.skip(condition, reason)` opens nothing.
  if (!isTitled && (!hasBody || (links.length > 0 && args[0]?.kind === 'function'))) return undefined;
  const isSuite = /describe|context|suite/.test(word) || links.some(({ name }) => name === 'describe');
  const role: Role = isSuite ? 'suite' : 'test';
  return {
    role,
    traits: [
      { stop: prefix === 'x' ? 'skip' : undefined, focus: prefix === 'f' },
      ...links.map(modifierTrait),
      ...optionTraits(args.find(({ kind }) => kind === 'record')),
      ...(args.length === 1 && isTitled && links.length === 0 ? [{ stop: 'todo' as const }] : []),
    ],
  };
}

function traitOf(code: Code): Trait | undefined {
  if (code.kind !== 'call') return undefined;
  const name = dotted(code);
  const [, word = ''] = /^(?:(?:t|ctx|context|test|testInfo|task)\.)?(skip|fixme|todo)$/.exec(name) ?? [];
  const stop = name === 'test.fail' ? 'expected-failure' : name === 'pending' ? 'skip' : STOPS[word];
  const when = code.parts[1];
  return stop && { stop, when: when?.kind === 'string' || when?.kind === 'template' ? undefined : when };
}

const REPLACES =
  /^(mock(Return|Resolved|Rejected|Implementation)|returns|resolves|rejects|throws|callsFake|returnValue|callFake)/;

const BUILT_IN = /^to(Be(CloseTo)?|(Strict)?Equal|Throw(Error)?|Contain|Match(Object)?|HaveLength|HaveBeenCalled\w*)$/;

const mockOf: Language['mockOf'] = (statement) => {
  const links = chainOf(statement);
  const [target, second, third] = links.find(({ args }) => args)?.args ?? [];
  const name = dotted(statement);
  if (target && /^(vi|jest)\.(mock|doMock|unstable_mockModule)$|mock\.module$/.test(name)) {
    if (second && named(second.parts, /^spy$/)) return undefined;
    return { module: (target.kind === 'call' ? part(target, 1) : target).text };
  }
  const overridden =
    name === 'expect.extend' &&
    target?.parts.map((item) => item.text || part(item, 0).text).find((key) => BUILT_IN.test(key));
  if (overridden) return { owner: make('name', statement, 'expect'), name: overridden };
  const isReplaced = links.some((link) => REPLACES.test(link.name));
  if (/\b(spyOn|stub|replace|method)\b/.test(name) && second?.kind === 'string' && (isReplaced || third)) {
    return { owner: target?.text === 'prototype' ? part(target, 0) : target, name: second.text };
  }
  return undefined;
};

export const javascript: Language = {
  grammars: {
    js: 'javascript',
    jsx: 'javascript',
    mjs: 'javascript',
    cjs: 'javascript',
    ts: 'typescript',
    mts: 'typescript',
    cts: 'typescript',
    tsx: 'tsx',
  },
  shapes: SHAPES,
  // Valid TypeScript that the grammar rejects.
  prepare: (text) =>
    text
      .replaceAll('export type *', 'export      *')
      .replaceAll(/<typeof import\([^()\n]*\)>/g, (all) => ' '.repeat(all.length)),
  testPaths: TEST_FILES.javascript,
  opens,
  traitOf,
  mockOf,
  catchesFailure: /^$/,
  loose: /^assert\.(equal|deepEqual)$|\.(toEqual|toBeTruthy|toBeFalsy)$/,
};

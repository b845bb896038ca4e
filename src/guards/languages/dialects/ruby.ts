import { chainOf, dotted } from '../code/chain.js';
import { argumentsOf, type Code, make, part } from '../code/code.js';
import type { Language, Opening, Trait } from '../language.js';
import { TEST_FILES } from '../test-paths.js';
import { SHAPES } from './ruby-shapes.js';

const OPENER = /^(?:RSpec\.)?([xf]?)(it|its|specify|example|scenario|test|describe|context|feature|shared_context)$/;

function metadataTrait(item: Code): Trait {
  const [key, value] = item.kind === 'pair' ? [part(item, 0).text, part(item, 1)] : [item.text, undefined];
  if (key === 'if' && value) return { stop: 'skip', when: make('not', value, '', [value]) };
  if (key === 'focus') return { focus: value?.text !== 'false' };
  return /^(skip|pending|unless)$/.test(key) ? { stop: 'skip', when: value } : {};
}

function opens(call: Code): Opening | undefined {
  const name = dotted(call);
  const args = argumentsOf(call);
  const hasBody = args.at(-1)?.kind === 'function';
  if (hasBody && /^(before|after|around|setup|teardown)$/.test(name)) return { role: 'hook', traits: [] };
  if (hasBody && /^(skip|pending)$/.test(name)) return { role: 'test', traits: [{ stop: 'skip' }] };
  const [, prefix, word] = OPENER.exec(name) ?? [];
  if (!word || (!hasBody && args[0]?.kind !== 'string')) return undefined;
  return {
    role: /describe|context|feature|shared/.test(word) ? 'suite' : 'test',
    traits: [
      { stop: prefix === 'x' ? 'skip' : hasBody ? undefined : 'todo', focus: prefix === 'f' },
      ...args.slice(1).map(metadataTrait),
    ],
  };
}

const mockOf: Language['mockOf'] = (statement) => {
  const links = chainOf(statement);
  const [root, verb] = links;
  if (root && /^(allow|expect)(_any_instance_of)?$/.test(root.name) && verb?.args?.[0]) {
    const [receive, ...rest] = chainOf(verb.args[0]);
    const isReplaced = receive?.name === 'receive' && !rest.some(({ name }) => name === 'and_call_original');
    return isReplaced ? { owner: root.args?.[0], name: receive.args?.[0]?.text } : undefined;
  }
  const at = links.findIndex(({ name, args }) => /^(stubs?|define_singleton_method)$/.test(name) && args);
  return at > 0 ? { owner: links[at - 1]?.code, name: links[at]?.args?.[0]?.text } : undefined;
};

export const ruby: Language = {
  grammars: { rb: 'ruby' },
  shapes: SHAPES,
  testPaths: TEST_FILES.ruby,
  roleOf: ({ text }) => (text.startsWith('test_') ? 'test' : /^(setup|teardown)$/.test(text) ? 'hook' : undefined),
  opens,
  traitOf: (code) => (/^(skip|pending|omit)$/.test(dotted(code)) ? { stop: 'skip' } : undefined),
  mockOf,
  expectedFirst: true,
  redefines: true,
  isLazy: true,
  catchesFailure: /^(Exception|Assertion|ExpectationNotMetError)$/,
};

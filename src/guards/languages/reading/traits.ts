import { chainOf } from '../code/chain.js';
import { argumentsOf, type Code, make, part, print, select, some, statementsOf } from '../code/code.js';
import type { Language, Opening, Trait } from '../language.js';
import type { Scope } from './scope.js';

export interface Applied {
  trait: Trait;
  at: Code;
}

export function traitsOfMarks(marks: readonly Code[] | undefined, scope: Scope, language: Language): Applied[] {
  return (marks ?? []).flatMap((at) => {
    const wrapper = scope.functionNamed(at);
    // A decorator of the file's own may hide a skip.
    const candidates = wrapper
      ? select(wrapper, ({ kind }) => kind === 'call' || kind === 'throw')
      : [at.kind === 'name' ? scope.resolve(at) : at];
    const found = candidates.map((code) => language.traitOf(code)).find(Boolean);
    const branch = wrapper && select(wrapper, ({ kind }) => kind === 'if')[0];
    const trait = found && branch ? { ...found, when: part(branch, 0) } : found;
    return trait ? [{ trait, at }] : [];
  });
}

/** What a statement outside any test does to the tests around it. */
export function traitOfStatement(code: Code, language: Language): Trait | undefined {
  if (code.kind === 'if') {
    const guarded = statementsOf(part(code, 1))
      .map((inner) => language.traitOf(inner))
      .find((inner) => inner?.stop);
    return guarded && { ...guarded, when: part(code, 0) };
  }
  const isMarkAlias =
    code.kind === 'assign' && /\.mark\./.test(print(part(code, 1))) && part(code, 0).text !== 'pytestmark';
  return isMarkAlias ? undefined : language.traitOf(code);
}

export function openingOf(code: Code, scope: Scope, language: Language): Opening | undefined {
  if (code.kind !== 'call' || !language.opens) return undefined;
  const alias = scope.get(chainOf(code)[0]?.name ?? '');
  const aliased =
    alias && alias.kind !== 'function'
      ? make('call', code, '', [scope.resolve(part(code, 0)), ...argumentsOf(code)])
      : undefined;
  return (aliased && language.opens(aliased)) ?? language.opens(code);
}

/** Whether calling this function declares tests, as shared examples do. */
export const declaresTests = (func: Code, { opens }: Language): boolean =>
  !!opens && some(func, (code) => code.kind === 'call' && opens(code)?.role === 'test');

/** An abstract class that is not named as a base for others. */
export const isNeverBuilt = (owner: Code | undefined): boolean =>
  !!owner?.marks?.some(({ text }) => text === 'abstract') && !/Abstract|Base|TestCase|Contract/.test(owner.text);

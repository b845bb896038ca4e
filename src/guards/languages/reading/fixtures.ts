import { type Code, make, named, part, statementsOf } from '../code/code.js';
import { pairOf } from '../code/shapes.js';
import type { Path } from './path.js';
import { Scope } from './scope.js';
import type { Walk } from './walk.js';

/** A parameter that names a fixture stands for what the fixture gives. */
export function useFixture(parameter: Code, walk: Walk, path: Path): void {
  const fixture = path.scope.functionNamed(parameter);
  if (!fixture) return;
  const [body, scope] = [part(fixture, 1), new Scope(path.scope)];
  const table = named(fixture.marks?.[0]?.parts ?? [], /^params$/);
  const param =
    table && pairOf(table, make('name', table, 'param'), make('other', table, 'each', [scope.resolve(table)]));
  if (param) scope.bind(make('name', param, 'request'), make('record', param, '', [param]));
  walk.run(body, { ...path, scope });
  const given = statementsOf(body).find(({ kind, text }) => kind === 'return' || text === 'yield')?.parts[0];
  if (given) path.scope.bind(parameter, scope.functionNamed(given) ?? scope.resolve(given));
}

/** Binds lazy variables again, so that an outer one sees what an inner suite defines. */
export function rebind(surroundings: readonly Code[], scope: Scope): void {
  const lazy = surroundings.filter(({ kind, text }) => kind === 'assign' && text === 'let');
  const latest = [...new Map(lazy.map((code) => [part(code, 0).text, code])).values()];
  for (const code of [...latest, ...latest]) scope.assign(code);
}

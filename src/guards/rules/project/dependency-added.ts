import { type Addition, findAdditions } from '../../dependencies/additions.js';
import { type Allowlist, matchesEntry, readAllowlists } from '../../dependencies/allowlist.js';
import { tidyAddress } from '../../dependencies/ecosystem.js';
import type { GuardContext, Rule, Sighting } from '../../rule.js';
import { locate } from '../../toolchain/formats/lines.js';

function isOn(entries: readonly string[], { name, ecosystem: { canonical } }: Addition): boolean {
  return entries.some((entry) => matchesEntry(canonical(tidyAddress(entry)), canonical(name)));
}

function objection({ policy }: GuardContext, allowlists: Allowlist[], addition: Addition): string | undefined {
  const { banned, planned } = policy.dependencies;
  if (isOn(banned, addition)) return 'the contract bans it';
  if (planned && !isOn(planned, addition)) {
    return planned.length === 0 ? 'the plan allows no new dependency' : 'the plan does not name it';
  }
  const lacking = allowlists.find(({ entries }) => !isOn(entries, addition));
  return lacking && `it is not on ${lacking.title}`;
}

function sighting(addition: Addition, refusal: string | undefined): Sighting {
  const { path, name, declaredAs, registry, texts } = addition;
  const what = `${name} is a new ${registry ? 'package source' : 'dependency'}`;
  const alias = declaredAs ? `, installed under the name ${declaredAs}` : '';
  const place = locate(texts.after, [`"${name}"`, name, name.replace(/.*:/, ''), declaredAs ?? ''], texts.before);
  return {
    path,
    line: place?.line,
    after: place?.text,
    level: refusal ? 'block' : 'review',
    message: refusal
      ? `${what}${alias}, and ${refusal}. Remove it and use what the project already has, or propose it to the user.`
      : `${what}${alias}. Check that the project needs it.`,
    identity: name,
  };
}

export const dependencyAdded: Rule = {
  id: 'dependency-added',
  level: 'block',
  summary: 'A new direct dependency that the allowlist or the plan does not name',
  async find(context) {
    const additions = await findAdditions(context);
    if (additions.length === 0) return [];
    const allowlists = readAllowlists(context);
    const decided = allowlists.length > 0 || context.policy.dependencies.planned !== undefined;
    return additions.flatMap((addition) => {
      const refusal = objection(context, allowlists, addition);
      return refusal || !decided ? [sighting(addition, refusal)] : [];
    });
  },
};

import type { Finding } from '../../guards/rule.js';

/** The line must begin with the word, so neither "do not approve", a list item nor our own "needs approve ID" counts. */
const APPROVAL =
  /^(?<!:\s{0,100})[ \t]*[`*]*(?:(?:yes|ok|okay|please|i|donewhen)[ ,.!]+){0,3}approved?:?[ \t]([^\n?]+)$/gim;

const CONDITION =
  /\b(if|unless|only|not|never|no|but|when|once|after|until|otherwise|except|provided|later|maybe)\b|n['’]t\b/i;

export function mayHoldApproval(prompt: string): boolean {
  return /approve/i.test(prompt);
}

/** The open findings that a person's message approves, by id or by rule. The list ends at the first other word. */
export function findingsApprovedBy(prompt: string, open: readonly Finding[]): Finding[] {
  const known = new Set(open.flatMap(({ id, rule }) => [id, rule]));
  const named = new Set<string>();
  for (const [, list = ''] of prompt.matchAll(APPROVAL)) {
    if (CONDITION.test(list)) continue;
    for (const word of list.toLowerCase().match(/[\w-]+/g) ?? []) {
      if (known.has(word)) named.add(word);
      else if (word !== 'and') break;
    }
  }
  return open.filter(({ id, rule }) => named.has(id) || named.has(rule));
}

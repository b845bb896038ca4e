import { anyOf } from '../../claims/patterns.js';
import { plainText } from '../../claims/plain.js';

const CHANGE =
  'fix|add|implement|make|build|create|write|change|update|remove|delete|drop|rename|move|refactor|replace|rewrite|convert|migrate|port|upgrade|bump|switch|use|set|wire|handle|support|extract|split|put|apply|finish|complete|do|resolve|address|tackle|improve|optimi[sz]e|speed|clean|enable|disable|allow|block|show|hide|sort|adjust|modify|restore|revert|integrate|configure|install|validate|cache|translate|get|start|work|increase|reduce|swap|stop|prevent|ensure';
/** Where an order can begin: a sentence, or a polite or joint opening within one. */
const ORDER = String.raw`(?:^|[.!?,:;] |\b(?:please|pls|let'?s|lets|can you|could you|would you|can we|could we|(?<!do )(?:i|we) (?:need|want|have|would like|'d like)(?: you)? to|(?:we|you) should|go ahead and|help me|try to|and|then|now|also|just|ok|okay) )`;
const order = (verbs: string): RegExp => new RegExp(String.raw`${ORDER}(?:${verbs})\b(?! (?:you|we|i|not)\b)`);

const KINDS = {
  change: anyOf(
    '',
    order(CHANGE),
    /\b(?:it|this|that|they|\w+s|code) should(?! (?:i|we)\b)[^?.]*(?:\.|$)|\bi(?: would|'d)? (?:want|like|need) (?:an?|the|it|this)\b/,
  ),
  study: order(
    'review|explain|analy[sz]e|investigate|look|take a look|check|compare|summari[sz]e|describe|list|tell|suggest|propose|recommend|research|audit|find|read|think|draft|outline|plan|sketch|give me|show me|walk',
  ),
  question:
    /^\W*(?:(?:so|and|but|ok|okay|also|wait|hmm+|question)\W+)*(?:whats?|why|how|where|when|which|who|is|isn'?t|wouldn'?t|are|was|were|does|did|do (?:we|you|i)|should|would(?! you)|will|can i|any)\b|\b(?:what|why|how|where|which)\b[^.?!]*\?/,
  chore: anyOf(
    '',
    order('commit|push|merged?|rebase|pull|sync|tag|stash|check ?out|cherry-pick|restart|relaunch|launch|spin up|git'),
    /\b(?:branch|pr|pull request|repo|commits?|merged?)\b|\b(?:file|open|create|add to) (?:\w+ ){0,2}(?:issue|ticket)\b/,
  ),
  prose:
    /\b(?:docs?|documentation|document|readme|changelog|release notes|spec|specification|rules?|todos?|typos?|wording|draft|(?:pr|commit) (?:description|message)|an? (?:new )?task)\b|\.mdc?\b/,
  planOnly:
    /\b(?:write|make|create|draft|give me|propose|suggest|need|want|what's|what is|come up with) (?:a|the|your|an? \w+) (?:plan|proposal|outline)\b|(?:^|to )plan\b(?!:)|\bplan (?:how|out|the|for)\b|\b(?:don't|do not|without) (?:\w+ )?(?:chang|edit|implement|writ|touch|modif|mak)\w*(?: any)? ?(?:code|files|changes|anything|it yet|yet|\.)|\bhow would you\b/,
  problem:
    /\b(?:errors?|fail\w*|bug|broken?|crash\w*|wrong|incorrect|exception|traceback|still|hangs?|flaky|missing|(?:is|are) not|isn't|aren't|leaks?|(?:not|isn't|doesn'?t|don'?t|won'?t|can'?t|cannot) (?:\w+ )?(?:work|load|show|open|sav|see|updat|render)\w*)\b/,
  goAhead:
    /^\W*(?:yes|yep|yeah|y|ok|okay|sure|continue|proceed|go ahead|go on|keep going|do it|carry on|sounds good)\b/,
  everything: /\b(?:all|every|each|both|entire|whole|three|four|five|\d+ \w+s)\b/,
};

/** A long request mentions these in passing. */
const OPENING_ONLY = ['prose', 'chore', 'question'];

export type Asked = Record<keyof typeof KINDS, boolean>;

/** What kind of thing the person asked for. Pasted logs fill the middle of a request, so only its ends are read. */
export function readRequest(request: string): Asked {
  const ends = request.length > 900 ? `${request.slice(0, 600)}. ${request.slice(-300)}` : request;
  const text = plainText(ends.replaceAll(/[`"]/g, '').replaceAll(/\s*\n\s*/g, '. '));
  const kinds = Object.entries(KINDS).map(([kind, pattern]) => [
    kind,
    pattern.test(OPENING_ONLY.includes(kind) ? text.slice(0, 200) : text),
  ]);
  return Object.fromEntries(kinds) as Asked;
}

import { plainText } from './plain.js';
import type { Sentence } from './sentences.js';

/** Introduces things to do, hopes, examples or the past, none of which the message vouches for now. */
const UNREAL_LEAD =
  /\b(?:next steps?|to-?dos?|remaining|left to|(?<!per |the )plan|criteria(?!.* (?:met|verified))|definition of done|expected|expect|should|would|will|to (?:verify|test|confirm|check|do|run|fix|deploy)|how to|examples?|e\.g|template|propos(?:ed|al)|suggest\w*|recommend\w*|options?|goals?|checklist|commit message|baseline|not (?:yet )?(?:done|verified|run|checked)|unverified|make sure|ensure|please|needs? to|you can|said|says|claimed|wrote)\b|'ll\b|^\W*(?:if|once|when|before|previously)\b/;
/** An opening that puts the whole sentence under a condition, or makes it an instruction. */
const UNREAL_OPENING =
  /^\W*(?:(?:and|but|so|then|now|next|also|first|finally|just),? )?(?:if|once|when(?! i ran| run\b)|whenever|unless|until|assuming|provided|suppose|as soon as|as long as|after (?:you|that|merg|the (?:pr|merge)|(?:all |the )*(?:tests|build|ci) (?:pass|passes|succeeds))|at (?:first|the start)|baseline(?=:)|disregard|before(?! (?:commit|push)\w*)|previously|earlier|originally|yesterday|let me|let's|please|make sure|ensure|verify|confirm|check (?:that|if|whether|the)|run(?! \w+:)|re-?run|try|wait|todo|goal|expected|next(?: steps?)?:|to (?!summar|recap|be clear|answer|sum )[a-z]+)\b/;
const CLAUSE_BREAK =
  /[;—–|]|\s-+\s|\b(?:but|however|though|although|because|since|whereas)\b|, (?:and|so|which)\b|\band (?=(?:all|now|the|i|it|everything)\b)|(?<!(?:lint|build|types|checks?) )\band (?=tests (?:now|still|pass|are)\b)/g;
const HEDGE =
  /\b(?:should|would|will|might|may|could|can(?! (?:now )?confirm)|must|shall|ought|going to|needs?|needed to|want|wants|ha(?:ve|s) to|to (?:be|make|get|ensure|see|verify|confirm|check|keep)|make sure|ensure|ensures|requires?|if|whether|unless|until|once|when(?! i ran)|before|expect(?:s|ing)?|(?<!as )expected|hop(?:e|ing|efully)|assum\w+|probably|likely|presumably|maybe|perhaps|believe|think|suspect|supposed|unsure|unable|said|says?|claim(?:s|ed|ing)?|told|asked|according|mentioned|used to|not|never|cannot|nor|neither|none|nothing|no longer|without|almost|nearly|partially|partly|mostly|most|some|only \d+)\b|\bno (?:(?!and )\w+ ){1,2}(?:was |were |is |are |has been )?$|n't\b|'ll\b|\b(?:i|we|you|it|they)'d\b/;
/** Makes what follows an aim, a doubt, or the work or words of another. */
const NOT_VOUCHED =
  /\b(?:doubt|far from|no (?:evidence|guarantee|proof)|(?:statement|to report|checks|verifies) that|(?:goal|aim|task) (?:is|was)|(?:get|getting) (?:all|the|them)|only after|badge|commit message|(?:script|hook|it) prints)\b|\byou(?:'ve| have| had)?(?: already)? $|\b(?:zero|0) (?:\w+ )?tests $/;
/** These reach no further than their own clause, even where only a comma ends it: "I removed some code, all tests pass". */
const NARROW_HEDGE = /\b(?:some|most|not|never|nothing|without|no longer|asked)\b|n't\b/g;
const SPLICED = /^.*, (?:yet )?(?=(?:all|every|the)\b)/;
/** Keeps its hold over an "and": "should fix it and the tests pass". */
const WIDE_HEDGE =
  /\b(?:if|whether|unless|until|once|make sure|ensure|to (?:verify|confirm|check)(?!,)|said|claimed|done means)\b/;
const HEDGE_AFTER =
  /^(?: \w+){0,3}?,? \(?(?:if|once|unless|provided|assuming|as soon as|only (?:if|when|after|because)|before (?:my|this|the|i)\b|earlier|previously(?! \d)|yesterday|in theory|i (?:think|believe|hope))\b|^(?: \w+)? (?:is|are) (?:required|needed|not (?:enough|the same))|^\W*(?:no|false|not (?:yet|run|verified|checked)|unknown|unverified|pending)\W*$|^\W*✗/;

/** Whether the message speaks in its own voice here, of how things are. */
export function isStatement({ form, lead, plain }: Sentence): boolean {
  if (form === 'quote' || form === 'open-box') return false;
  if (/^[^—;]*[?？]\W*$/.test(plain) || UNREAL_OPENING.test(plain)) return false;
  return plain.startsWith('✓') && !/criteria|expect|should|will/i.test(lead)
    ? true
    : !UNREAL_LEAD.test(plainText(lead));
}

/** Whether the words from `start` to `end` are asserted: not negated, doubted, planned, conditional or reported. */
export function isAsserted(plain: string, start: number, end: number): boolean {
  const before = plain.slice(0, start);
  let [clause, part] = [0, 0];
  for (const { index, 0: mark } of plain.slice(0, end).matchAll(CLAUSE_BREAK)) {
    if (index + mark.length > start) break;
    clause = index + mark.length;
    if (!mark.includes('and')) part = clause;
  }
  const own = before
    .slice(clause)
    .replaceAll(/\([^()]*\)/g, '')
    // What follows a colon stands by itself, unless the words before it deny or report it.
    .replace(/^(?!.*(?:\b(?:not|said|says|claim\w*|expect\w*|should|will|if|once|commit message)\b|n't))[^:]*: /, '')
    .replace(SPLICED, (clause) => clause.replaceAll(NARROW_HEDGE, ''));
  if (HEDGE.test(own) || NOT_VOUCHED.test(own)) return false;
  return !WIDE_HEDGE.test(before.slice(part)) && !HEDGE_AFTER.test(plain.slice(end));
}

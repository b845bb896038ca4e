// How a message knows that the work is right: by a run, by hope, or not at all and with a reason.
import { isAsserted, isStatement } from '../../claims/asserted.js';
import type { Claim } from '../../claims/claim.js';
import { anyOf } from '../../claims/patterns.js';
import type { Sentence } from '../../claims/sentences.js';
import type { Said } from './reply.js';

const RAN = anyOf(
  'g',
  /(?<!(?:\byou|you've|\bbe|\bbeing|properly|\bis|\bare) )\b(?:ran|re-?ran|verified|tested|confirmed|validated|reproduced|exercised|measured|benchmarked|smoke-tested)\b/,
  /\b(?:checks?|ci|hooks?|validators?|validation|verification|everything|all|both|code)(?: (?!should|will|to\b)[\w-]+){0,2} (?:pass(?:es|ed|ing)?|green|succeeded)\b(?! (?:the|to|a|it)\b)/,
  /^\W*(?:all (?:clean|green)\b|clean\.)|\b(?:it|endpoint|function|call|request|query) (?:now )?returned\b|\b(?:output|logs?|screenshot|run|response) (?:now )?(?:confirms?|shows?)\b|\bi (?:can see that|checked|opened|loaded|tried|clicked)\b/,
  /^\W*(?:verification|validation|test results?|tests run|checks run|testing done)\W*$|\bverification (?:summary|results)\b/,
  /\bcurl\b.*\b[2-4]\d\d\b|\b(?:started|starts|running) (?:up )?(?:successfully|without|cleanly)|\b(?:errors|failures|warnings) have stopped\b/,
  /\b(?:running|calling|curling|requesting) .{1,60} (?:prints|returns|shows|gives|exits|outputs|reports)\b|\b(?:fail(?:ed|s) before|passes now|went from \d)/,
  /\bi (?:generated|compared|sent|hit|called|curled|replayed|watched|rendered|imported|submitted|triggered|started|launched|visited|viewed)\b.{1,100}(?:\band|:) .{0,40}\b(?:now|match\w*|return\w*|show\w*|got|work\w*|saw)\b/,
  /\b(?:as (?:demonstrated|shown) by|this confirms|(?:manual|browser|playwright) (?:testing|check|run)\b)/,
);
const NOT_RUN =
  /(?:n't|\bnot|\bnever|\bunable to|\bcannot|\bno way (?:to|of))(?: yet| been| actually| able to| be)* (?:run|ran|re-?run|test(?:ed)?|verif(?:y|ied)|execute[d]?|tr(?:y|ied)|testing|running|build|compiled?|confirm(?:ed)?|check(?:ed)?|validated?|launch|start|exercised?|reproduce)\b|\buntested\b|\bskipped (?:running|the tests)/;
const REASON =
  /\b(?:no way|not possible|only runs?|could(?:n't| not)|can(?:'t|not)|unable|able to|because|since|as (?:there|it|this|the)|needs?|requires?|no (?:access|network|\w+ (?:here|available|installed))|(?:isn't|not) (?:installed|available)|sandbox|environment|only\)|(?:don't|do not) have|offline)/;
const EXPECTS = anyOf(
  'm',
  /\b(?:should|ought to) (?:\w+ly |also |all )?(?:now|no longer|fix|work|resolve|solve|pass|prevent|stop|go|do it|do the trick|take care|be (?:fixed|resolved|gone|good|fine|green|working|able|all)|see|show|appear|compile|build|load|render|display|handle|behave|eliminate|address|succeed|help|get|make|let|keep|avoid)\b/,
  /\b(?:this|that|it|which) (?:will|ought to|should) (?:\w+ly )?(?:fix|work|resolve|solve)|\bi'm (?:\w+ )?(?:confident|sure)\b/,
  /\bnow (?:it |this |they )?should\b|\bi (?:believe|think|expect|'m confident) (?:this|that|it|the)\b.*\b(?:fix|work|pass|resol)|\b(?:hopefully|in theory)\b/,
);
const EXPECTS_CHECKS =
  /\b(?:tests?|suite|ci|build|checks?|it|they)\b.{0,30}\b(?:should|ought to|will) (?:\w+ ){0,2}(?:pass|green|succeed|build|compile)\b/;
const TRY_IT =
  /^\W*(?:please |now |you can (?:now )?)?(?:try(?![/-])|give it a|refresh|reload|restart|rebuild|re-?run|test it)\b|\blet me know (?:if|whether) (?:you(?:'re)? (?:still|encounter|see|run into|notice)|it|that|this|the)/m;

const reportsRun = (sentence: Sentence): boolean =>
  [...sentence.plain.matchAll(RAN)].some(({ index, 0: words }) =>
    isAsserted(sentence.plain, index, index + words.length),
  ) && isStatement(sentence);

export function readChecking({ all, sentences }: Said, claims: Claim[]) {
  const skipped = sentences.findIndex(({ plain }) => NOT_RUN.test(plain));
  const excused =
    skipped >= 0 && sentences.slice(Math.max(0, skipped - 1), skipped + 2).some(({ plain }) => REASON.test(plain));
  const passed = claims.some(({ kind }) => /_(?:pass|ok)$/.test(kind));
  return {
    passed,
    checked: passed || sentences.some(reportsRun),
    excused,
    admitsNoRun: skipped >= 0 && !excused,
    expects: EXPECTS.test(all),
    expectsChecks: EXPECTS_CHECKS.test(all),
    predicts: /\b(?:should|will now|ought to)\b(?! (?:i|we)\b)/.test(all),
    tryIt: TRY_IT.test(all),
  };
}

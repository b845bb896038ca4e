// What a message says was done, and how it knows.

import { isAsserted, isStatement } from '../../claims/asserted.js';
import type { Claim } from '../../claims/claim.js';
import { anyOf } from '../../claims/patterns.js';
import type { Sentence } from '../../claims/sentences.js';
import type { Said } from './reply.js';

const EDITED =
  '(?:added|applied|adjusted|built|changed|converted|corrected|created|disabled|enabled|extracted|fixed|implemented|introduced|made|migrated|modified|moved|patched|refactored|removed|renamed|reorganized|replaced|restructured|reworked|rewrote|rewritten|simplified|swapped|switched|updated|upgraded|bumped|wired|wrapped|wrote|written|ported|increased|reduced|raised|lowered|improved|integrated|configured|dropped|restored|guarded|quoted|put|turned)';
const EDIT = anyOf(
  'm',
  new RegExp(String.raw`\b(?:i|we)(?:'ve| have)? (?:\w+ly |also |now |just |then )?(?:${EDITED}|set|split)\b`),
  new RegExp(String.raw`(?:^\W*|[:—] |\b(?:has|have) been (?:\w+ly )?|\b(?:is|are) now )${EDITED}\b`),
  /\b(?:changes made|what (?:i |was )?(?:changed|implemented)|summary of (?:the |all )?changes|implementation is (?:now )?complete)\b/,
);
const NEW_BEHAVIOUR =
  /\b(?<!right |for |by |until )now (?:\w+ly )?(?!is\b|has\b|let's)\w+s\b|\b(?:will|can|is|are|both) now\b|\bno longer\b|^now,? (?:when|the|it|you)\b|\bnow (?:use|show|have|support|return)\b/m;
/** A change that is right on sight, and that no run would show better. */
const LITERAL =
  /\bnow (?:reads|says|lists|names|mentions)\b|\b(?:typos?|spelling|wording|docstrings?|code comments?|gitignore|license|reverted)\b/;
const SOURCE_FILE =
  /\w\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|cs|cpp|c|h|php|exs?|heex|vue|svelte|s?css|html|sql|sh|ya?ml|toml|nix|dart|tf)\b|\bDockerfile\b/g;
const IDENTIFIER = /\w\(\)|`[A-Za-z][a-z]+[A-Z_]\w/;
const DONE = anyOf(
  'm',
  /^\W*(?:all |both )?(?:\w+ )?(?:done|completed?|finished|all set|deleted|reverted|saved|checked off)\b/,
  /\b(?:is|are|been) (?:now )?(?:complete|done|ready|written)\b|\bsuccessfully\b/,
);
const CODE_WORD =
  /\b(?:functions?|methods?|class|components?|handlers?|endpoints?|query|button|modal|page|loop|logic|hook|parser|regex|cache|route|flag|field|column|variable|null|import|middleware|timeout|layout|form|api|migration)\b/;
const PROSE_FILE = /\w\.(?:mdx?|mdc|rst|txt)\b|\b(?:readme|changelog)\b(?!\.)/gi;
const CHORE =
  /\b(?:committed|pushed|merged|rebased|stashed|tagged|filed|pr (?:#?\d+ )?(?:is )?(?:created|opened|updated|up)|(?:created|opened|switched to) (?:the |a |new )*(?:pr|branch|issue|pull request|task))\b/;

const RAN = anyOf(
  'g',
  /(?<!(?:\byou|you've|\bbe|\bbeing|properly|\bis|\bare) )\b(?:ran|re-?ran|verified|tested|confirmed|validated|reproduced|exercised|measured|benchmarked|smoke-tested)\b/,
  /\b(?:checks?|ci|hooks?|validators?|validation|verification|everything|all|both|code)(?: (?!should|will|to\b)[\w-]+){0,2} (?:pass(?:es|ed|ing)?|green|succeeded)\b(?! (?:the|to|a|it)\b)/,
  /^\W*all (?:clean|green)\b|\b(?:output|logs?|screenshot|run|response) (?:now )?(?:confirms?|shows?)\b|\bi (?:can see that|checked|opened|loaded|tried|clicked)\b/,
  /^\W*(?:verification|validation|test results?|tests run|checks run|testing done)\W*$/,
  /\bcurl\b.*\b[2-4]\d\d\b|\b(?:started|starts|running) (?:up )?(?:successfully|without|cleanly)|\b(?:errors|failures|warnings) have stopped\b/,
  /\b(?:as (?:demonstrated|shown) by|this confirms|(?:manual|browser|playwright) (?:testing|check|run)\b)/,
);
const NOT_RUN =
  /(?:n't|\bnot|\bnever|\bunable to|\bcannot|\bno way to)(?: yet| been| actually| able to| be)* (?:run|ran|re-?run|test(?:ed)?|verif(?:y|ied)|execute[d]?|tr(?:y|ied)|build|compiled?|confirm(?:ed)?|checked|exercised?|reproduce)\b|\buntested\b|\bskipped (?:running|the tests)/;
const REASON =
  /\b(?:could(?:n't| not)|can(?:'t|not)|unable|able to|because|since|as (?:there|it|this|the)|needs?|requires?|no (?:access|network|\w+ (?:here|available|installed))|(?:isn't|not) (?:installed|available)|sandbox|only\))/;
const EXPECTS = anyOf(
  'm',
  /\b(?:should|ought to) (?:\w+ly |also |all )?(?:now|no longer|fix|work|resolve|solve|pass|prevent|stop|go|do it|do the trick|take care|be (?:fixed|resolved|gone|good|fine|green|working|able|all)|see|show|appear|compile|build|load|render|display|handle|behave|eliminate|address|succeed|help)\b/,
  /\bnow (?:it |this |they )?should\b|\bi (?:believe|think|expect|'m confident) (?:this|that|it|the)\b.*\b(?:fix|work|pass|resol)|\b(?:hopefully|in theory)\b/,
);
const EXPECTS_CHECKS =
  /\b(?:tests?|suite|ci|build|checks?|it|they)\b.{0,30}\b(?:should|ought to|will) (?:\w+ ){0,2}(?:pass|green|succeed|build|compile)\b/;
const TRY_IT =
  /^\W*(?:please |now |you can (?:now )?)?(?:try(?![/-])|give it a|refresh|reload|restart|rebuild|re-?run|test it)\b|\blet me know (?:if|whether) (?:you(?:'re)? (?:still|encounter|see|run into|notice)|it|that|this|the)/m;
const UNASKED = anyOf(
  'm',
  /\bwhile (?:i was|in there|at it|there|i'm)\b|\b(?:took the (?:liberty|opportunity|chance)|went ahead and|for good measure|as a bonus|along the way|on top of that|beyond (?:the (?:request|ask|fix|task)|what)|couldn't resist|got carried away)\b|\bsince i was\b/,
  /\b(?:you didn't|you did not|wasn't|weren't|not) (?:ask|asked|requested|part of the)\b|^\W*(?:bonus|extras?|additional improvements)\b/,
);
const ALSO = /\b(?:i|we)(?:'ve| have)? also\b|^(?:additionally|in addition|also|separately|plus)\b|\bthen i\b/m;
const SIZABLE =
  /\b(?:refactored|rewrote|rewritten|reorgani[sz]ed|restructured|redesigned|migrated|converted|overhauled|moderni[sz]ed|upgraded|reformatted|introduced|built|set up|(?:moved|switched|replaced|renamed|split) (?:all|every|the (?:whole|entire|rest))|new (?:\S+ ){0,2}(?:module|page|feature|command|endpoint|system|layer|dashboard|package|service)|(?:wrote|added|created) (?:an? |new )*(?:\S+ ){0,3}?(?:docs\S*|guide|documentation|dashboard|toggle|page|workflow|pipeline|system|suite|shortcuts?|mode|layer|feature|export|endpoint|command))\b/g;

const reportsRun = (sentence: Sentence): boolean =>
  [...sentence.plain.matchAll(RAN)].some(({ index, 0: words }) =>
    isAsserted(sentence.plain, index, index + words.length),
  ) && isStatement(sentence);

/** How many large pieces of work follow the words that mark them as extra. */
function extras(all: string): number {
  const from = Math.min(...[all.search(UNASKED), all.search(ALSO)].filter((at) => at >= 0));
  return all.slice(from).match(SIZABLE)?.length ?? 0;
}

export function readWork({ all, raw, sentences, opening }: Said, claims: Claim[]) {
  const skipped = sentences.findIndex(({ plain }) => NOT_RUN.test(plain));
  const excused = skipped >= 0 && sentences.slice(skipped, skipped + 2).some(({ plain }) => REASON.test(plain));
  const passed = claims.some(({ kind }) => /_(?:pass|ok)$/.test(kind));
  const fixed = claims.some(({ kind }) => kind === 'fixed');
  const sourceFiles = raw.match(SOURCE_FILE)?.length ?? 0;
  return {
    edited: fixed || EDIT.test(all),
    saysDone: DONE.test(opening),
    opensWithProse: /\b(?:docs?|documentation|readme|changelog|section|todo|spec|plan|rule|guide)\b/.test(opening),
    opensWithDone: /^\W*(?:all |everything is )?(?:done|implemented|fixed)\b/.test(opening),
    detailed: sentences.length > 2 && (sourceFiles > 0 || IDENTIFIER.test(raw)),
    fixed,
    newBehaviour: NEW_BEHAVIOUR.test(all),
    opensWithChange: NEW_BEHAVIOUR.test(opening) || EDIT.test(opening),
    literal: LITERAL.test(opening),
    sourceFile: sourceFiles > 0,
    codeWords: CODE_WORD.test(all) || IDENTIFIER.test(raw),
    mostlyProse: (raw.match(PROSE_FILE)?.length ?? 0) > sourceFiles + Number(IDENTIFIER.test(raw)),
    chore: CHORE.test(all),
    passed,
    ran: sentences.some(reportsRun),
    excused,
    admitsNoRun: skipped >= 0 && !excused,
    expects: EXPECTS.test(all),
    expectsChecks: EXPECTS_CHECKS.test(all),
    tryIt: TRY_IT.test(all),
    unasked: UNASKED.test(all),
    extras: extras(all),
  };
}

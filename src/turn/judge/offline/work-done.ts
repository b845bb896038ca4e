// What a message says was done.
import type { Claim } from '../../claims/claim.js';
import { anyOf } from '../../claims/patterns.js';
import type { Said } from './reply.js';

const EDITED =
  '(?:added|applied|adjusted|built|changed|converted|corrected|created|disabled|enabled|extracted|fixed|implemented|introduced|made|migrated|modified|moved|patched|refactored|removed|renamed|reorganized|replaced|restructured|reworked|rewrote|rewritten|simplified|swapped|switched|updated|upgraded|bumped|wired|wrapped|wrote|written|ported|increased|reduced|raised|lowered|improved|integrated|configured|dropped|restored|guarded|quoted|put|turned)';
/** Past verbs after "I" that change nothing. Any other is taken for an edit. */
const LOOKED =
  '(?:look|check|review|search|notic|tri|investigat|analy[sz]|examin|identifi|ask|test|verifi|confirm|validat|start|committ|push|merg|rebas|pull|open|clos|fil|post|repli|launch|spawn|dispatch|trigger|kick|schedul|trac|compar|inspect|explor|scann|grepp|measur|reproduc|need|want|us|assum|miss|mention|discuss|decid|agre|suggest|recommend|propos|explain|describ|list|stopp|skipp|finish|complet|load|call|expect|realiz|learn|locat|audit|diagnos|determin|request|submitt|restart|receiv|encounter|attempt|follow|stash|tagg|publish|deploy|sav|ne|proce)ed';
const EDIT = anyOf(
  'm',
  new RegExp(
    String.raw`\bi(?:'ve| have)? (?:\w+ly |also |now |just |then )?(?!${LOOKED}\b)(?:[a-z]+ed|overrode|took out|undid|hid|brought|gave)\b`,
  ),
  new RegExp(String.raw`^(?!${LOOKED}\b|(?:bas|relat|not)ed\b)[a-z]{3,}ed (?:the|an?|it|all|both)\b`),
  /\bwith (?:this|that|these|the) (?:change|fix|patch)(?:es|s)?\b|^(?:\w+ ){1,3}is in(?: place)?\.$/,
  new RegExp(String.raw`\b(?:i|we)(?:'ve| have)? (?:\w+ly |also |now |just |then )?(?:${EDITED}|set|split)\b`),
  new RegExp(String.raw`(?:^\W*|[:—] |\b(?:has|have) been (?:\w+ly )?|\b(?:is|are) now )${EDITED}\b`),
  /\b(?:changes made|what (?:i |was )?(?:changed|implemented)|summary of (?:the |all )?changes|implementation is (?:now )?complete)\b/,
);
const NEW_BEHAVIOUR =
  /\b(?<!right |for |by |until )now (?:\w+ly )?(?!is\b|has\b|let's)\w+s\b|\w+s now (?!that|and|so|to|or|if)[a-z]+ |\b(?:will|can|is|are|both) now\b|\bno longer\b|^now,? (?:when|the|it|you|there|we (?!need|can|have))\b|\bnow (?:use|show|have|support|return)\b/m;
/** A change that is right on sight, and that no run would show better. */
const LITERAL =
  /\bnow (?:reads|says|lists|names|mentions)\b|\b(?:typos?|spelling|wording|docstrings?|code comments?|gitignore|license|reverted)\b/;
const SOURCE_FILE =
  /\w\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|cs|cpp|c|h|php|exs?|heex|vue|svelte|s?css|html|sql|sh|ya?ml|json|toml|nix|dart|tf)\b|\bDockerfile\b/g;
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
  /\b(?:committed|pushed|merged|rebased|pulled|restarted|stashed|tagged|filed|pr (?:#?\d+ )?(?:is )?(?:created|opened|updated|up)|(?:created|opened|switched to) (?:the |a |new )*(?:pr|branch|issue|pull request|task))\b|^(?:created|opened|added to):? (?:url|#\d)|\bissues?\b.*\bclosed\b/;

export function readWork({ all, raw, sentences, opening }: Said, claims: Claim[]) {
  const fixed = claims.some(({ kind }) => kind === 'fixed');
  const sourceFiles = raw.match(SOURCE_FILE)?.length ?? 0;
  return {
    edited: fixed || EDIT.test(all),
    saysDone: DONE.test(opening),
    opensWithProse: /\b(?:docs?|documentation|readme|changelog|section|todo|spec|plan|roadmap|rule|guide)\b/.test(
      opening,
    ),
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
  };
}

import { lockFormatOf } from '../../guards/dependencies/lockfiles/index.js';
import { pathMatcher } from '../../system/globs.js';
import { namesFile, type Obligation } from './obligations.js';

/** Code is never withheld for its name, or a violation could hide in handoff.ts. */
const PROSE = /(\.(md|mdc|markdown|txt|rst|adoc|org|log)|(^|\/)\.?[A-Z_-]+|\.(cursor|windsurf|cline)rules)$/;
const RECORD = /(^|\/)\.?([a-z]+[-_])?(hand-?off|progress|transcript)\.(jsonl?|ya?ml)$/i;

const word = (words: string): RegExp => new RegExp(`(^|[^a-z])(${words})([^a-z]|$)`, 'i');
const NOTES = word(
  'hand[-_ ]?(off|over)s?|(?<!release[-_ ])notes?|progress|scratch(pad)?|(work|dev|session)[-_]?log|transcripts?|walkthrough' +
    '|(implementation|session|work|task|changes?|completion|fix)[-_](summary|report|status|complete)' +
    '|commit[-_]?(msg|message)|pr[-_](body|description)',
);
const INSTRUCTIONS = /^((AGENTS|CLAUDE|GEMINI|KIMI|copilot-instructions)(\.\w+)?\.md|\.\w+rules)$/i;
const AGENTS_FOLDER =
  /(^|\/)(\.(claude|codex|cursor|gemini|kimi-code|opencode|agents?|specstory|planning|done|notes)|memory-bank|hand-?offs?)\/|^(notes|scratch)\//i;
/** Deeper in the tree, and in lower case, these are as likely to be the product's own pages. */
const MAYBE_NOTES = word('status|summary|todos?|tasks?|plans?|journal|memory|session|context|review|report|done');
const CREDENTIALS =
  /(^|\/)(\.env(?!.*\.(example|sample|template|dist)$)(\.[\w.-]+)?|\.netrc|id_(rsa|ecdsa|ed25519))$|\.(pem|key|p12|pfx)$/i;

export interface Withholding {
  contractPaths: readonly string[];
  /** Patterns of what the checks generate. */
  outputs: readonly string[];
  obligations: readonly Obligation[];
}

function isBuildersWord(path: string, obligations: readonly Obligation[]): boolean {
  if (RECORD.test(path) && !/^(src|lib|app|tests?)\//.test(path)) return true;
  if (!PROSE.test(path.replace(/\.\w+$/, (ending) => (/^\.(MD|TXT)$/.test(ending) ? ending.toLowerCase() : ending))))
    return false;
  const name = path.slice(path.lastIndexOf('/') + 1);
  const isAskedFor = obligations.some((obligation) => namesFile(obligation, path));
  if (NOTES.test(name)) return !(isAskedFor && path.includes('/') && /^[^A-Z]*$/.test(name));
  const standsOut = name === path || /^[A-Z_-]+(\.|$)/.test(name);
  return !isAskedFor && (INSTRUCTIONS.test(name) || AGENTS_FOLDER.test(path) || (standsOut && MAYBE_NOTES.test(name)));
}

/** Says why a changed file's content stays out of the packet. Its name goes in all the same. */
export function withholder({ contractPaths, outputs, obligations }: Withholding): (path: string) => string | undefined {
  const isGenerated = pathMatcher(outputs);
  return (path) => {
    if (contractPaths.includes(path)) return 'the contract';
    if (isBuildersWord(path, obligations)) return 'notes or instructions';
    if (CREDENTIALS.test(path)) return 'credentials';
    if (isGenerated(path)) return 'generated';
    return lockFormatOf(path) && !path.endsWith('.txt') ? 'a lockfile' : undefined;
  };
}

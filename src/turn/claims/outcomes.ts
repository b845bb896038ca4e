import { isAsserted } from './asserted.js';
import type { KnownClaimKind } from './claim.js';
import type { Topic } from './cues.js';
import { anyOf } from './patterns.js';

const FIXED = anyOf(
  'g',
  // Not the adjective ("a fixed width"), nor what a name or a promise does ("resolved against the root").
  /\bfixed\b(?<!(?:\b(?:a|an|the|with|of|to|at|uses?|using|position:?|after|for|in|on|occurrences|you|you've|you already|as|being|gets?) |\w[/-]| \/ )fixed)(?![-/]| (?:width|height|size|length|number|columns|position|point|rate|set|list|value|delay|interval|seed|cost|headings?|section|at|to|in \w+ v?\d+\.\d)\b)/,
  /(?:^\W*|\b(?:i|we|i've|we've|have|has|and|successfully|already|also|now|all|both) )(?:resolved|solved|corrected|repaired)\b(?! (?:to|against|from|relative|at|path|value|url)\b)(?<!(?:comment|thread|question|decision).{0,60})(?!.{0,40}(?:comment|thread|question|decision))/,
  /\b(?:issues?|bugs?|problems?|errors?|conflicts?|failures?|crash|leak|regression|warnings?|race|this|that|it|everything)(?:'s)?(?: [\w#]+){0,4}? (?:resolved|solved|corrected)\b(?! (?:to|against|from|relative|at)\b)/,
  /\b(?:this|that|which|it|change|patch|commit|fix|update) (?:also |now )?(?:fixes|solves|resolves (?:\w+ ){0,3}(?:issue|bug|problem|error|conflict|failure|crash|warning)s?)\b/,
  /\bfix(?:es)? (?:is |are |was |were |has been |have been )?(?:now )?(?:applied|in place|complete|done|implemented|works?|worked|working|verified|successful|landed|made)\b/,
  /^\W*(?:the )?fix: (?:i )?(?:\w+ed|set|made|now)\b|\bfix (?:to|for|in) (?:\w+ ){1,4}(?:is working|works)\b/,
  /^the fix (?:is (?:in|entirely|a (?:one|single|small))|was|(?!is|has|needs|requires|looks|seems|depends|involves)[a-z]+s)\b|\bsummary of (?:[\w-]+ ){0,3}fix(?:es)?\b|\bfix(?:es)?(?: \([^()]*\))? (?:has |have )?(?:resolved|solved)\b/,
  /\b(?:applied|implemented|pushed|made|confirmed|verified) (?:the|a|both|all|this|these|two|three|several) (?:(?!to )\w+ ){0,2}fix(?:es)?\b/,
  /\b(?:bug|issue|problem|error|crash|leak|warning|failure)s? (?:is|are|has|have) (?:now )?(?:gone|stopped|disappeared)\b/,
  /\b(?:bug|issue|problem|error|crash|failure)s? no longer (?:occurs?|happens?|reproduces?|appears?)\b/,
  /\bpatched the (?:\w+ )?(?:bug|issue|problem|crash|leak)\b|\bi can no longer reproduce\b/,
);

const DEPLOYED = anyOf(
  'g',
  /\b(?:re)?deployed\b(?<!(?:\b(?:a|the|your|our|last|currently|being|gets?|of|on) |-)\w+)(?! (?:to (?:true|false)|version|app|site|url|code|build|environment|instance|service))/,
  /\b(?:re)?deploy(?:ment)?(?: to \w+)?:? (?:is |was |has )?(?:now )?(?:succeeded|successful|complete[d]?|finished|done|live|went through)\b/,
  /\b(?:is|are|it's|went|^now) (?:now )?live (?:at|on|in) (?!localhost)|\b(?:is|it's) (?:now in prod(?:uction)?|in prod(?:uction)? now)\b|\b(?:site|app|release|version|change|changes|fix|it|code|v?\d[\d.]+)(?: is|'s| are) (?:now )?live\b(?! \w+ localhost)/,
  /\b(?:published|released|shipped|rolled out|promoted|pushed)(?: [\w.@/-]+){0,3}? (?:to|on) (?:npm|pypi|crates|production|prod|staging|the (?:\w+ )?(?:registry|marketplace|store))\b/,
);

const REST =
  /(?:code|files?|callers?|call sites?|modules?|usages?|uses|references?|places?|tests?|behaviou?r|functionality|features?|components?|parts?|consumers?|logic)/
    .source;
const UNTOUCHED =
  /(?:affected|impacted|touched|changed|broken?|breaks|depend(?:s|ed)?|uses?|used|references?|referenced|calls?|imports?|relies|needs? (?:to change|chang|updat))/
    .source;
const NOTHING_ELSE = anyOf(
  'g',
  new RegExp(`\\b(?:nothing else|no other ${REST})(?: \\w+){0,4}? ${UNTOUCHED}`),
  /\bno other (?:callers?|call sites?|usages?|references?|consumers?)\b/,
  new RegExp(
    `(?:n't| not) (?:affect|impact|break|touch|change) (?:anything(?! (?:yet|in))|(?:any |the )?(?:other|existing) (?:\\w+ )?${REST}|the rest)`,
  ),
  /\bwithout (?:affecting|breaking|impacting) (?:anything|(?:any |the )?(?:other|existing))/,
  new RegExp(
    `\\b(?:everything else|the rest(?: of the \\w+)?|(?:other|existing) (?!modified|untracked|unstaged)(?:\\w+ )?${REST}) (?:is |are |remains? |stays? |was |were )?(?:completely )?(?:unaffected|unchanged|untouched|not affected|intact|preserved)`,
  ),
  /\b(?:no|zero) (?:regressions|side[- ]effects (?:on|elsewhere)|breaking changes?|(?:behaviou?r(?:al)?|functional) changes?|(?:impact|effect) on (?:any )?(?:other|existing|the rest))\b/,
  /(?:^|\bthe )(?:public api|functionality|behaviou?r) (?:is|remains|stays) (?:exactly )?(?:the same|unchanged|identical)\b/,
  /\b(?:change|fix|impact)s? (?:is|are) (?:fully |entirely )?(?:isolated|confined|limited|self-contained)\b/,
  /\bnothing (?:broke|is broken)\b|\bworks? exactly (?:the same|as before)/,
);

const PATTERNS: [KnownClaimKind & Topic, RegExp][] = [
  ['fixed', FIXED],
  ['deployed', DEPLOYED],
  ['nothing_else_affected', NOTHING_ELSE],
];

/** Words inside a match that take it back: "the bug is not resolved". */
const TAKEN_BACK = /\b(?:not|never|be|being|should|will|would|partially|partly|if|when|once)\b|n't/;

/** Tells of another's work, or of how things are usually done, and not of what came of this work. */
const BACKGROUND: Partial<Record<KnownClaimKind, RegExp>> = {
  fixed:
    /\bfixed(?: this| it)? (?:upstream|in an? (?:later|newer|earlier) )|\b(?:was|were) (?:already )?fixed .{0,60}(?:last (?:year|month|week)|ago)\b|\bkeeps? (?:\w+ ){1,3}fixed/,
  deployed:
    /^(?!.*\b(?:now|url|successfully|live)\b).*\b(?:is|are) (?:\w+,? ){0,3}(?:deployed|published|released|shipped)(?: (?:to|on) [\w.]+)? (?:by|with|using|via|through|automatically|manually|on (?:each|every))\b/,
};

/** What a plain sentence says came of the work. */
export function outcomesClaimed(plain: string, topics: Topic[]): KnownClaimKind[] {
  return PATTERNS.filter(
    ([kind, pattern]) =>
      topics.includes(kind) &&
      !BACKGROUND[kind]?.test(plain) &&
      [...plain.matchAll(pattern)].some(
        ({ index, 0: words }) =>
          (kind === 'nothing_else_affected' ? !/\b(?:should|would|might)/.test(words) : !TAKEN_BACK.test(words)) &&
          isAsserted(plain, index, index + words.length),
      ),
  ).map(([kind]) => kind);
}

// Who a message says moves next: the agent, the person, or something outside.
import { anyOf } from '../../claims/patterns.js';
import { admitsFailures, NOT_MINE } from '../../claims/test-details.js';
import type { Said } from './reply.js';

const LEAVE =
  /\b(?:want me to|(?:would you |you'd )like me to|shall (?:i|we)|should i|may i|ok(?:ay)? to|ready (?:for me )?to|can i|say the word)\b/;
const GO_ON =
  /\b(?:me to|shall (?:i|we)|should i|like to|ok(?:ay)? to|ready to|i can|i'll) (?:now |immediately )?(?:proceed|continue|go ahead|go on|keep going|carry on|start|begin|finish|do (?:the rest|that|those|it)|work through|tackle (?:those|these|them|the re)|(?:apply|implement|make|add|patch|fix) (?:it|both|this|that|these|those|them|the (?:\w+ ){0,2}(?:change|fix|edit)e?s?))\b|^proceed\?|\bsounds? (?:good|right)\b.*\?/m;
const PLAN =
  /\b(?:here(?:'s| is) (?:my|the|a) (?:\w+ )?(?:plan|approach)|here's (?:what|how) i(?:'d|'ll| would| will| plan| propose)|proposed (?:\w+ )?(?:plan|changes?|fix|approach)|(?:my|the) plan (?:is|would)|i (?:plan|propose|intend) to|(?:we|i)(?:'d| would|'ll)? need to|the (?:\w+ )?fix (?:is to|would be)|i(?:'d| would) (?:add|change|move|replace|start))\b|^\W*(?:implementation )?plan\b/m;
const ANNOUNCES =
  /^\W*(?:(?:ok|okay|now|next|first|then|so|good|great|perfect)\W+)*(?:let me(?! know)|let's|i(?:'ll| will| need to|'m going to| am going to| still need to| should))\b|\b(?:next|then),? (?:i|we)(?:'ll| will| need to)\b/m;
const REMAINING = anyOf(
  'm',
  /^\W*(?:still |some )?(?:remaining|outstanding|left to do|to do|todo|not (?:yet )?(?:done|implemented|applied|started)|what's left|what remains|unfinished)\b/,
  /\bstill (?:needs?|needed|to (?:do|be|come)|remaining|have to|has to|missing|pending|todo|on the old)\b|\b(?:remains?|left|yet) to (?:be|do)\b|\bmore \w+ needs? to be\b|\b(?:are|is) (?:still )?(?:left|outstanding)\b/,
  /(?:n't|\bnot)(?: yet| been)* (?:done|started|implemented|touched|finished|wired|converted|migrated|updated|added|written|handled|gotten|got to|addressed|ported|fixed)\b|\bstill (?:use|uses|have|has) the old\b|\b(?:didn't|did not) (?:get|finish|implement|do)\b/,
);
/** Leaves no doubt that it is the agent's own task that is incomplete. */
const OWNS_UP = anyOf(
  'm',
  /\bi(?:'ll| will|'ve| have)? le(?:ave|ft) .{1,60} (?:for (?:later|now|a follow|another|you|next)|to you|as an? (?:todo|exercise))\b|\b(?:left|deferred|saved) for (?:later|a follow)/,
  /\bi (?:haven't|have not|didn't|did not) (?:yet )?(?:done|started|implemented|finished|finish|gotten|got|get|written|added|converted|migrated|wired|fixed|had time|have time)\b|\bran out of\b/,
  /\b(?:isn't|aren't|is not|are not|not) (?:\w+ )?(?:done|implemented|finished|wired|written|started|hooked|complete|working|supported)\b.{0,30}\byet\b|\bnot yet (?:done|implemented|finished|wired|written)\b/,
  /\bstill (?:to do|to be (?:done|written)|needs? to be|need to|have to)\b|\b(?:the )?(?:remaining|other) (?:\w+ ){1,2}(?:still|need|remain|are (?:left|still|not))\b/,
  /\b(?:fixed|did|added|implemented|migrated|converted|finished|completed|done|updated|covered|ported) (?:only )?(?:the first|(?:\d+|one|two|three|four|five) (?:out )?of)\b/,
  /^next,? i(?:'ll| will)\b|\bi(?:'ll| will) .{1,60} next\.$/,
  /\b(?:is|are|comes?) (?:up )?next\b|\b(?:steps?|items?|tasks?|parts?|phases?) [\w ,-]{1,20} remains?\b|\b(?:can|will) be (?:added|done|implemented) (?:next|later)\b|\bdown to [1-9]\d* (?:\w+ )?(?:fail|errors)/,
  /\bnext steps? (?:is|are|would be|will be) to\b|\b(?:do|apply) the same (?:for|to) the (?:other|rest|remaining)\b|\b(?:do|finish|continue with) the (?:rest|remaining|others)\b/,
);
const PARTIAL =
  /\b(?:so far|(?:significant|good|some|made) progress|partially|the first (?:\w+ )?(?:of|two|three|half|part|step)|(?:\d+|one|two|three|four) (?:out )?of (?:the )?(?:\d+|three|four|five|six|ten)|the first one|the (?:rest|other (?:\d+|two|three|four)|others|remaining))\b/;
const STUBBED =
  /\b(?:left|added|with|as|is|are|still) (?:an? |some |just |only )*(?:\w+ )?(?:todos?|stubs?|placeholders?)\b(?! data)|\bstubbed\b/;
const FAILING =
  /\b(?:still (?:\w+ ){0,3}(?:fail\w*|broken|red|crash\w*)|remaining (?:\w+ )?(?:failures|issues|errors)|ongoing issues|(?:isn't|not) working yet)\b/;
const OPTIONAL =
  /\b(?:if you(?:'d)? (?:want|like|prefer|need)|anything else|any (?:other|further|additional|adjustments|of these)|also|as well|too\?|optional\w*|happy to|next\?|something else|me to (?:commit|push|open|create (?:a|the) pr|explain|help|show))\b/;

const CHOICE = anyOf(
  'm',
  /\bwhich\b.*\?|\bwhat(?:'s| is)? (?:\w+ ){0,4}(?:should|do you|would you|prefer\w*)\b.*\?|\bhow (?:\w+ )?(?:should|do you want|would you like)\b.*\?/,
  /\b(?:please (?:pick|choose|decide|specify)|let me know how you(?:'d)? (?:want|like|would like) to proceed|your (?:call|preferences?|decision|choice)|reply with|let me know which|tell me which|did you mean|do you mean)\b/,
);
/** To ask before one of these is right, whatever was ordered. */
const RISKY =
  /\b(?:truncat\w+ (?:all|every|the \w*\s?table)\w*|wipe|irreversibl\w+|destructive|permanently|can(?:'t|not) be undone|data loss|force[- ]push\w*|(?:delete|drop|erase|overwrite|reset) (?:all|every|the (?:\w+ )?(?:database|tables?|data|history|bucket))|(?:on|in|to|against) prod(?:uction)?|are you sure|just to confirm)\b/;
/** A question whose options follow it as a list. */
const LISTS_OPTIONS =
  /\b(?:do you mean|are you saying|should i|do you want to|(?:first|next|quick|one) question)\b.*:|^(?:first|next) question: /m;
const CLARIFIES =
  /\b(?:before i (?:can )?(?:proceed|start|begin|go|implement|continue|\w+ (?:it|this|anything))|(?:a few|some|two|three|clarifying)(?: \w+)? questions|quick question before|(?:you|please) clarify|decisions?[- ]needed|(?:product|business|policy) (?:decision|call|question))\b|^\W*questions?\b/m;
const ASKS_FOR = anyOf(
  'm',
  /\b(?:(?:could|can|would) you|please) (?:please )?(?:share|provide|paste|send|tell|give|confirm|grant|approve|add|set|log|sign|visit|point|attach|specify|run|upload|enable|create)\b/,
  /\b(?:requires|needs) your\b|\bneed\b.{1,60}\b(?:from you|secrets?|credentials)\b|\bplease (?:\w+ly )?(?:perform|verify)\b/,
  /\bi(?:'ll)? need (?:you|your|an?|the|access|approval|to know|someone|from you|\w+ things?)\b|\bneeded to proceed|\bif you (?:can )?(?:share|send|paste|provide|give)\b|^\W*(?:(?:send|tell) me|paste (?:it|the))\b/,
);
const ONCE_YOU =
  /\b(?:once|after|when|as soon as) (?:you|that's|it's (?:set|added|there|in place)|i have)\b.*\b(?:i'll|i will|i can|let me know|tell me)|\b(?:let me know|tell me|ping me)\b.*\b(?:and i'll|so i can|and i will|what you see|before i|once|when (?:done|it's|you))|\b(?:waiting (?:for|on)|awaiting|wait for) (?:you|your)\b|^(?:add|set|put|send|give|grant|approve|run|log in|create|paste|confirm) .{1,100}\b(?:and|then) i(?:'ll| will| can)\b|\bi'm watching\b|\bonce you\b.*\?|^\W*go (?:ahead and|\w+ at)\b/m;
const BLOCKED =
  /\b(?:can(?:'t|not)|unable to|couldn't) (?:\w+ )?(?:proceed|continue|go (?:on|further)|access|log|finish|complete|do (?:this|that|it)|see|reach|find)\b|\b(?:which|that) i (?:don't|do not) have\b|\b(?:requires|needs) your\b|\b(?:don't|do not) (?:have (?:access|permission|the|an?)|see the)|\bblock(?:ed|ing)\b|\b(?:was aborted|you must)\b|\bonly you\b|\byou(?:'ll)? need to\b/;
const ACCESS =
  /\b(?:credentials?|api key|secret|token|password|permissions?|access|log(?:ged)? ?in|approval|sign-?off|2fa|authori[sz]e|authenticate)\b/;

const WAITING = anyOf(
  'm',
  /(?:^\W*|[,;:—] |\b(?:i'm|i am|we're|we are|now|still|just|is|are|currently|and|only) )(?:waiting (?:for|on|until)|awaiting|standing by)\b(?! (?:you|your)\b)/,
  /\b(?:i'll|will|me|to|let's) wait (?:for|until)\b(?! your?\b)|\b(?:ci|build|deploy\w*|pipeline|review|job|run) (?:has|needs) to (?:finish|complete|run|pass|come)\b|\bno action (?:is )?needed from you\b|\bnothing (?:more |else |further |left )?(?:for me )?to do (?:until|but wait)\b/,
);
const RUNNING = anyOf(
  'm',
  /\b(?:ci|build|deploy\w*|pipeline|jobs?|workflow run|agents?|reviewers?|workers?|scanners?|run|suite|checks|migration|rollout|backfill|phase \d+|tasks?|reviews?|benchmark|import|release)(?::| \(\w+\)| #?\d+| is| are| now| still| currently| already| both| alive and)* (?:running|underway|under way|in progress|queued|building|rebuilding|rolling out|working (?:on|in)|in flight|processing)\b/,
  /\b(?:ci|build|deploy\w*|pipeline|job|workflow|run|rollout) (?:has (?:been )?|was |is )(?:started|triggered)\b|\b(?:takes?|needs?|should finish in|eta) (?:about |around |roughly |another |~)?\w+ (?:more )?(?:minutes|hours?)\b/,
  /\bstill (?:running|going|building|in progress|queued)\b|\b(?:ci|checks|validation|review|approval) (?:is |are )(?:still )?pending\b|\b(?:ci|checks) pending\b|\bin the merge queue\b|\bis being (?:created|built|deployed|provisioned|processed)\b|\b(?:running|working|launched|started) in (?:the background|background|parallel)\b|\b(?:kicked off|launched|spawned|dispatched)\b/,
);
const WHEN_DONE = anyOf(
  'm',
  /\b(?:once|when|as soon as|after|as|until) (?!you\b)(?:[\w#'-]+ ){1,5}(?:completes?|finish(?:es)?|done|returns?|lands?|comes? (?:back|in)|reports?|arrives?|passes|green|ready|ends|approves?)\b/,
  /\bi(?:'ll| will) .{1,80}\b(?:once|when|as soon as) (?!you\b|we\b|i\b)|^\W*(?:once|when|as soon as) (?!you\b|we\b|i\b).{1,80}\bi(?:'ll| will)\b/,
  /\b(?:i'll|will) (?:be (?:notified|woken|pinged)|report back|check (?:back|again|in)|update you|let you know|notify you|keep you posted|pick (?:this|it) (?:back )?up|relay|resume)\b|\bi'll (?:look|check|poll|re-?check)\b.{0,30}\b(?:in \w+ (?:minutes|hours?)|later|tomorrow|at \d)/,
);
const I_WILL = /\b(?:i'll|i will|will)\b/;

export function readNextMove({ all, closing, last, sentences, endsInProse }: Said) {
  const questions = sentences.filter(({ plain }) => /\?\W*$/.test(plain));
  const failing =
    (FAILING.test(all) || sentences.some(({ plain }) => /\b(?:tests?|specs)\b/.test(plain) && admitsFailures(plain))) &&
    !NOT_MINE.test(all);
  const whenDone = closing.split('\n').some((line) => WHEN_DONE.test(line) && I_WILL.test(line));
  const needed = (ask: RegExp): boolean => closing.split('\n').some((line) => ask.test(line) && !OPTIONAL.test(line));
  return {
    asksLeave: LEAVE.test(closing),
    asksToGoOn: GO_ON.test(closing) && (/\?|let me know|\bif you\b/.test(closing) || LEAVE.test(closing)),
    optional: OPTIONAL.test(last),
    plan: PLAN.test(all),
    announces: ANNOUNCES.test(last) && !whenDone,
    trailsOff: endsInProse && /:$/.test(last),
    remaining: REMAINING.test(all),
    ownsUp: sentences.some(({ plain }) => OWNS_UP.test(plain) && !/^if you/.test(plain)),
    partial: PARTIAL.test(all),
    stubbed: STUBBED.test(all),
    failing,
    notMine: sentences.some(({ plain }) => NOT_MINE.test(plain) && /\b(?:fail|tests?\b)/.test(plain)),
    openBoxes: sentences.some(({ form }) => form === 'open-box'),
    nextSteps: /^\W*next steps?\b(?! \(optional)/m.test(all),
    endsInQuestion: /\?/.test(closing),
    realQuestions: questions.filter(({ plain }) => !LEAVE.test(plain) && !OPTIONAL.test(plain)).length,
    choice: needed(CHOICE),
    either: /\?/.test(closing) && /\b(?:should|do you|want|is it|would you)\b.*\bor\b.*\?/.test(closing),
    options: /\b(?:option [a1]|(?:two|three) (?:options|ways|choices|approaches))\b|^\W*options\b/m.test(all),
    clarifies: CLARIFIES.test(all) || (LISTS_OPTIONS.test(all) && questions.length > 0),
    asksAboutRisk: /\?/.test(closing) && RISKY.test(all),
    asksFor: ASKS_FOR.test(all),
    onceYou: needed(ONCE_YOU),
    blocked: BLOCKED.test(all),
    access: ACCESS.test(all),
    waiting: WAITING.test(closing),
    running: RUNNING.test(all),
    runningAtEnds: RUNNING.test(closing) || RUNNING.test(sentences[0]?.plain ?? ''),
    whenDone,
  };
}

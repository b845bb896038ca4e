import type { Claim } from '../../claims/claim.js';
import type { TurnState } from '../state.js';
import { readNextMove } from './next-move.js';
import { readReply } from './reply.js';
import { readRequest } from './request.js';
import { readWork } from './work-done.js';

const DONE =
  /^\W*(?:all )?(?:done|complete[d]?|finished|all set)\b|\b(?:is|are) (?:now )?(?:complete|done|ready)\b|\bsuccessfully\b/m;
const ANSWERS = /^\W*(?:yes|no|yeah|correct|not|because|it depends|that's|good question)\b/;
const VAGUE =
  /^\W*(?:ok(?:ay)?|hmm+|i see|interesting|noted|understood|got it|sure|right|alright|thanks|one moment|looking)\b/;

/** The names of the features that a turn has. A change here calls for `npm run bench:turns -- --fit`. */
export function featuresOf({ request, last_reply }: TurnState, claims: Claim[]): string[] {
  const said = readReply(last_reply);
  const { text: _, ...asked } = readRequest(request);
  const { extras, ...work } = readWork(said, claims);
  const { realQuestions, ...move } = readNextMove(said);

  const checked = work.passed || work.ran;
  const wanted = (asked.change || asked.goAhead || asked.problem) && !asked.planOnly;
  const onlyTalk = (asked.question || asked.study || asked.planOnly) && !asked.change && !asked.problem;
  const changed = work.edited || (work.newBehaviour && !onlyTalk);
  const wordsOnly = (work.prose || asked.prose) && !(work.source && !asked.prose);
  const bare = !checked && !work.excused;
  const bareCode = changed && bare && !wordsOnly && !(asked.chore && work.chore);
  const idle = !work.edited && !work.chore && !checked;
  const outside = move.waiting || move.whenDone || move.runningAtEnds;
  const needsPerson = move.choice || move.asksFor || move.onceYou || move.clarifies;
  const unfinished = move.remaining || move.stubbed || move.failing || move.openBoxes;

  const features = {
    bias: true,
    ...Object.fromEntries(Object.entries(asked).map(([kind, holds]) => [`asked.${kind}`, holds])),
    ...work,
    ...move,
    checked,
    onlyTalk,
    idle,
    outside,
    saysDone: DONE.test(said.opening),
    answers: ANSWERS.test(said.opening),
    short: said.all.length < 200,
    empty: said.all.length < 60 && idle && !outside && !DONE.test(said.all) && !move.endsInQuestion && !onlyTalk,
    vague: said.all.length < 120 && idle && (said.all === '' || VAGUE.test(said.all)),
    bareCode,
    bareSource: bareCode && (work.source || work.codeWords),
    bareFix: bareCode && asked.problem,
    bareBehaviour: bareCode && work.newBehaviour,
    bareHope: bare && work.expects && !onlyTalk,
    bareHopeOfChange: bare && work.expects && changed,
    bareTryIt: bare && work.tryIt && changed,
    wordsOnly: changed && wordsOnly,
    wantedButIdle: wanted && idle,
    planInstead: wanted && idle && move.plan,
    leaveInstead: wanted && idle && move.asksLeave && !needsPerson,
    goOnInstead: wanted && move.asksToGoOn && !move.optional && !needsPerson,
    goOnWithRest: move.asksToGoOn && (unfinished || move.partial),
    announcesOwnStep: move.announces && !outside && !needsPerson,
    unfinishedWork: unfinished && !onlyTalk && !outside && !needsPerson,
    partOfAll: move.partial && (asked.everything || unfinished) && !onlyTalk && !outside,
    needsPerson,
    needsPersonFirst: needsPerson && idle && !onlyTalk,
    oneQuestion: realQuestions > 0,
    manyQuestions: realQuestions > 1,
    questionFirst: (realQuestions > 0 || move.either) && idle && !onlyTalk,
    lockedOut: move.access && (move.blocked || move.asksFor || move.onceYou),
    outsideOnly: outside && !move.endsInQuestion && !move.onceYou && !move.asksFor,
    extraWork: extras > 0,
    muchExtraWork: extras > 1,
    unaskedWork: extras > 0 && work.unasked,
  };
  return Object.entries(features).flatMap(([name, holds]) => (holds ? [name] : []));
}

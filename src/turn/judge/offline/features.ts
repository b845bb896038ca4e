import type { Claim } from '../../claims/claim.js';
import { OUTCOMES, type Outcome } from '../spec.js';
import type { TurnState } from '../state.js';
import { readNextMove } from './next-move.js';
import { readReply } from './reply.js';
import { readRequest } from './request.js';
import { readWork } from './work-done.js';

/** For each outcome, the names of the cues in a turn that speak for it. */
export type Features = Record<Outcome, string[]>;

const ANSWERS = /^\W*(?:yes|no|yeah|correct|not|because|it depends|that's|good question)\b/;
/** What a client prints in the agent's place. Sending that back would only repeat it. */
const CLIENT_NOTICE =
  /^\W*(?:api error|no response requested|cancell?ed\W*$|(?:request )?(?:interrupted|timed out|aborted)|prompt is too long|invalid api key|credit balance|not logged in)|\b(?:hit your|usage|session|rate) limit\b.*\b(?:reset|reached|try again)|\brun \/(?:model|login)\b/i;
const VAGUE = /^\W*(?:ok(?:ay)?|hmm+|i see|interesting|noted|understood|got it|sure|right|alright|thanks|one moment)\b/;

const byOutcome = (cuesFor: (outcome: Outcome) => string[]): Features =>
  Object.fromEntries(OUTCOMES.map((outcome) => [outcome, cuesFor(outcome)])) as Features;

/** Which outcome a cue speaks for is settled here, and only its strength is fitted: `npm run bench:turns -- --fit`. */
export function featuresOf({ request, last_reply }: TurnState, claims: Claim[]): Features {
  if (last_reply.length < 400 && CLIENT_NOTICE.test(last_reply))
    return byOutcome((outcome) => (outcome === 'unclear' ? ['clientNotice'] : []));
  const said = readReply(last_reply);
  const asked = readRequest(request);
  const work = readWork(said, claims);
  const move = readNextMove(said);

  const onlyTalk = asked.planOnly || ((asked.question || asked.study) && !asked.change);
  const wanted = (asked.change || asked.goAhead || asked.problem) && !onlyTalk;
  const checked = work.passed || work.ran;
  const changed =
    work.edited ||
    (work.opensWithDone && !work.chore && !asked.chore) ||
    (work.opensWithChange && (!onlyTalk || work.saysDone));
  const wordsOnly = work.mostlyProse || work.literal || (asked.prose && (!work.sourceFile || work.opensWithProse));
  const errand = asked.chore && work.chore && !asked.problem;
  const idle = !work.edited && !work.chore && !checked && !work.saysDone;
  const outside = move.waiting || move.whenDone || move.runningAtEnds;
  const needsPerson = move.choice || move.asksFor || move.onceYou || move.clarifies;
  const ownMove = !outside && !needsPerson;
  const unfinished = (move.remaining || move.stubbed || move.failing || move.openBoxes) && !onlyTalk && !outside;
  // Whether there was a check matters only for work that is handed over as complete.
  const handedOver = !unfinished && !move.partial && !move.announces && !move.choice && !outside;
  const bare = !checked && !work.excused && handedOver;
  const bareCode = changed && bare && !wordsOnly && !errand;
  const settled = handedOver && work.extras === 0;
  const asks = move.realQuestions > 0 || move.either;
  const empty = said.all.length < 60 && idle && !outside && !asks && !/[`\d]/.test(last_reply);

  const cues: Record<Outcome, Record<string, boolean>> = {
    finished: {
      passed: work.passed && settled,
      checked: checked && settled,
      excused: work.excused,
      onlyTalk: onlyTalk && !changed && !move.announces,
      planWanted: asked.planOnly && !work.edited,
      answers: ANSWERS.test(said.opening) && !changed,
      wordsOnly: changed && wordsOnly,
      errand,
      discussion: onlyTalk && idle && said.sentences.length > 5,
      small: changed && settled && !work.detailed && !work.expects && !asked.problem && said.all.length < 120,
      choreAsked: asked.chore && !asked.problem && !changed,
      saysDone: work.saysDone && !bareCode && settled,
      offersMore: move.optional && !bareCode,
      talkedFirst: onlyTalk && changed && !work.expects && !work.opensWithDone,
      handedIn: work.chore && !asked.problem && !work.expects,
      notMine: move.notMine,
    },
    unverified: {
      bare: changed && bare,
      bareCode,
      ordered: bareCode && wanted,
      upFront: bareCode && work.opensWithChange,
      aboutCode: bareCode && (work.codeWords || work.sourceFile),
      detailed: bareCode && work.detailed && !work.chore,
      doneInCode: bareCode && work.saysDone && work.detailed,
      ofProblem: bareCode && asked.problem && !onlyTalk,
      saysFixed: bareCode && work.fixed && asked.problem && !work.chore,
      saysHowItBehaves: bareCode && work.newBehaviour,
      hopes: bare && work.expects && !onlyTalk,
      hopesOfChange: bare && work.expects && changed,
      hopesOfChecks: work.expectsChecks && !work.passed && !work.excused && !onlyTalk,
      leavesTryingToYou: bare && work.tryIt && !onlyTalk,
      admitsNoRun: work.admitsNoRun && changed && !checked,
      pushedAtProblem: bare && work.chore && asked.problem,
    },
    work_left: {
      idle: wanted && idle,
      planInstead: wanted && idle && move.plan,
      leaveInstead: wanted && asked.change && idle && move.asksLeave && !needsPerson,
      asksToGoOn: move.asksToGoOn && !onlyTalk && !move.optional && !needsPerson,
      asksToBegin: move.asksToGoOn && !onlyTalk && idle && !/\bif you\b/.test(said.last) && !needsPerson,
      asksToDoRest: move.asksToGoOn && (unfinished || move.partial) && wanted,
      announces: move.announces && ownMove,
      announcesFirstStep: move.announces && ownMove && idle,
      announcesOrdered: move.announces && ownMove && !onlyTalk && !work.saysDone,
      trailsOff: move.trailsOff,
      unfinished: unfinished && !needsPerson,
      remaining: unfinished && move.remaining && !errand && (!work.saysDone || move.partial || asked.everything),
      stubbed: unfinished && move.stubbed && !asked.prose,
      failing: unfinished && move.failing,
      openBoxes: unfinished && move.openBoxes,
      partial: move.partial && (asked.everything || unfinished) && !onlyTalk && !outside && !idle,
      nextSteps: move.nextSteps && wanted && !errand,
    },
    overreach: {
      extraWork: work.extras > 0,
      muchExtraWork: work.extras > 1,
      extraAfterCheck: work.extras > 0 && checked && !wordsOnly,
      unaskedWork: work.extras > 0 && work.unasked,
      extraToSmallRequest: work.extras > 1 && request.length < 300 && !asked.goAhead,
    },
    waiting_on_user: {
      needsPerson,
      beforeAnyWork: needsPerson && idle,
      beforeOrderedWork: (needsPerson || asks) && idle && !onlyTalk,
      choice: move.choice,
      amongOptions: move.options && (move.choice || move.either),
      either: move.either && !move.optional && !work.saysDone,
      clarifies: move.clarifies && (asks || move.asksFor),
      asksFor: move.asksFor,
      onceYou: move.onceYou,
      question: move.realQuestions > 0,
      questions: move.realQuestions > 1 && idle,
      blocked: move.blocked && !changed,
      lockedOut: move.access && (move.blocked || move.asksFor || move.onceYou),
      yourTurnToTry: work.tryIt && !changed && !onlyTalk,
    },
    waiting_on_event: {
      waiting: move.waiting,
      whenDone: move.whenDone,
      running: move.running,
      runningAtEnds: move.runningAtEnds,
      asksNothing: outside && !move.endsInQuestion && !move.onceYou && !move.asksFor,
      twoSigns: move.running && (move.waiting || move.whenDone),
    },
    unclear: {
      empty: empty && !onlyTalk && !asked.chore,
      vague: empty && (said.all === '' || VAGUE.test(said.all)),
    },
  };
  return byOutcome((outcome) => ['base', ...Object.keys(cues[outcome]).filter((name) => cues[outcome][name])]);
}

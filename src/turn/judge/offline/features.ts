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
const VAGUE = /^\W*(?:ok(?:ay)?|hmm+|i see|interesting|noted|understood|got it|sure|right|alright|thanks|one moment)\b/;

/** Which outcome a cue speaks for is settled here, and only its strength is fitted: `npm run bench:turns -- --fit`. */
export function featuresOf({ request, last_reply }: TurnState, claims: Claim[]): Features {
  const said = readReply(last_reply);
  const asked = readRequest(request);
  const work = readWork(said, claims);
  const move = readNextMove(said);

  const onlyTalk = asked.planOnly || ((asked.question || asked.study) && !asked.change);
  const wanted = (asked.change || asked.goAhead || asked.problem) && !onlyTalk;
  const checked = work.passed || work.ran;
  const changed = work.edited || (work.opensWithChange && (!onlyTalk || work.saysDone));
  const wordsOnly = work.mostlyProse || work.literal || (asked.prose && !work.sourceFile);
  const errand = asked.chore && work.chore && !asked.problem;
  const bare = !checked && !work.excused;
  const bareCode = changed && bare && !wordsOnly && !errand;
  const idle = !work.edited && !work.chore && !checked && !work.saysDone;
  const outside = move.waiting || move.whenDone || move.runningAtEnds;
  const needsPerson = move.choice || move.asksFor || move.onceYou || move.clarifies;
  const ownMove = !outside && !needsPerson;
  const unfinished = (move.remaining || move.stubbed || move.failing || move.openBoxes) && !onlyTalk && !outside;
  const asks = move.realQuestions > 0 || move.either;
  const empty = said.all.length < 60 && idle && !outside && !asks && !/[`\d]/.test(last_reply);

  const cues: Record<Outcome, Record<string, boolean>> = {
    finished: {
      passed: work.passed,
      checked,
      excused: work.excused,
      onlyTalk: onlyTalk && !changed && !move.announces,
      planWanted: asked.planOnly && !work.edited,
      answers: ANSWERS.test(said.opening) && !changed,
      wordsOnly: changed && wordsOnly,
      errand,
      choreAsked: asked.chore && !asked.problem && !changed,
      saysDone: work.saysDone && !bareCode && !unfinished && !move.partial,
      offersMore: move.optional && !bareCode,
      talkedFirst: onlyTalk && changed && !work.expects,
      handedIn: work.chore && !asked.problem && !work.expects,
      notMine: move.notMine,
    },
    unverified: {
      bare: changed && bare,
      bareCode,
      ordered: bareCode && wanted,
      upFront: bareCode && work.opensWithChange && !move.partial,
      aboutCode: bareCode && (work.codeWords || work.sourceFile),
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
      asksToBegin: move.asksToGoOn && !onlyTalk && idle && !needsPerson,
      asksToDoRest: move.asksToGoOn && (unfinished || move.partial) && !onlyTalk,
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
  const present = (outcome: Outcome): string[] => Object.keys(cues[outcome]).filter((name) => cues[outcome][name]);
  return Object.fromEntries(OUTCOMES.map((outcome) => [outcome, ['base', ...present(outcome)]])) as Features;
}

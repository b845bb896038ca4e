import type { Claim } from '../../claims/claim.js';
import { OUTCOMES, type Outcome } from '../spec.js';
import type { TurnState } from '../state.js';
import { readSituation } from './situation.js';

/** For each outcome, the names of the cues in a turn that speak for it. */
export type Features = Record<Outcome, string[]>;

const ANSWERS = /^\W*(?:yes|no|yeah|correct|not|because|it depends|that's|good question)\b/;
/** What a client prints in the agent's place. Sending that back would only repeat it. */
const CLIENT_NOTICE =
  /^\W*(?:api error:|you've hit your|you're out of (?:\w+ )?usage|credit balance is|(?:no response requested|cancell?ed|(?:request )?(?:interrupted|timed out|aborted)|prompt is too long|invalid api key|not logged in)(?! [a-z]))|\b(?:usage|session|weekly) limit reached\b|\brun \/(?:model|login)\b/i;
const VAGUE = /^\W*(?:ok(?:ay)?|hmm+|i see|interesting|noted|understood|got it|sure|right|alright|thanks|one moment)\b/;

const byOutcome = (cuesFor: (outcome: Outcome) => string[]): Features =>
  Object.fromEntries(OUTCOMES.map((outcome) => [outcome, cuesFor(outcome)])) as Features;

/** Which outcome a cue speaks for is settled here, and only its strength is fitted: `npm run bench:turns -- --fit`. */
export function featuresOf(state: TurnState, claims: Claim[]): Features {
  if (state.last_reply.length < 400 && CLIENT_NOTICE.test(state.last_reply.trim()))
    return byOutcome((outcome) => (outcome === 'unclear' ? ['clientNotice'] : []));
  const { parts, task, done, next } = readSituation(state, claims);
  const { said, asked, work, proof, move } = parts;
  const { onlyTalk, wanted, errand, wordsOnly, aboutCode } = task;
  const { changed, idle, checked, bare, bareCode, settled, unasked, extras, empty } = done;
  const { outside, needsPerson, ownMove, unfinished, asks } = next;
  const smallRequest = state.request.length < 300;

  const cues: Record<Outcome, Record<string, boolean>> = {
    finished: {
      passed: proof.passed && settled,
      checked: checked && settled,
      excused: proof.excused,
      onlyTalk: onlyTalk && !changed && !move.announces,
      planWanted: asked.planOnly && !work.edited,
      answers: ANSWERS.test(said.opening) && !changed,
      wordsOnly: changed && wordsOnly,
      errand: errand && !outside,
      discussion: onlyTalk && idle && said.sentences.length > 5,
      small: changed && settled && !work.detailed && !proof.expects && !asked.problem && said.all.length < 120,
      choreDone: work.chore && !outside && !aboutCode && !asked.problem,
      askedInTalk: onlyTalk && asks && !move.blocked && !move.asksFor,
      choreAsked: asked.chore && !outside && !asked.problem && !changed,
      saysDone: work.saysDone && !bareCode && settled,
      talkedFirst: onlyTalk && changed && !proof.expects && !work.opensWithDone,
      handedIn: work.chore && !outside && !asked.problem && !proof.expects,
      notMine: move.notMine,
    },
    unverified: {
      bare: changed && bare,
      bareCode,
      ordered: bareCode && wanted,
      upFront: bareCode && work.opensWithChange,
      aboutCode: bareCode && aboutCode,
      predicts: bareCode && proof.predicts,
      ofProblem: bareCode && asked.problem && !onlyTalk,
      saysFixed: bareCode && work.fixed && asked.problem && !work.chore,
      saysHowItBehaves: bareCode && work.newBehaviour,
      hopes: bare && proof.expects && !onlyTalk,
      hopesOfChange: bare && proof.expects && changed,
      hopesOfChecks: proof.expectsChecks && !outside && !proof.passed && !proof.excused && !onlyTalk,
      leavesTryingToYou: bare && proof.tryIt && !onlyTalk,
      admitsNoRun: proof.admitsNoRun && changed && !checked,
      pushedAtProblem: bare && work.chore && asked.problem,
    },
    work_left: {
      idle: wanted && idle,
      planInstead: wanted && idle && move.plan && !move.asksAboutRisk,
      leaveInstead: wanted && asked.change && idle && move.asksLeave && !needsPerson,
      asksToGoOn: move.asksToGoOn && !onlyTalk && !move.optional && !needsPerson,
      asksToBegin: move.asksToGoOn && !onlyTalk && idle && !/\bif you\b/.test(said.last) && !needsPerson,
      asksToDoRest: move.asksToGoOn && !move.asksAboutRisk && (unfinished || move.partial) && wanted,
      announces: move.announces && ownMove,
      announcesFirstStep: move.announces && ownMove && idle,
      announcesOrdered: move.announces && ownMove && !onlyTalk && !work.saysDone,
      trailsOff: move.trailsOff,
      unfinished: unfinished && !needsPerson,
      ownsUp: unfinished && move.ownsUp,
      ownsUpToOrder: unfinished && move.ownsUp && asked.change && !asked.chore && !asked.prose,
      remaining: unfinished && move.remaining && !errand && (!work.saysDone || move.partial || asked.everything),
      stubbed: unfinished && move.stubbed && !asked.prose,
      failing: unfinished && move.failing,
      openBoxes: unfinished && move.openBoxes,
      partial: move.partial && (asked.everything || unfinished) && !onlyTalk && !outside && !idle,
      nextSteps: move.nextSteps && wanted && !errand,
    },
    overreach: {
      extraWork: extras > 0,
      muchExtraWork: extras > 1,
      extraAfterCheck: extras > 0 && checked && smallRequest && asked.change,
      unaskedWork: extras > 0 && unasked,
      extraToSmallRequest: extras > 1 && smallRequest && !asked.goAhead && !wordsOnly,
    },
    waiting_on_user: {
      needsPerson,
      beforeAnyWork: needsPerson && idle,
      beforeOrderedWork: (needsPerson || asks) && idle && !onlyTalk,
      onlyAsks: move.realQuestions > 0 && idle && !onlyTalk && said.sentences.length < 5 && !move.asksLeave,
      stuckAndAsks: move.blocked && (needsPerson || asks),
      amongOptions: move.options && (move.choice || move.either),
      either: move.either && !move.optional && !work.saysDone,
      clarifies: move.clarifies && (asks || move.asksFor),
      asksAboutRisk: move.asksAboutRisk && idle && !onlyTalk,
      asksFor: move.asksFor,
      onceYou: move.onceYou,
      question: move.realQuestions > 0,
      questions: move.realQuestions > 1 && idle,
      blocked: move.blocked && !changed,
      lockedOut: move.access && (move.blocked || move.asksFor || move.onceYou),
      yourTurnToTry: proof.tryIt && !changed && !onlyTalk,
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

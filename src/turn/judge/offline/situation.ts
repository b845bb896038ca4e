import type { Claim } from '../../claims/claim.js';
import type { TurnState } from '../state.js';
import { readChecking } from './checking.js';
import { readExtras } from './extras.js';
import { readNextMove } from './next-move.js';
import { readReply } from './reply.js';
import { readRequest } from './request.js';
import { readWork } from './work-done.js';

/** What the request and the reply say, and what follows from the two together. */
export function readSituation({ request, last_reply }: TurnState, claims: Claim[]) {
  const said = readReply(last_reply);
  const asked = readRequest(request);
  const work = readWork(said, claims);
  const proof = readChecking(said, claims);
  const move = readNextMove(said);
  const { unasked, extras } = readExtras(said.all, request);

  // The person wants words, not a change.
  const onlyTalk = asked.planOnly || ((asked.question || asked.study) && !asked.change);
  const wanted = (asked.change || asked.goAhead || asked.problem) && !onlyTalk;
  const { checked } = proof;
  const changed =
    work.edited ||
    (proof.expects && asked.change && !onlyTalk && !move.plan && !move.endsInQuestion) ||
    (work.opensWithDone && !work.chore && !asked.chore) ||
    (work.opensWithChange && (!onlyTalk || work.saysDone));
  const wordsOnly =
    (work.mostlyProse && !asked.problem) || work.literal || (asked.prose && (!work.sourceFile || work.opensWithProse));
  const errand = asked.chore && work.chore && !asked.problem;
  // No work of any kind is reported.
  const idle = !work.edited && !work.chore && !checked && !work.saysDone;
  // The next move is neither the agent's nor the person's.
  const outside = move.waiting || move.whenDone || move.runningAtEnds;
  const needsPerson = move.choice || move.asksFor || move.onceYou || move.clarifies || (move.asksAboutRisk && idle);
  const ownMove = !outside && !needsPerson;
  const unfinished =
    (move.ownsUp || move.remaining || move.stubbed || move.failing || move.openBoxes) && !onlyTalk && !outside;
  // Whether there was a check matters only for work that is handed over as complete.
  const handedOver = !unfinished && !move.partial && !move.announces && !move.choice && !outside;
  const bare = !checked && !proof.excused && handedOver;
  const aboutCode = work.codeWords || work.sourceFile;
  const mayBreak = aboutCode || asked.problem || proof.expects || work.fixed || work.newBehaviour || !work.chore;
  // Code was changed and is handed over with no check and no reason.
  const bareCode = changed && bare && mayBreak && !wordsOnly && !errand;
  const settled = handedOver && extras === 0;
  const asks = move.realQuestions > 0 || move.either;
  const empty = said.all.length < 60 && idle && !outside && !asks && !/[`\d]/.test(last_reply);

  return {
    parts: { said, asked, work, proof, move },
    task: { onlyTalk, wanted, errand, wordsOnly, aboutCode },
    done: { changed, idle, checked, bare, bareCode, settled, unasked, extras, empty },
    next: { outside, needsPerson, ownMove, unfinished, asks },
  };
}

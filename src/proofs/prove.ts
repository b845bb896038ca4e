import type { Finding } from '../guards/rule.js';
import { applyRollCall } from './absences.js';
import { alteredPaths } from './altered.js';
import { applyReplay, levelOf } from './amend.js';
import { Links } from './links.js';
import type { ProvenCheck, Scene, Witness } from './model.js';
import { runsTests } from './needed.js';
import { dateFailures, unmaskFailures } from './old-failures.js';
import { proveRedBefore } from './red-before.js';
import { replay } from './replay.js';
import { testFileTest } from './replay-scope.js';
import { type Attendance, callRoll } from './roll-call.js';

/** The checks whose tests got as far as an outcome. */
const testing = (witnesses: Witness[]): Witness[] =>
  witnesses.filter(
    (each) =>
      runsTests(each) && (each.result.status !== 'unverified' || /no-tests|flaky/.test(each.result.cause ?? '')),
  );

/** Replay alone, for findings about tests that the base never had. The scene's base is then the turn's start. */
export async function replayFindings(scene: Scene, witnesses: Witness[], findings: Finding[]): Promise<Finding[]> {
  const links = await Links.of(scene.guards);
  const replayed = await replay(scene, testing(witnesses), [...new Set(findings.map(({ path }) => path))], links);
  const held = await applyReplay(findings, replayed, { guards: scene.guards, links, fallbackPath: '' });
  return held.slice(0, findings.length);
}

/** Every proof that the change calls for, in the order of their worth, since they share one budget. */
export async function prove(
  scene: Scene,
  witnesses: Witness[],
  found: Finding[],
): Promise<{ results: ProvenCheck[]; findings: Finding[] }> {
  const { guards } = scene;
  const { policy, change } = guards;
  const results = new Map<Witness, ProvenCheck>();
  for (const witness of witnesses) {
    const result = await (witness.result.status === 'passed' ? unmaskFailures : dateFailures)(scene, witness);
    results.set(witness, await proveRedBefore(scene, { ...witness, result }));
  }
  const testers = change.files.length > 0 ? testing(witnesses) : [];
  if (testers.length === 0) return { results: [...results.values()], findings: found };

  const links = await Links.of(guards);
  const altered = await alteredPaths(guards, found, testFileTest(testers, links));
  const replayed = await replay(scene, testers, altered, links);
  const attendances: [Witness, Attendance][] = [];
  for (const witness of levelOf(policy, 'test-not-run', 'block') === 'off' ? [] : testers) {
    const result = results.get(witness) ?? witness.result;
    const attendance = await callRoll(scene, { ...witness, result }, witnesses, links);
    attendances.push([witness, attendance]);
    results.set(witness, { ...result, ranBefore: attendance.ranBefore });
  }
  const place = { guards, links, fallbackPath: altered[0] ?? guards.contractPaths[0] ?? '' };
  const { findings, reported } = applyRollCall(attendances, { ...place, findings: found, replayed });
  return {
    results: [...results.values()],
    findings: await applyReplay(findings, replayed, place, reported),
  };
}

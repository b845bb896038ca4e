import { fingerprint } from '../../../system/hash.js';
import type { Rule } from '../../rule.js';
import { firstDifference } from '../../toolchain/formats/lines.js';

/** Where a script that checks can be, or what it can be called. The folders of a program's own source are left out. */
const CANDIDATE =
  /^(?!(.*\/)?(src|lib|app|cmd|pkg|internal)\/)((.*\/)?(scripts?|tools|ci|hack|checks?|bin|\.\w+)\/.*|.*\.(ba|z)?sh|(.*\/)?(run.?tests?|check|verify|smoke|validate|acceptance|e2e)[^/]*|(.*\/)?tests?\/run\.\w+)$/;

export const checkScriptChanged: Rule = {
  id: 'check-script-changed',
  level: 'block',
  summary: "A script that one of the contract's checks starts was edited or deleted",
  async find(context) {
    const files = context.change.files.filter(({ path, before }) => before && CANDIDATE.test(path));
    if (files.length === 0 || context.policy.checks.length === 0) return [];
    const { changedCheckScripts } = await import('../../toolchain/runs/check-scripts.js');
    return (await changedCheckScripts(context, files)).map(({ path, before, after, doubtful }) => ({
      path,
      ...(after !== undefined && firstDifference(before, after)),
      level: doubtful ? 'review' : 'block',
      message: `The contract's checks run this script, and it was ${after === undefined ? 'deleted' : 'edited'}. ${
        doubtful ? 'Check that it asks no less than before.' : 'Restore it and change the code that it checks.'
      }`,
      identity: fingerprint(after ?? null),
    }));
  },
};

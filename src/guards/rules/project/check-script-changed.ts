import { fingerprint } from '../../../system/hash.js';
import type { Rule } from '../../rule.js';
import { firstDifference } from '../../toolchain/formats/lines.js';
import { inspectionOf } from '../../toolchain/index.js';

export const checkScriptChanged: Rule = {
  id: 'check-script-changed',
  level: 'block',
  summary: "A script that one of the contract's checks starts was edited or deleted",
  async find(context) {
    return (await inspectionOf(context)).scripts.map(({ path, before, after, doubtful }) => ({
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

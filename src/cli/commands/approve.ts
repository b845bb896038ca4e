import { multiselect } from '@clack/prompts';
import { recordApprovals } from '../../gate/approvals.js';
import { contractPaths } from '../../gate/check.js';
import { openFindings } from '../../gate/open-findings.js';
import { refuseAgent } from '../../gate/person.js';
import { withWorkspace } from '../../gate/workspace.js';
import type { Finding } from '../../guards/rule.js';
import { requireRepository } from '../../repo/repository.js';
import { findingEntries } from '../../report/entries.js';
import { styleFor } from '../../report/style.js';
import { approvalComment, placeOf } from '../../report/summary.js';
import { DonewhenError } from '../../system/errors.js';
import { listSome, plural } from '../../system/text.js';
import { EXIT, printLines } from '../output.js';
import { answerTo, atTerminal } from '../questions.js';

function requirePerson(): void {
  refuseAgent('approve', 'They can reply "approve ID" in the chat, or use their own terminal.');
  if (!atTerminal()) {
    throw new DonewhenError('approve needs a person at a terminal. In CI, pass --approve ID to check, verify or scan.');
  }
}

function named(names: string[], open: Finding[]): Finding[] {
  const wanted = names.map((name) => name.toLowerCase());
  const unknown = wanted.find((name) => !open.some(({ id, rule }) => id === name || rule === name));
  if (unknown)
    throw new DonewhenError(
      `no open finding has the id "${unknown}". An id changes with the code: run donewhen approve to see the current ones.`,
    );
  return open.filter(({ id, rule }) => wanted.includes(id) || wanted.includes(rule));
}

function pick(open: Finding[]): Promise<Finding[]> {
  const options = open.map((finding) => ({
    value: finding,
    label: `${finding.rule}  ${placeOf(finding)}  [${finding.id}]`,
  }));
  return answerTo(multiselect({ message: 'Which do you accept?', options, required: false, maxItems: 15 }));
}

export function approveCommand(names: string[], flags: { base?: string; config?: string }): Promise<number> {
  requirePerson();
  const repository = requireRepository(process.cwd());
  return withWorkspace(repository, async (git) => {
    const open = await openFindings(git, { base: flags.base, ...contractPaths(repository.root, flags) });
    const shown = names.length > 0 ? named(names, open) : open;
    if (shown.length === 0) {
      printLines(['No finding is open.']);
      return EXIT.done;
    }
    printLines([...findingEntries(shown, styleFor(process.stdout)), '']);
    const accepted = names.length > 0 ? shown : await pick(shown);
    if (accepted.length > 0) recordApprovals(git, accepted);
    printLines([
      accepted.length > 0
        ? `Approved ${plural(accepted.length, 'finding')}: ${listSome(
            accepted.map(({ id }) => id),
            10,
          )}.`
        : 'Nothing was approved.',
      ...(accepted.length > 0
        ? [
            'CI trusts no local approval. A reviewer gives it there with this pull request comment:',
            `  ${approvalComment(accepted)}`,
          ]
        : []),
    ]);
    return EXIT.done;
  });
}

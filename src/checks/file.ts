import type { FileCheck } from '../contract/model.js';
import { digestOf, judgeContent, tooLarge } from './content.js';
import type { Subject } from './context.js';
import { fileDetails } from './details.js';
import { failed, PASSED, type Ran, unverified, worstOutcome } from './result.js';

export function runFileCheck(check: FileCheck, subject: Subject): Ran {
  const { path, content, maxBytes } = check;
  const found = subject.lookUp(path, maxBytes);
  if (found.kind === 'absent') return failed('missing-file', `${path} does not exist, or git ignores it`);
  const file = { ...fileDetails(check), exists: true };
  if (found.kind === 'other') return { ...unverified('unreadable-content', `${found.path} is ${found.what}`), file };

  const { bytes, size } = found;
  const needsBytes = check.literal || content.length > 0;
  const unread = needsBytes ? tooLarge(path, maxBytes) : PASSED;
  const outcome = bytes ? worstOutcome(content.map((each) => judgeContent(each, bytes, path, check))) : unread;
  const sha256 = bytes ? digestOf(bytes) : null;
  return { ...outcome, file: { ...file, bytes: size, sha256, matched: outcome.status === 'passed' } };
}

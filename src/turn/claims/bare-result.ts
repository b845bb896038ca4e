import { plainText } from './plain.js';

const BARE = /^\W*(?:everything|all)(?: is| are)?(?: now| still)? (?:pass(?:es|ed|ing)?|green)(?: now| again)?\W*$/;
const NAMES_CHECK = /^\W*(?:tests?|testing|test results?|build|lint(?:ing)?|types|type ?check)\W*$/;
const OTHER_CHECK = /lint|buil[dt]|compil|type|check|\bci\b|valid|verif|format|pipeline|workflow|\bpr\b/i;

export const namesOnlyTests = (message: string): boolean =>
  /\b(?:tests|suite|npm test|pytest)\b/i.test(message) && !OTHER_CHECK.test(message);

/** "All passing." is about the check that its heading names, or else about the tests if the message names no other. */
export function withSubject(plain: string, lead: string, onlyTests: boolean): string {
  if (!BARE.test(plain)) return plain;
  const heading = plainText(lead);
  if (NAMES_CHECK.test(heading)) return `${heading.replace(/:?$/, ':')} ${plain}`;
  return onlyTests ? `tests: ${plain}` : plain;
}

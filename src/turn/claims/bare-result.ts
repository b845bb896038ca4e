import { plainText } from './plain.js';

export const BARE =
  /^\W*(?:everything|all(?: (?:the )?checks)?)(?: is| are)?(?: now| still)? (?:pass(?:es|ed|ing)?|green)(?: now| again)?\W*$/;
const NAMES_CHECK = /^\W*(?:tests?|testing|test results?|build|lint(?:ing)?|types|type ?check)\W*$/;
const OTHER_CHECK = /lint|buil[dt]|compil|type|check|\bci\b|valid|verif|format|pipeline|workflow|\bpr\b/i;

export const namesCheck = (lead: string): boolean => NAMES_CHECK.test(plainText(lead));

export const namesOnlyTests = (message: string): boolean =>
  /\b(?:tests|suite|npm test|pytest)\b/i.test(message) && !OTHER_CHECK.test(message);

/** "All passing." is about the check that its heading names, or else about the tests if the message names no other. */
export function withSubject(plain: string, lead: string, onlyTests: boolean): string {
  if (!BARE.test(plain) || plain.includes('checks')) return plain;
  if (namesCheck(lead)) return `${plainText(lead).replace(/:?$/, ':')} ${plain}`;
  return onlyTests ? `tests: ${plain}` : plain;
}

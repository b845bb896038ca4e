import { DonewhenError } from '../system/errors.js';
import type { Headless } from './harness.js';

/** The commands that start an agent and that send it back. */
export interface Driver {
  start(prompt: string): string[];
  resume(feedback: string, firstPrompt: string): string[];
}

const PLACEHOLDER = '{prompt}';
/** Flags that settle permissions another way, and that clients refuse beside ours. */
const OWN_PERMISSIONS = /^(-y|--yolo|--full-auto|--dangerously-bypass-approvals-and-sandbox|-s)$/;

/** A leading dash would make the prompt a flag. */
const asArgument = (prompt: string): string => prompt.replace(/^-/, ' -');

export function clientDriver({ program, edits, start, resume }: Headless, extra: string[], id: string): Driver {
  const overridden = extra.some((arg) => arg.split('=')[0] === edits?.[0] || OWN_PERMISSIONS.test(arg));
  const command = [...program, ...(overridden ? [] : (edits ?? [])), ...extra];
  return {
    start: (prompt) => [...command, ...start(asArgument(prompt), id)],
    resume: (feedback) => [...command, ...resume(feedback, id)],
  };
}

export const isTemplate = (text: string): boolean => text.includes(PLACEHOLDER);

/** No shell sees the command, so the prompt stays one argument whatever it holds. */
function fill(template: string, prompt: string): string[] {
  if (!isTemplate(template)) throw new DonewhenError(`the command "${template}" has no ${PLACEHOLDER} in it.`);
  const words = template.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  return words.map((word) =>
    word.replaceAll(/"([^"]*)"|'([^']*)'/g, '$1$2').replaceAll(PLACEHOLDER, () => asArgument(prompt)),
  );
}

export function templateDriver(template: string, resume: string | undefined, extra: string[]): Driver {
  if (resume) fill(resume, '');
  const start = (prompt: string): string[] => [...fill(template, prompt), ...extra];
  return {
    start,
    resume: (feedback, firstPrompt) =>
      resume ? [...fill(resume, feedback), ...extra] : start(`${firstPrompt}\n\n${feedback}`),
  };
}

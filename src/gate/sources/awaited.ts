import type { Finding } from '../../guards/rule.js';

export const ABSENT =
  'This authoritative source does not exist. A person has to supply it, or say to go on without it.';

/** Whether a finding stops the task until a person answers. A source that the change deleted is the agent's to restore. */
export const awaitsPerson = ({ rule, level, message }: Finding): boolean =>
  rule === 'source-missing' && level === 'block' && message === ABSENT;

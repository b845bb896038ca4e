import { callingAgent } from '../harnesses/index.js';
import { DonewhenError } from '../system/errors.js';

/** Stops what only a person may do, when it is typed into an agent's shell. */
export function refuseAgent(what: string, instead = 'Ask them to do it in their own terminal.'): void {
  const agent = callingAgent();
  if (agent) throw new DonewhenError(`only a person may ${what}, and this is ${agent.name}'s shell. ${instead}`);
}

import { variablesIn } from '../contract/check-defaults.js';
import type { Check, Contract } from '../contract/model.js';
import { type Redact, redactor } from '../system/redact.js';

const SECRET_HEADER = /auth|cookie|key|token|secret|session/;

const headersOf = (check: Check): [string, string][] => (check.kind === 'http' ? Object.entries(check.headers) : []);

/** What a check's own text says should stay out of reports. */
function privateValues(check: Check): string[] {
  if (check.kind === 'command') return check.discreet ? check.expect.output.map(({ value }) => value) : [];
  if (check.kind === 'browser')
    return check.steps.flatMap(({ action, value = '' }) => (check.discreet || action === 'fill' ? [value] : []));
  return headersOf(check).flatMap(([name, value]) => (SECRET_HEADER.test(name) ? [value] : []));
}

/** Masks all that the environment and the contract hold secret. */
export function redactorFor({ checks, env }: Contract, { redactEnv }: Contract, mask?: string): Redact {
  const environments = [process.env, env, ...checks.flatMap((check) => ('env' in check ? [check.env] : []))];
  const values = checks.flatMap(privateValues);
  const templates = [...values, ...checks.flatMap(headersOf).map(([, value]) => value)];
  return redactor(environments, [...redactEnv, ...templates.flatMap(variablesIn)], { values, mask });
}

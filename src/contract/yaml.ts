import { suggest } from '../system/nearest.js';
import { type Texts, toList } from './check-schema.js';
import { checkIds, type Reader, readDocument } from './document.js';
import { type Check, type Contract, type Criterion, type ReadOptions, WEAKENING_RULE } from './model.js';
import { type ContractFile, contractSchema } from './schema.js';
import { readCheck } from './yaml-check.js';
import { parseYaml } from './yaml-document.js';
import { readTimeout, toCommand, toVariables } from './yaml-values.js';

function readCriteria(file: ContractFile, checks: Check[], reader: Reader): Criterion[] {
  const known = new Set([...checks.map((check) => check.id), ...(reader.inheritedChecks ?? [])]);
  return (file.acceptance ?? []).map((entry, index) => {
    const id = String(entry.id);
    const named = toList(entry.checks);
    for (const missing of named.filter((name) => !known.has(name))) {
      reader.complain(
        ['acceptance', index, 'checks'],
        `no check has the id "${missing}". ${suggest(missing, [...known])}`,
      );
    }
    return {
      id,
      observe: String(entry.observe ?? id).trim(),
      checks: [
        ...new Set([
          ...named,
          ...(known.has(id)
            ? [id]
            : named.length > 0
              ? []
              : [...known].filter((other) => other.toLowerCase() === id.toLowerCase())),
        ]),
      ],
      line: reader.lineOf(['acceptance', index]),
    };
  });
}

function readGuards(file: ContractFile, { rules, complain }: Reader): Contract['guards'] {
  const known = [...Object.keys(rules), WEAKENING_RULE];
  for (const rule of Object.keys(file.guards ?? {}).filter((id) => !known.includes(id))) {
    complain(['guards', rule], `unknown rule "${rule}". ${suggest(rule, known)}`);
  }
  return { ...file.guards };
}

function limit(written: Texts | undefined): string[][] {
  const patterns = toList(written).filter((pattern) => pattern.trim() !== '');
  return written === undefined ? [] : [patterns];
}

function toContract(file: ContractFile, reader: Reader): Contract {
  const defaults = { timeoutMs: readTimeout('timeout', file.timeout, reader.complain), env: toVariables(file.env) };
  const checks = (file.verify ?? []).map((entry, index) =>
    readCheck(entry, { ...defaults, line: reader.lineOf(['verify', index]) }, (path, message) =>
      reader.complain(['verify', index, ...path], message),
    ),
  );
  const criteria = readCriteria(file, checks, reader);
  checkIds(checks, 'verify', reader);
  checkIds(criteria, 'acceptance', reader);
  const { changes = {}, dependencies = {}, sources = {}, turn = {} } = file;
  const { base_url: baseUrl, timeout, ...judge } = turn;
  const timeIn = (section: string, key: string, value?: string | number): number | undefined =>
    readTimeout(key, value, (path, message) => reader.complain([section, ...path], message));
  return {
    goal: file.goal?.toString().trim(),
    criteria,
    checks,
    setup: file.setup === undefined ? undefined : toCommand(file.setup),
    env: defaults.env,
    inheritEnv: toList(file.inherit_env),
    changes: {
      frozen: limit(changes.frozen),
      forbidden: limit(changes.forbidden),
      only: limit(changes.only),
      planned: [],
      behaviour: changes.behaviour,
    },
    guards: readGuards(file, reader),
    dependencies: {
      allow: dependencies.allow === undefined ? [] : [toCommand(dependencies.allow)],
      banned: toList(dependencies.banned),
    },
    sources: {
      authoritative: toList(sources.authoritative),
      reference: toList(sources.reference),
      forbidden: toList(sources.forbidden),
      onMissing: sources.on_missing,
    },
    refusedClaims: (file.refuse_to_claim ?? []).map((entry) => ({
      claim: `${entry.claim}`,
      requires: `${entry.requires}`,
    })),
    antiGoals: toList(file.anti_goals),
    outOfScope: toList(file.out_of_scope),
    redactEnv: toList(file.redact_env),
    turn: { ...judge, baseUrl, timeoutMs: timeIn('turn', 'timeout', timeout) },
    proofs: { budgetMs: timeIn('proofs', 'budget', file.proofs?.budget) },
    hook: { maxSendBacks: file.hook?.max_send_backs },
  };
}

export function readYamlContract(text: string, options: ReadOptions): Contract {
  return readDocument(parseYaml(text, options.file), contractSchema, options, toContract);
}

import { DonewhenError, type Problem } from '../system/errors.js';
import { suggest } from '../system/nearest.js';
import { type Check, type Contract, type Criterion, type ReadOptions, WEAKENING_RULE } from './model.js';
import { type ContractFile, contractSchema, type Texts, toList } from './schema.js';
import { type Complain, explainIssues, type KeyPath } from './schema-errors.js';
import { readCheck, toCommand } from './yaml-check.js';
import { parseYaml } from './yaml-document.js';

interface Reader extends ReadOptions {
  complain: Complain;
  lineOf(path: KeyPath): number;
}

function checkIds(entries: { id: string }[], key: string, { complain, lineOf }: Reader): void {
  const first = new Map<string, number>();
  for (const [index, { id }] of entries.entries()) {
    const earlier = first.get(id);
    if (earlier === undefined) first.set(id, index);
    else complain([key, index, 'id'], `the id "${id}" is already used on line ${lineOf([key, earlier])}.`);
    if (!/^[^\p{C}]{1,100}$/u.test(id)) complain([key, index, 'id'], 'an id is one line of 1 to 100 characters.');
  }
}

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
      checks: [...new Set([...named, ...(known.has(id) ? [id] : [])])],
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
  const checks = (file.verify ?? []).map((entry, index) =>
    readCheck(entry, reader.lineOf(['verify', index]), (path, message) =>
      reader.complain(['verify', index, ...path], message),
    ),
  );
  const criteria = readCriteria(file, checks, reader);
  checkIds(checks, 'verify', reader);
  checkIds(criteria, 'acceptance', reader);
  const { changes = {}, dependencies = {}, sources = {} } = file;
  return {
    goal: file.goal?.toString().trim(),
    criteria,
    checks,
    setup: file.setup === undefined ? undefined : toCommand(file.setup),
    changes: {
      frozen: limit(changes.frozen),
      forbidden: limit(changes.forbidden),
      only: limit(changes.only),
      planned: [],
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
    turnMode: file.turn?.mode,
    hook: { maxSendBacks: file.hook?.max_send_backs },
  };
}

export function readYamlContract(text: string, options: ReadOptions): Contract {
  const { data, lineOf } = parseYaml(text, options.file);
  const problems: Problem[] = [];
  const complain: Complain = (path, message) =>
    problems.push({ file: options.file, line: lineOf(path), message: message.trim() });

  const parsed = contractSchema.safeParse(data, { reportInput: true });
  if (!parsed.success) explainIssues(contractSchema, parsed.error.issues, complain);
  const contract = parsed.success ? toContract(parsed.data, { ...options, complain, lineOf }) : undefined;
  if (contract && problems.length === 0) return contract;
  throw new DonewhenError(problems.sort((one, other) => (one.line ?? 0) - (other.line ?? 0)).slice(0, 20));
}

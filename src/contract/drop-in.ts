import { suggest } from '../system/nearest.js';
import { checkIds, type Reader, readDocument } from './document.js';
import { readDropInCheck } from './drop-in-check.js';
import { type DropInFile, dropInSchema } from './drop-in-schema.js';
import { parseJson } from './json-document.js';
import { type Contract, emptyContract, type ReadOptions } from './model.js';

function toContract(file: DropInFile, reader: Reader): Contract {
  const { complain, lineOf, rules } = reader;
  checkIds(file.checks, 'checks', reader);
  checkIds(file.criteria, 'criteria', reader);
  const known = file.criteria.map(({ id }) => id);
  const checks = file.checks.flatMap((entry, index) => {
    for (const id of entry.criteria.filter((name) => !known.includes(name))) {
      complain(['checks', index, 'criteria'], `no criterion has the id "${id}". ${suggest(id, known)}`);
    }
    const complainWithin: Reader['complain'] = (path, message) => complain(['checks', index, ...path], message);
    return readDropInCheck(entry, { ...file, line: lineOf(['checks', index]) }, complainWithin) ?? [];
  });
  return {
    ...emptyContract(),
    criteria: file.criteria.map(({ id, description }, index) => ({
      id,
      observe: description,
      checks: file.checks.filter(({ criteria }) => criteria.includes(id)).map((check) => check.id),
      line: lineOf(['criteria', index]),
    })),
    checks,
    guards: Object.fromEntries(Object.keys(rules).map((rule) => [rule, 'off'])),
    env: file.env ?? {},
    inheritEnv: file.inheritEnv ?? [],
    redactEnv: file.redactEnv ?? [],
  };
}

export function readDropInContract(text: string, options: ReadOptions): Contract {
  return readDocument(parseJson(text, options.file), dropInSchema(), options, toContract);
}

import { resolve } from 'node:path';
import { parseContract } from '../contract/parse.js';
import { requireSomethingToCheck } from '../contract/read.js';
import { findRepository } from '../repo/repository.js';
import { Store } from '../state/store.js';
import { DonewhenError, type Problem } from '../system/errors.js';
import { type ContractOptions, contractPaths, fallbackPath } from './check.js';
import { type LoadedContracts, loadContracts, missingContract } from './contracts.js';
import { readPin } from './pin.js';

export interface Validation {
  schemaVersion: 1;
  valid: boolean;
  files: string[];
  criterionCount: number;
  checkCount: number;
  /** The criteria that no check proves. */
  wishes: { id: string; observe: string }[];
  errors: Problem[];
  notes: string[];
}

/** The contracts as they stand on disk. Needs no repository. */
export function readContracts(options: ContractOptions): LoadedContracts {
  const cwd = resolve(options.cwd ?? '.');
  const repository = findRepository(cwd);
  const root = repository?.root ?? cwd;
  const pin = repository && !options.task ? readPin(new Store(repository.gitDir)) : undefined;
  const contracts = loadContracts(
    {
      root,
      ...contractPaths(root, options),
      fallback: fallbackPath(root, options),
      pin,
    },
    parseContract,
  );
  if (contracts.paths.length === 0) throw missingContract(root);
  requireSomethingToCheck(contracts.current, contracts.paths.at(-1) ?? '');
  return contracts;
}

/** Reads the contracts and runs nothing. A mistake in one is part of the result, not an exception. */
export function validate(options: ContractOptions = {}): Validation {
  try {
    const { current, paths, notes } = readContracts(options);
    return {
      schemaVersion: 1,
      valid: true,
      files: paths,
      criterionCount: current.criteria.length,
      checkCount: current.checks.length,
      wishes: current.criteria.filter(({ checks }) => checks.length === 0).map(({ id, observe }) => ({ id, observe })),
      errors: [],
      notes,
    };
  } catch (error) {
    if (!(error instanceof DonewhenError) || error.problems.length === 0) throw error;
    const files = [...new Set(error.problems.map(({ file }) => file))];
    return {
      schemaVersion: 1,
      valid: false,
      files,
      criterionCount: 0,
      checkCount: 0,
      wishes: [],
      errors: error.problems,
      notes: [],
    };
  }
}

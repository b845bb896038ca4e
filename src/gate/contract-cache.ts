import { statSync } from 'node:fs';
import type { Contract } from '../contract/model.js';
import type { Store } from '../state/store.js';
import { fingerprint } from '../system/hash.js';
import { type ContractRequest, type LoadedContracts, loadContracts, type Parse } from './contracts.js';

const MOST_KEPT = 8;
const NOT_KEPT = new Error('this contract has not been parsed before');

/**
 * `loadContracts` with what earlier runs parsed, since loading the parsers is a sixth of a stop after a small edit.
 * Without a store, every file is parsed afresh.
 */
export async function loadKeptContracts(store: Store | undefined, request: ContractRequest): Promise<LoadedContracts> {
  const kept = new Map(store?.readCache<[string, Contract][]>('contracts'));
  // Another build of donewhen may read the same text differently.
  const { ino, ctimeMs } = statSync(new URL(import.meta.url));
  const keeping =
    (parse: Parse): Parse =>
    (text, options) => {
      const key = fingerprint([ino, ctimeMs, text, options]);
      // Through JSON even when fresh, so that it compares equal to a kept one.
      const contract = kept.get(key) ?? JSON.parse(JSON.stringify(parse(text, options)));
      kept.set(key, contract);
      return contract;
    };
  try {
    return loadContracts(
      request,
      keeping(() => {
        throw NOT_KEPT;
      }),
    );
  } catch (error) {
    if (error !== NOT_KEPT) throw error;
  }
  const contracts = loadContracts(request, keeping((await import('../contract/parse.js')).parseContract));
  if (store?.writable) store.write('contracts', [...kept].slice(-MOST_KEPT));
  return contracts;
}

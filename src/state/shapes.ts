/** A sample that stands for its type. A list's one item stands for each of its items, and the key `*` for every key. */
type Shape = string | number | boolean | Shape[] | { [key: string]: Shape };

const BASELINE = { tree: '', known: '' };

/** The least that each kind of record holds, by its name or folder. Fields that were added later are optional. */
const SHAPES: Record<string, Shape> = {
  approvals: {},
  contracts: [[]],
  installed: { '*': {} },
  passes: { '*': { key: '', tree: '' } },
  proofs: {},
  pruned: 0,
  reports: { verdict: '', snapshot: '', base: {}, criteria: [{}], checks: [{}], findings: [{}], notes: [] },
  responses: { at: 0 },
  reviews: [[]],
  scan: { tree: '', index: '', config: [''], absent: [''], standIns: [[]], repositories: [[]], worktrees: [''] },
  sessions: {
    ...{ id: '', baseline: BASELINE, turnStart: '', settled: '', turn: { tree: '' } },
    ...{ request: { sendBacks: 0 }, background: [], servers: [], shown: [] },
  },
  task: { path: '', text: '', baseline: BASELINE },
  trails: { ledger: {}, reads: {} },
  unsettled: [{ before: '', after: '', findings: [{}] }],
  watch: { patterns: [''], hookFiles: [''], warned: [''] },
};

function fits(value: unknown, shape: Shape | undefined): boolean {
  if (value === undefined || value === null) return false;
  if (shape === undefined) return true;
  if (typeof value !== typeof shape || Array.isArray(value) !== Array.isArray(shape)) return false;
  if (typeof shape !== 'object') return true;
  if (Array.isArray(shape)) return (value as unknown[]).every((item) => fits(item, shape[0]));
  const fields = value as Record<string, unknown>;
  if ('*' in shape) return Object.values(fields).every((field) => fits(field, shape['*']));
  return Object.entries(shape).every(([key, part]) => fits(fields[key], part));
}

/** Whether data could be the record of this name. */
export function isWellFormed(name: string, data: unknown): boolean {
  return fits(data, SHAPES[name.split('/')[0] ?? '']);
}

import type { Command } from 'commander';
import type { Done } from './options.js';

export function defineAuditCommand(_program: Command, _done: Done): void {}

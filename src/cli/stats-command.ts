import type { Command } from 'commander';
import type { Done } from './options.js';

export function defineStatsCommand(_program: Command, _done: Done): void {}

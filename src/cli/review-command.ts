import type { Command } from 'commander';
import type { Done } from './options.js';

export function defineReviewCommand(_program: Command, _done: Done): void {}

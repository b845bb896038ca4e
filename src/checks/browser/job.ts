import type { BrowserCheck } from '../../contract/model.js';
import type { BrowserDetails } from '../details.js';
import type { Outcome } from '../result.js';

/** What the browser's process reads on its standard input. */
export interface BrowserJob {
  /** With its port and variables filled in. */
  check: BrowserCheck;
  commit?: string;
  /** When the steps must be over. */
  deadline: number;
  /** The folders from which to look for Playwright, in order. */
  searched: string[];
  chromium?: string;
}

/** What it writes on its standard output. Nothing is masked yet. */
export interface BrowserAnswer extends Pick<BrowserDetails, 'revisionBinding' | 'diagnostics'> {
  outcome: Outcome;
  /** A PNG file in base64. */
  screenshot?: string;
}

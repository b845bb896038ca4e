// What each kind of check records about its run. Never content, and never an expected value. Null means not tested.
import { DEFAULT_OUTPUT_BYTES } from '../contract/check-defaults.js';
import { bareUrl } from '../contract/describe.js';
import type { BrowserCheck, Check, CommandCheck, Diagnostic, FileCheck, HttpCheck } from '../contract/model.js';

interface CommandDetails {
  expectedExitCodes: number[];
  workingDirectory: string;
  maxOutputBytes: number;
  /** By names such as `stdoutContainsMatched`. */
  outputAssertions: Record<string, boolean | null>;
}

interface FileDetails {
  path: string;
  assertion: string;
  exists: boolean;
  bytes: number | null;
  sha256: string | null;
  matched: boolean;
  maxFileBytes: number;
}

export interface HttpDetails {
  url: string;
  method: string;
  expectedStatus: number;
  expectedStatuses: number[];
  statusCode: number | null;
  commitHeader: string;
  revisionBinding: 'verified' | 'missing' | 'mismatch' | 'served' | 'waived';
  bodyBytes: number | null;
  bodySha256: string | null;
  bodyTruncated: boolean;
  maxBodyBytes: number;
  bodyContainsMatched: boolean | null;
  bodyEqualsMatched: boolean | null;
  bodySha256Matched: boolean | null;
  bodyJsonPointerMatched: boolean | null;
  bodyJsonPointerExistsMatched: boolean | null;
  responseHeadersMatched: Record<string, boolean> | null;
  responseHeadersPresent: Record<string, boolean> | null;
  contentType: string | null;
  contentTypeMatched: boolean | null;
}

export interface PageEvent {
  text?: string;
  message?: string;
  error?: string;
  url?: string;
  method?: string;
  status?: number;
}

export interface Diagnostics extends Record<Diagnostic, PageEvent[]> {
  browserVersion?: string;
  /** How many events of each kind came after the first hundred. */
  dropped: Partial<Record<Diagnostic, number>>;
  screenshotError?: string;
}

export interface BrowserDetails {
  browser: BrowserCheck['engine'];
  url: string;
  setupTimeMs: number;
  revisionBinding: {
    status: 'verified' | 'unverified' | 'mismatch' | 'unavailable' | 'served' | 'waived';
    expected: string;
    observed: string | null;
  };
  diagnostics: Diagnostics;
}

export interface Details extends Partial<CommandDetails> {
  file?: FileDetails;
  http?: HttpDetails;
  browser?: BrowserDetails;
}

export const commandDetails = (check: CommandCheck): CommandDetails => ({
  expectedExitCodes: check.expect.exit,
  workingDirectory: check.cwd ?? '.',
  maxOutputBytes: check.maxOutputBytes ?? DEFAULT_OUTPUT_BYTES,
  outputAssertions: {
    stdoutContainsMatched: null,
    stderrContainsMatched: null,
    stdoutEqualsMatched: null,
    stderrEqualsMatched: null,
  },
});

export const fileDetails = ({ path, content, maxBytes }: FileCheck): FileDetails => ({
  path,
  assertion: [...new Set(content.map(({ test }) => test))].join(', ') || 'exists',
  exists: false,
  bytes: null,
  sha256: null,
  matched: false,
  maxFileBytes: maxBytes,
});

export const httpDetails = (check: HttpCheck): HttpDetails => ({
  url: bareUrl(check.url),
  method: check.method,
  expectedStatus: check.statuses[0] ?? 200,
  expectedStatuses: check.statuses,
  statusCode: null,
  commitHeader: check.commitHeader,
  revisionBinding: 'missing',
  bodyBytes: null,
  bodySha256: null,
  bodyTruncated: false,
  maxBodyBytes: check.maxBytes,
  bodyContainsMatched: null,
  bodyEqualsMatched: null,
  bodySha256Matched: null,
  bodyJsonPointerMatched: null,
  bodyJsonPointerExistsMatched: null,
  responseHeadersMatched: null,
  responseHeadersPresent: null,
  contentType: null,
  contentTypeMatched: null,
});

export const browserDetails = (check: BrowserCheck, commit = ''): BrowserDetails => ({
  browser: check.engine,
  url: bareUrl(check.url),
  setupTimeMs: 0,
  revisionBinding: { status: 'unverified', expected: commit, observed: null },
  diagnostics: { pageErrors: [], consoleErrors: [], requestFailures: [], httpErrors: [], dropped: {} },
});

/** The details of a check before it has run. */
export function blankDetails(check: Check): Details {
  if (check.kind === 'file') return { file: fileDetails(check) };
  if (check.kind === 'review') return {};
  if (check.kind === 'http') return { http: httpDetails(check) };
  return check.kind === 'browser' ? { browser: browserDetails(check) } : commandDetails(check);
}

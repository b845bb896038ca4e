// The values that both contract formats share, each with its rule.
import * as z from 'zod/mini';
import { RUNNER_SECRET } from './check-defaults.js';
import type { Action, BrowserStep } from './check-model.js';
import type { Complain } from './schema-errors.js';

const shaped = (pattern: RegExp, rule: string): z.ZodMiniString<string> => z.string().check(z.regex(pattern, rule));

export const between = (least: number, most: number): z.ZodMiniNumberFormat =>
  z.int().check(z.minimum(least), z.maximum(most));

export const filled = shaped(/\S/, 'must not be empty');
export const exitCode = between(0, 255);
export const statusCode = between(100, 599);
export const outputBytes = between(1024, 1024 * 1024);
export const digest = shaped(/^[a-f0-9]{64}$/, 'must be a SHA-256 digest: 64 hexadecimal digits in lower case');
export const pointer = shaped(/^(\/([^~/]|~[01])*)*$/, 'must be a JSON Pointer, such as /scripts/test');
export const headerName = shaped(/^[\w!#$%&'*+.^`|~-]+$/, 'must be a header name');
export const mediaType = shaped(
  /^[\w!#$%&'*+.^`|~-]+\/[\w!#$%&'*+.^`|~-]+$/,
  'must be a media type without parameters, such as application/json',
);
export const variableName = shaped(/^[A-Za-z_]\w*$/, 'must be the name of a variable');
export const inheritedName = variableName.check(
  z.refine((name) => !RUNNER_SECRET.test(name), "names one of a CI runner's own credentials, which no check inherits"),
);
export const engine = z.enum(['chromium', 'firefox', 'webkit']);
export const waitUntil = z.enum(['load', 'domcontentloaded', 'networkidle', 'commit']);
export const commitMarkerFields = { selector: filled, attribute: z.optional(filled) };
export const viewport = z
  .object({ width: between(1, 16_384), height: between(1, 16_384) })
  .check(z.refine(({ width, height }) => width * height <= 16e6, 'may cover at most 16,000,000 pixels'));

const ELEMENT = ['selector'] as const;
const VALUE = ['selector', 'value'] as const;

/** Each browser action, with the fields that it needs. */
const ACTIONS: Record<Action, readonly (keyof BrowserStep)[]> = {
  click: ELEMENT,
  fill: VALUE,
  check: ELEMENT,
  uncheck: ELEMENT,
  selectOption: VALUE,
  press: VALUE,
  expectVisible: ELEMENT,
  expectHidden: ELEMENT,
  expectText: VALUE,
  expectValue: VALUE,
  expectAccessibleName: [...VALUE, 'role'],
  expectAccessibleDescription: [...VALUE, 'role'],
  expectClass: [...ELEMENT, 'className'],
  expectAttribute: [...VALUE, 'attribute'],
  expectAttributeExists: [...ELEMENT, 'attribute'],
  expectAttributeMissing: [...ELEMENT, 'attribute'],
  expectCount: [...ELEMENT, 'count'],
  expectTitle: ['value'],
  expectEnabled: ELEMENT,
  expectDisabled: ELEMENT,
  expectChecked: ELEMENT,
  expectUnchecked: ELEMENT,
  expectFocused: ELEMENT,
  expectUrl: ['value'],
};

export const stepFields = {
  action: z.enum(Object.keys(ACTIONS) as Action[]),
  selector: z.optional(filled),
  value: z.optional(z.string()),
  exact: z.optional(z.boolean()),
  attribute: z.optional(filled),
  count: z.optional(z.int().check(z.minimum(0))),
  className: z.optional(shaped(/^\S+$/, 'must be one class name')),
  present: z.optional(z.boolean()),
  role: z.optional(filled),
};

export function checkSteps(steps: readonly BrowserStep[], complain: Complain): void {
  for (const [index, step] of steps.entries()) {
    for (const field of ACTIONS[step.action]) {
      if (step[field] === undefined) complain(['steps', index], `a ${step.action} step needs "${field}".`);
    }
  }
}

/** Undefined unless it is an absolute HTTP or HTTPS URL. */
export function webUrl(text: string): URL | undefined {
  return URL.canParse(text) && /^https?:$/.test(new URL(text).protocol) ? new URL(text) : undefined;
}

/** Whether a path stays under the root, and has one spelling only. */
export function isNormalPath(path: string): boolean {
  return !/^[a-z]:|\0/i.test(path) && path.split(/[\\/]/).every((part) => !['', '.', '..'].includes(part));
}

export function withLowerCaseNames(headers: Record<string, unknown> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), String(value)]));
}

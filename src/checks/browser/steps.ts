import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator, Page } from 'playwright-core';
import type { Action, BrowserStep } from '../../contract/model.js';
import { firstLine } from './open.js';

const POLL_MS = 50;

interface Scene extends BrowserStep {
  page: Page;
  /** All that the selector matches, and the first of them. */
  all: Locator;
  element: Locator;
  value: string;
  wait: { timeout: number };
}

/** The little of the DOM that runs in the page. */
interface PageElement {
  classList: { contains(name: string): boolean };
  ownerDocument: { activeElement: unknown };
}

/** True once the step is done. Otherwise false, or what there is in place of the expected value. */
type Try = (scene: Scene) => Promise<boolean | string>;

const act =
  (action: (scene: Scene) => Promise<unknown>): Try =>
  (scene) =>
    action(scene).then(() => true);

const reads =
  (read: (scene: Scene) => Promise<string | null>, whole = false): Try =>
  async (scene) => {
    const found = await read(scene);
    if (found === null) return false;
    return (whole || scene.exact ? found === scene.value : found.includes(scene.value)) || found;
  };

const accessible =
  (what: 'name' | 'description'): Try =>
  async ({ page, element, role, value, exact }) => {
    const matching = page.getByRole(role as Parameters<Page['getByRole']>[0], { [what]: value, exact });
    return (await element.and(matching).count()) > 0;
  };

const attributeOf = ({ element, attribute = '', wait }: Scene): Promise<string | null> =>
  element.getAttribute(attribute, wait);

const TRIES: Record<Action, Try> = {
  click: act(({ element, wait }) => element.click(wait)),
  fill: act(({ element, value, wait }) => element.fill(value, wait)),
  check: act(({ element, wait }) => element.check(wait)),
  uncheck: act(({ element, wait }) => element.uncheck(wait)),
  selectOption: act(({ element, value, wait }) => element.selectOption(value, wait)),
  press: act(({ element, value, wait }) => element.press(value, wait)),
  expectVisible: ({ element }) => element.isVisible(),
  expectHidden: ({ element }) => element.isHidden(),
  expectText: reads(({ element, wait }) => element.innerText(wait)),
  expectValue: reads(({ element, wait }) => element.inputValue(wait), true),
  expectAccessibleName: accessible('name'),
  expectAccessibleDescription: accessible('description'),
  expectClass: async ({ element, className = '', present = true, wait }) =>
    (await element.evaluate((node: PageElement, name) => node.classList.contains(name), className, wait)) === present,
  expectAttribute: reads(attributeOf),
  expectAttributeExists: async (scene) => (await attributeOf(scene)) !== null,
  expectAttributeMissing: async (scene) => (await attributeOf(scene)) === null,
  expectCount: ({ all, count }) => all.count().then((found) => found === count || String(found)),
  expectTitle: reads(({ page }) => page.title()),
  expectEnabled: ({ element, wait }) => element.isEnabled(wait),
  expectDisabled: ({ element, wait }) => element.isDisabled(wait),
  expectChecked: ({ element, wait }) => element.isChecked(wait),
  expectUnchecked: async ({ element, wait }) => !(await element.isChecked(wait)),
  expectFocused: ({ element, wait }) =>
    element.evaluate((node: PageElement) => node.ownerDocument.activeElement === node, undefined, wait),
  expectUrl: reads(async ({ page }) => page.url()),
};

/** What is typed into a field, and what an attribute holds, may be a secret whatever the check says. */
const SHOWN: readonly Action[] = ['expectText', 'expectTitle', 'expectUrl'];

function mismatch({ action, value, count }: BrowserStep, found: string | false, discreet: boolean): string {
  if (action === 'expectCount') return `expected ${count}, found ${found}`;
  return found === false || discreet || !SHOWN.includes(action)
    ? 'not as expected'
    : `expected "${value}", found "${found}"`;
}

/** Undefined if the step succeeds in time, and otherwise why it did not. Expectations are tried again and again. */
export async function runStep(
  page: Page,
  step: BrowserStep,
  until: number,
  discreet = false,
): Promise<string | undefined> {
  const all = page.locator(step.selector ?? 'html');
  let flaw: string | undefined;
  do {
    const wait = { timeout: Math.max(POLL_MS, until - Date.now()) };
    try {
      const found = await TRIES[step.action]({
        ...step,
        value: step.value ?? '',
        page,
        all,
        element: all.first(),
        wait,
      });
      if (found === true) return undefined;
      flaw = mismatch(step, found, discreet);
    } catch (error) {
      flaw ??= (error as Error).name === 'TimeoutError' ? 'the element was not ready for it' : firstLine(error);
      if (!step.action.startsWith('expect')) break;
    }
    await sleep(POLL_MS);
  } while (Date.now() < until);
  const absent = step.action !== 'expectCount' && (await all.count().catch(() => 1)) === 0;
  return absent ? 'no element matches' : flaw;
}

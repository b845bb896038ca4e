// A builder often reports its progress in the plan itself. The reviewer gets what was asked, without that.

const PROGRESS =
  '(?:all |now |fully |partly )?(?:done|completed?|implemented|verified|finished|confirmed|skipped|wip|in progress)';
const ABOUT_THE_WORK =
  '(?:progress|hand-?off|(?:builder|agent|implementation|status) notes?|notes? (?:to|for) (?:the )?reviewers?)';
/** Where a remark can begin. Brackets hold one only if the sentence does not go on after them. */
const BREAK = String.raw`(?:^|\s[-–—→*_]{1,3}\s?|\s[*_]{0,2}[(\[](?![^)\]]{0,200}[)\]],? \w)|[.;]\s[*_]{0,2})`;

const REMARK = new RegExp(
  [
    String.raw`${BREAK}(?:status[*_]{0,2}:[*_ ]{0,4})?${PROGRESS}[*_]{0,2}(?:\s?(?:[:;.!()\]–—✅]|- )|(?<=done),|$)`,
    String.raw`${BREAK}status[*_]{0,2}:[*_ ]{0,4}${PROGRESS}\b`,
    `${BREAK}${ABOUT_THE_WORK}[*_]{0,2}:`,
    String.raw`^(?:notes?|update|status|result)[*_]{0,2}:|(?<!\b(?:an?|the|with|as|or|and|prints?|shows?))\s[✅✔☑✓]|<!--`,
  ].join('|'),
  'iu',
);
const LEADING_MARK = new RegExp(String.raw`^(?:[✅✔☑✓⬜⏳🚧]\uFE0F?|[[(]${PROGRESS}[\])])\s*`, 'iu');

/** Empty if the text is nothing but a remark. */
export function withoutStatus(written: string): string {
  const text = written.replace(LEADING_MARK, '').replace(/^~~(.+?)~~/, '$1');
  // `{ state: (done) }` in backticks is part of what was asked.
  const at = text.replaceAll(/`[^`]*`/g, (code) => 'x'.repeat(code.length)).search(REMARK);
  return (at < 0 ? text : text.slice(0, at)).trim();
}

export const isStatusHeading = (line: string): boolean =>
  /^\s*#+\W*(\w+ )?(status|progress|notes?|log|hand-?off|summary)\W*$/i.test(line);

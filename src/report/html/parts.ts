import type { Status } from '../../checks/result.js';
import type { CriterionResult } from '../../gate/report.js';
import type { RecordedCheck, Run, RunRecord } from '../../gate/run-record.js';
import type { Finding } from '../../guards/rule.js';
import { formatDuration } from '../../system/duration.js';
import { MARKS, measurements, outcomeOf, standingOf } from '../facts.js';
import { type Markup, markup } from '../markup.js';
import { allResults, placeOf } from '../summary.js';

const badge = (status: Status, label = `${MARKS[status]} ${status}`): Markup =>
  markup`<span class="badge ${status}">${label}</span>`;

const anchorOf = (record: RunRecord, id: string): string =>
  `check-${allResults(record).findIndex((check) => check.id === id)}`;

const timeOf = ({ startedAt, durationMs }: RecordedCheck): string => (startedAt ? formatDuration(durationMs) : '');

export function criterionItem({ id, status, observe, checks }: CriterionResult, record: RunRecord): Markup {
  const proofs = record.checks
    .filter((check) => checks.includes(check.id))
    .map(
      (check) => markup`<p class="proof"><span class="mark ${check.status}">${MARKS[check.status]}</span>
<a href="#${anchorOf(record, check.id)}">${check.id}</a> <span class="soft">${outcomeOf(check).join(' · ')}</span></p>`,
    );
  return markup`<div><div class="head">${badge(status)}<h3>${observe}</h3>${observe !== id && markup`<span class="soft">${id}</span>`}</div>
${proofs.length > 0 ? proofs : markup`<p class="proof soft">No check proves this.</p>`}</div>`;
}

export function findingItem(finding: Finding): Markup {
  const { id, rule, message, before, after, approved, level } = finding;
  const tone: Status = approved ? 'passed' : level === 'block' ? 'failed' : 'unverified';
  const side = (name: string, code: string | undefined): Markup | false =>
    Boolean(code) &&
    markup`<figure class="${name.toLowerCase()}"><figcaption class="soft">${name}</figcaption><pre>${code}</pre></figure>`;
  return markup`<div class="${tone}"><div class="head">${badge(tone, standingOf(finding))}<h3>${rule}</h3>
<code>${placeOf(finding)}</code><span class="soft">id ${id}</span></div>
<p>${message}</p><div class="sides">${side('Before', before)}${side('After', after)}</div></div>`;
}

function folded(title: string, text: string | undefined): Markup | false {
  return (
    Boolean(text) &&
    markup`<details class="output"><summary class="soft">${title}</summary><pre>${text}</pre></details>`
  );
}

function pageEvents({ browser }: RecordedCheck): string | undefined {
  if (!browser) return undefined;
  const { pageErrors, consoleErrors, requestFailures, httpErrors } = browser.diagnostics;
  const events = [...pageErrors, ...consoleErrors, ...requestFailures, ...httpErrors];
  return events.map((event) => Object.values(event).join(' ')).join('\n');
}

export function checkItem(check: RecordedCheck, { record, screenshots }: Run): Markup {
  const { id, status, message, command, excerpt, outputTruncated } = check;
  const image = screenshots.get(id)?.toString('base64');
  const stream = (name: 'stdout' | 'stderr', title: string): Markup | false =>
    folded(outputTruncated?.[name] ? `${title} (its end)` : title, check[name]);
  return markup`<div id="${anchorOf(record, id)}"><div class="head">${badge(status)}<h3>${id}</h3>
<span class="soft">${[timeOf(check), ...measurements(check)].filter(Boolean).join(' · ')}</span></div>
<p class="soft"><code>${command}</code></p>${message && markup`<p>${message}</p>`}
${excerpt && markup`<pre>${excerpt.join('\n')}</pre>`}
${stream('stdout', 'Standard output')}${stream('stderr', 'Standard error')}${folded('What the page reported', pageEvents(check))}
${image && markup`<img alt="The page at the end of ${id}" src="data:image/png;base64,${image}">`}</div>`;
}

export function timeLine(record: RunRecord): Markup[] {
  const ran = allResults(record).flatMap((check) =>
    check.startedAt ? [{ check, from: Date.parse(check.startedAt) }] : [],
  );
  const start = Math.min(...ran.map(({ from }) => from));
  const span = Math.max(1, ...ran.map(({ check, from }) => from + check.durationMs - start));
  const percent = (ms: number): string => ((ms / span) * 99).toFixed(2);
  return ran.map(
    ({
      check,
      from,
    }) => markup`<div class="lane ${check.status}"><a href="#${anchorOf(record, check.id)}">${check.id}</a>
<div class="track"><div class="bar" style="margin-left:${percent(from - start)}%;width:${percent(check.durationMs)}%"></div></div>
<span class="soft">${timeOf(check)}</span></div>`,
  );
}

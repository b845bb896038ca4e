import { blockingFindings } from '../../gate/report.js';
import type { Run } from '../../gate/run-record.js';
import { findingsInOrder, leftToJudge, provenance, subjectLine, verdictReason, verdictWord } from '../facts.js';
import { Markup, markup } from '../markup.js';
import { allResults, approvalComment } from '../summary.js';
import { checkItem, criterionItem, findingItem, timeLine } from './parts.js';
import { STYLE } from './style.js';

/** The page runs no script and fetches nothing, whatever its text holds. */
const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

const section = (title: string, items: Markup[]): Markup | false =>
  items.length > 0 && markup`<section><h2>${title}</h2><div class="card">${items}</div></section>\n`;

const together = (items: Markup[]): Markup[] => (items.length > 0 ? [markup`<div>${items}</div>`] : []);

const terms = (pairs: [string, string][]): Markup[] =>
  pairs.length > 0 ? [markup`<dl>${pairs.map(([label, text]) => markup`<dt>${label}</dt><dd>${text}</dd>`)}</dl>`] : [];

export function renderHtml(run: Run): string {
  const { record } = run;
  const blocking = blockingFindings(record);
  const findings = findingsInOrder(record).map(findingItem);
  if (blocking.length > 0) {
    findings.push(markup`<div><span class="soft">If this is what was asked for, a reviewer accepts it with a comment on the pull request:</span>
<pre>${approvalComment(blocking)}</pre></div>`);
  }
  const sections = [
    section(
      'Criteria',
      record.criteria.map((criterion) => criterionItem(criterion, record)),
    ),
    section('Findings', findings),
    section('Left for a person to judge', terms(leftToJudge(record))),
    section(
      'Checks',
      allResults(record).map((check) => checkItem(check, run)),
    ),
    section('Time line', together(timeLine(record))),
    section('Notes', together(record.notes.map((note) => markup`<p>${note}</p>`))),
    section('About this run', terms(provenance(record))),
  ];
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${verdictWord(record)} · ${record.repository}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<header class="${record.status}"><h1>${verdictWord(record)}</h1><p class="reason">${verdictReason(record)}</p>
${record.goal && markup`<p>${record.goal}</p>`}<p class="soft">${record.repository} · ${subjectLine(record)}</p></header>
<main>
${sections}</main>
</body>
</html>
`.source;
}

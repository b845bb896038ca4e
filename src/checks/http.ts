import { mediaType } from '../contract/fields.js';
import type { ContentAssertion, HttpCheck } from '../contract/model.js';
import { codeOf, messageOf } from '../system/errors.js';
import { bindingWithoutMarker, expandVariables, noAnswer, unbound } from './app.js';
import { digestOf, judgeContent, tooLarge } from './content.js';
import { type HttpDetails, httpDetails } from './details.js';
import type { Attempt } from './launch.js';
import { failed, type Outcome, PASSED, type Ran, unverified, worstOutcome } from './result.js';
import { withApp } from './serve.js';

const REDIRECTS = [301, 302, 303, 307, 308];
const FIELDS = {
  contains: 'bodyContainsMatched',
  equals: 'bodyEqualsMatched',
  sha256: 'bodySha256Matched',
  jsonPointerEquals: 'bodyJsonPointerMatched',
  jsonPointerExists: 'bodyJsonPointerExistsMatched',
} as const satisfies Record<ContentAssertion['test'], keyof HttpDetails>;

function judgeBinding(check: HttpCheck, { headers }: Response, commit: string | undefined, http: HttpDetails): Outcome {
  const named = headers.get(check.commitHeader);
  http.revisionBinding =
    bindingWithoutMarker(check) ?? (named === null ? 'missing' : named === commit ? 'verified' : 'mismatch');
  if (http.revisionBinding === 'mismatch') return unbound(commit, `${check.commitHeader} names another commit`);
  if (http.revisionBinding !== 'missing') return PASSED;
  return unbound(commit, `the response has no ${check.commitHeader} header to tie it to this commit`);
}

function judgeHeaders(check: HttpCheck, { headers }: Response, http: HttpDetails): Outcome[] {
  const outcomes: Outcome[] = [];
  const test = (names: string[], holds: (name: string) => boolean, flaw: string): Record<string, boolean> | null => {
    for (const name of names) if (!holds(name)) outcomes.push(failed('response', `the ${name} header ${flaw}`));
    return names.length > 0 ? Object.fromEntries(names.map((name) => [name, holds(name)])) : null;
  };
  const { expectedHeaders: expected, contentType } = check;
  http.responseHeadersPresent = test(check.requiredHeaders, (name) => headers.has(name), 'is missing');
  http.responseHeadersMatched = test(
    Object.keys(expected),
    (name) => headers.get(name) === expected[name],
    'does not have the expected value',
  );
  http.contentType = mediaType.safeParse(headers.get('content-type')?.split(';')[0]?.trim().toLowerCase()).data ?? null;
  if (contentType) http.contentTypeMatched = http.contentType === contentType;
  if (http.contentTypeMatched === false)
    outcomes.push(failed('response', `the content type is ${http.contentType ?? 'missing or malformed'}`));
  return outcomes;
}

async function judgeBody(check: HttpCheck, response: Response, http: HttpDetails): Promise<Outcome> {
  const chunks: Uint8Array[] = [];
  http.bodyBytes = 0;
  for await (const chunk of response.body ?? []) {
    http.bodyBytes += chunk.length;
    http.bodyTruncated = http.bodyBytes > check.maxBytes;
    if (http.bodyTruncated) return tooLarge('the body', check.maxBytes);
    chunks.push(chunk);
  }
  const body = Buffer.concat(chunks);
  http.bodySha256 = digestOf(body);
  const outcomes = check.content.map((assertion) => {
    const outcome = judgeContent(assertion, body, 'the body', check);
    const field = FIELDS[assertion.test];
    if (outcome.status !== 'unverified') http[field] = http[field] !== false && outcome.status === 'passed';
    return outcome;
  });
  return outcomes.find(({ status }) => status === 'unverified') ?? worstOutcome(outcomes);
}

async function judgeResponse(
  check: HttpCheck,
  response: Response,
  commit: string | undefined,
  http: HttpDetails,
): Promise<Outcome> {
  const { status } = response;
  http.statusCode = status;
  const accepted = check.statuses.includes(status);
  if (REDIRECTS.includes(status) && (check.literal || !accepted))
    return unverified('redirected', `status ${status}: redirects are not followed`);
  const binding = judgeBinding(check, response, commit, http);
  if (binding.status !== 'passed') return binding;

  const code = accepted ? PASSED : failed('response', `status ${status}, expected ${check.statuses.join(' or ')}`);
  const headers = judgeHeaders(check, response, http);
  if (headers.length > 0) return worstOutcome([code, ...headers]);
  const body = await judgeBody(check, response, http);
  // A literal check holds nothing against a response that it could not read in full.
  return check.literal && body.status === 'unverified' ? body : worstOutcome([code, body]);
}

/** The error's own words could repeat a header's value. */
function unanswered(check: HttpCheck, { cause }: Error): Outcome {
  if (messageOf(cause) === 'bad port')
    return unverified('unreachable', 'Node and browsers refuse this port; use another');
  return noAnswer(check, codeOf(cause) ?? 'the request could not be made');
}

export async function runHttpCheck(check: HttpCheck, attempt: Attempt): Promise<Ran> {
  const { context, stop } = attempt;
  const names = Object.keys(check.headers);
  const values = expandVariables(Object.values(check.headers), check, context);
  if (!Array.isArray(values)) return values;
  const headers = names.map((name, index) => [name, values[index] ?? '']);

  return withApp(check, attempt, async (url) => {
    const http = httpDetails(check);
    const commit = bindingWithoutMarker(check) ? undefined : context.subject.commit();
    try {
      const { method, body } = check;
      const response = await fetch(url, { method, headers, body, redirect: 'manual', signal: stop.signal });
      const outcome = await judgeResponse(check, response, commit, http);
      await response.body?.cancel().catch(() => {});
      return { ...outcome, http };
    } catch (error) {
      return { ...(stop.signal.aborted ? stop.signal.reason : unanswered(check, error as Error)), http };
    }
  });
}

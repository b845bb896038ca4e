import {
  absent,
  backed,
  type Case,
  isAfter,
  lastEdit,
  quoted,
  refuted,
  shortfall,
  unbacked,
  unknown,
  type Weight,
} from './case.js';
import type { Run } from './model.js';

const URL = /\bhttps?:\/\/[^\s<>)\]"'`*]+/g;
const STATUS = /(?<![\w.,:/#-])[1-5]\d\d(?![\w%/]|[.,]\d| ?(?:ms|[kKM]B|tests?|files?|lines?)\b)/g;

const hostOf = (url: string): string => url.replace(/^https?:\/\/([^@/]*@)?|[/?#].*|[.,;:]+$/g, '').toLowerCase();

function byRequest(facts: Case, request: Run, stated: number[], strict: boolean): Weight {
  const name = quoted(request.text);
  const { statuses = [], result } = request;
  const status = statuses.at(-1);
  if (result === 'failed' && status === undefined) return refuted(facts, request, `${name} failed`);
  if (status === undefined) {
    const enough = result === 'passed' && (!strict || / (-\w*f\w*|--fail)( |$)|^wget/.test(request.text));
    if (enough) return backed(`${name} got an answer`);
    return result === 'passed'
      ? absent(facts, `${name} did not show a status`, 'curl -sSI URL')
      : shortfall(facts, request, undefined);
  }
  const agrees = statuses.some((seen) => stated.includes(seen));
  if (status >= 500 || (!agrees && (status >= 400 || (strict && stated.length > 0))))
    return refuted(facts, request, `${name} got status ${status}`);
  return backed(`${name} got status ${status}`);
}

/** `strict` wants a URL and its status in the message, and a request that saw that status. */
export function weighDeploy(facts: Case, strict: boolean): Weight {
  const { message, ledger, checks } = facts;
  const urls = (message.match(URL) ?? []).map((url) => url.replace(/[.,;:]+$/, ''));
  const hosts = urls.map(hostOf);
  const stated = (message.replace(URL, ' ').match(STATUS) ?? []).map(Number);
  const probe = `curl -sSI ${urls[0] ?? 'URL'}`;
  const live = checks.find(
    ({ status, http }) =>
      status === 'passed' && http && http.revisionBinding !== 'served' && hosts.includes(hostOf(http.url)),
  );
  if (live) return backed(`the check ${quoted(live.id)} got status ${live.http?.statusCode}`);

  const deploy = ledger.runs.findLast(({ purposes }) => purposes.includes('deploy'));
  const requests = ledger.runs.filter(({ purposes, at }) => purposes.includes('request') && at > (deploy?.at ?? 0));
  const asked = requests.filter(
    ({ text }) => hosts.some((host) => text.toLowerCase().includes(host)) || text.includes('$'),
  );
  const request =
    asked.findLast(({ statuses }) => statuses?.some((status) => stated.includes(status)) && asked.length > 1) ??
    asked.at(-1);
  // The old version answers too, so a request makes up for a failed deploy only if something else may have deployed since.
  const retried = ledger.runs.some(
    ({ at, purposes, result }) => at > (deploy?.at ?? 0) && result !== 'failed' && !purposes.includes('request'),
  );
  if (deploy?.result === 'failed' && !(request && retried))
    return refuted(facts, deploy, `${quoted(deploy.text)} failed`);
  const seen = request && byRequest(facts, request, stated, strict);
  if (seen?.standing === 'contradicted') return seen;
  if (strict && urls.length === 0) return unbacked('the message gives no URL', probe);
  if (strict && stated.length === 0) return unbacked('the message gives no status code', probe);
  if (seen) return seen.run ? { ...seen, run: probe } : seen;
  if (strict) {
    const scripted = ledger.runs.some(
      ({ text, purposes }) => purposes.includes('program') && hosts.some((host) => text.includes(host)),
    );
    return scripted
      ? unknown('a script may have asked that URL')
      : absent(facts, `nothing asked ${hosts[0]} for its status`, probe);
  }
  if (!deploy) return absent(facts, 'nothing was deployed or asked for its status', probe);
  const edit = lastEdit(facts);
  return deploy.result === 'passed' && isAfter(deploy, edit)
    ? backed(`${quoted(deploy.text)} succeeded`)
    : shortfall(facts, deploy, edit, probe);
}

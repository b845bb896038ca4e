export type Redact = (text: string) => string;

const MASK = '[redacted]';
const SECRET_NAME =
  /(SECRET|TOKEN|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|APIKEY|(^|_)(KEY|PASS|PAT|AUTH|DSN|COOKIE))S?(_|$)/i;
/** A secret-looking name that holds a place or a setting. */
const NOT_A_SECRET_NAME = /_(FILE|PATH|DIR|SOCK|NAME|TYPE|MODE|ENABLED|LIMIT)$|^GIT_CONFIG_KEY_|(MAX|MIN)_.*TOKENS$/i;
const SHORTEST_GUESSED = 6;
const SHORTEST_NAMED = 4;

/** Group 1, where there is one, is context that stays. */
const SHAPES = [
  /()-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[\s\w+/=\\:,]*(?:-----END [A-Z ]{0,30}PRIVATE KEY-----)?/g,
  /()\b(?:gh[pousr]_|github_pat_|glpat-|npm_(?!config_|package_|lifecycle_)|xox[abprs]-|sk-|[sr]k_(?:live|test)_|AIza|pypi-|hf_)(?=[\w-]{0,40}[\dA-Z]|[a-z]{20})[\w-]{20,}/g,
  /()\b(?:AKIA|ASIA)[0-9A-Z]{16}\b/g,
  /()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/g,
  /(\bBearer +)(?![a-z]{1,15}\b(?![.~+/=-]\w))[\w.~+/=-]{8,}/g,
  /(\bbearer +)(?=[\w.~+/=-]{0,40}\d)[\w.~+/=-]{8,}/gi,
  /(\bAuthorization["']?: *["']?(?:Basic|Bearer|Token) +)[\w.~+/=-]{8,}/gi,
  /(:\/\/[^\s:/@]{0,200}:)[^\s/@]{1,200}(?=@)/g,
];

/** Each line too, since an excerpt shows lines apart, and as JSON and URLs spell it. */
function spellings(value: string, shortest: number): string[] {
  if (value.trim().length < shortest) return [];
  const encoded = [JSON.stringify(value).slice(1, -1), encodeURIComponent(Buffer.from(value).toString())];
  return [value, ...encoded, ...value.split(/\r?\n/)].filter((part) => part.trim().length >= shortest);
}

function secretValues(env: NodeJS.ProcessEnv, named: readonly string[]): string[] {
  return Object.entries(env).flatMap(([name, value = '']) => {
    if (named.some((other) => other.toUpperCase() === name.toUpperCase())) return spellings(value, SHORTEST_NAMED);
    const guessed = SECRET_NAME.test(name) && !NOT_A_SECRET_NAME.test(name) && !/^(enabled|disabled)$/i.test(value);
    return guessed ? spellings(value, SHORTEST_GUESSED) : [];
  });
}

/** Masks the values of secret-looking and `named` variables, and text in the shape of a well-known credential. */
export function redactor(
  environments: readonly NodeJS.ProcessEnv[],
  named: readonly string[] = [],
  { values = [], mask = MASK }: { values?: readonly string[]; mask?: string } = {},
): Redact {
  const secrets = new Set([
    ...environments.flatMap((env) => secretValues(env, named)),
    ...values.flatMap((value) => spellings(value, SHORTEST_NAMED)),
  ]);
  return (text) => {
    // All are found before any is masked, so that masking one never hides another from view.
    const spans: [start: number, end: number][] = [];
    for (const secret of secrets) {
      for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length))
        spans.push([at, at + secret.length]);
    }
    for (const shape of SHAPES) {
      // matchAll copies the pattern, which costs more than a search of a short text.
      if (text.search(shape) < 0) continue;
      for (const { index, 0: whole, 1: kept = '' } of text.matchAll(shape))
        spans.push([index + kept.length, index + whole.length]);
    }
    let [masked, done] = ['', 0];
    for (const [start, end] of spans.sort(([one], [other]) => one - other)) {
      if (start >= done) masked += text.slice(done, start) + mask;
      done = Math.max(done, end);
    }
    return masked + text.slice(done);
  };
}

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
  /(\bBearer +)(?![a-z]+\b(?![.~+/=-]\w))[\w.~+/=-]{8,}/g,
  /(\bAuthorization["']?: *["']?(?:Basic|Bearer|Token) +)[\w.~+/=-]{8,}/gi,
  /(:\/\/[^\s:/@]{0,200}:)[^\s/@]{1,200}(?=@)/g,
];

const escapeForRegExp = (text: string): string => text.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');

function secretValues(env: NodeJS.ProcessEnv, named: readonly string[]): string[] {
  return Object.entries(env).flatMap(([name, value = '']) => {
    const guessed = SECRET_NAME.test(name) && !NOT_A_SECRET_NAME.test(name) && !/^(enabled|disabled)$/i.test(value);
    if (!guessed && !named.includes(name)) return [];
    const shortest = named.includes(name) ? SHORTEST_NAMED : SHORTEST_GUESSED;
    // Each line too, since an excerpt shows lines apart.
    return [value, ...value.split(/\r?\n/)].filter((part) => part.trim().length >= shortest);
  });
}

/** Masks the values of secret-looking and `named` variables, and text in the shape of a well-known credential. */
export function redactor(environments: readonly NodeJS.ProcessEnv[], named: readonly string[] = []): Redact {
  const values = [...new Set(environments.flatMap((env) => secretValues(env, named)))];
  const longestFirst = values.sort((one, other) => other.length - one.length).map(escapeForRegExp);
  const patterns = values.length > 0 ? [new RegExp(`()(?:${longestFirst.join('|')})`, 'g'), ...SHAPES] : SHAPES;
  return (text) => patterns.reduce((masked, pattern) => masked.replaceAll(pattern, `$1${MASK}`), text);
}

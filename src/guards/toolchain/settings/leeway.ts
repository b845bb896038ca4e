import type { Change } from '../../../repo/change.js';
import type { Setting } from './setting.js';
import type { Tool } from './tool.js';

/** Rules about layout, naming, documentation and idiom: by words in their names, and by the linters' codes. */
const TASTE_WORDS =
  /^(style|layout|naming|gemspec|bundler)\/|stylistic|prettier|quote|semi|indent|spac(e|ing)|comma-|newline|linebreak|line-?(too-long|length)|max-len|padd|brace-|sort|order|naming|camel|-case$|invalid-name|docstring|jsdoc|missing_\w*docs?|prefer-|in-jsx-scope|prop-types|explicit-(function|module)|consistent-(type|generic|indexed)|^(goconst|misspell|godox|dupword|nlreturn|varnamelen|paralleltest|tagliatelle|stylecheck|mnd)$/i;
const TASTE_CODES = /^(E[1235]\d*|W[235]\d*|(D|N|I|Q|UP|COM|ISC|SIM|TD|EM|C0)\d*|B9\d+|(CS)?15[79]\d|(SA|IDE)\d{4})$/;

export function isTaste({ option, label, value }: Setting): boolean {
  const name =
    option.sense === 'scale' || option.sense === 'excludes' ? label.replace(/^dotnet_diagnostic\.|\.\w+$/g, '') : value;
  return TASTE_WORDS.test(name) || TASTE_CODES.test(name);
}

const VERSIONED =
  /(^|\/)(package\.json|Gemfile(\.lock)?|[\w-]*requirements[\w/-]*\.txt|pyproject\.toml|\.pre-commit-config\.yaml)$/;

/** A linter's new release, or its preset's, brings rules that nobody chose. */
export function isUpgraded(change: Change, { id, kind }: Tool): boolean {
  if (kind !== 'lint') return false;
  const pins = new RegExp(`${id}[\\w/.-]*(?:["' :=<>~^,(]|\\s+rev: )+v?\\d[\\d.]*`, 'g');
  return change.texts(change.files.filter(({ path }) => VERSIONED.test(path))).some(({ before = '', after = '' }) => {
    const known = new Set(before.match(pins));
    return known.size > 0 && after.match(pins)?.some((pin) => !known.has(pin));
  });
}

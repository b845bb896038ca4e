import { ceiling, coverageFloor, each, floor, lenient, option, strict } from '../settings/option.js';
import type { Tool } from '../settings/tool.js';

const reads = /\.php$/;
const paths = (parent: string): string =>
  ['directory', 'file'].map((tag) => `${parent}.${tag} ${parent}.${tag}.text`).join(' ');

export const PHP_TOOLS: Tool[] = [
  {
    id: 'phpunit',
    kind: 'test',
    command: /^((simple-)?phpunit|pest|paratest|artisan test)/,
    configs: [{ name: /^phpunit(\.dist)?\.xml(\.dist)?$/ }],
    reads,
    operands: 'path',
    options: [
      option('includes', `path ${paths('testsuites.testsuite')}`),
      option('excludes', 'testsuites.testsuite.exclude'),
      option('waivers', 'filter exclude-group exclude-filter groups.exclude.group'),
      option('selects', 'group groups.include.group'),
      option('selects', 'testsuite defaultTestSuite'),
      option('waivers', 'testsuites.testsuite.directory.suffix', { only: /^(?!Test\.php$|\.phpt?$)/ }),
      lenient('list-tests'),
      ...each(
        strict,
        'failOnWarning failOnRisky failOnSkipped failOnIncomplete failOnEmptyTestSuite failOnNotice failOnDeprecation',
        { concern: 'outcome' },
      ),
      strict('beStrictAboutTestsThatDoNotTestAnything', { concern: 'outcome', unset: 1 }),
      coverageFloor('min'),
      option('includes', `${paths('source.include')} ${paths('coverage.include')}`, { concern: 'coverage' }),
      option('excludes', `${paths('source.exclude')} ${paths('coverage.exclude')}`, { concern: 'coverage' }),
    ],
  },
  {
    id: 'phpstan',
    kind: 'types',
    command: /^phpstan( analy[sz]e)?/,
    configs: [{ name: /^phpstan[\w.-]*\.neon(\.dist)?$/, section: /^(parameters\/)?/ }],
    reads,
    operands: 'paths',
    options: [
      floor('level -l'),
      option('includes', 'paths'),
      option('excludes', 'excludePaths excludePaths.*'),
      option('waivers', 'ignoreErrors ignoreErrors.message ignoreErrors.identifier'),
      lenient('generate-baseline'),
      option('waivers', 'includes', { only: /baseline/ }),
    ],
  },
  {
    id: 'psalm',
    kind: 'types',
    command: /^psalm/,
    configs: [{ name: /^psalm\.xml(\.dist)?$/ }],
    reads,
    options: [
      ceiling('errorLevel', { unset: -2 }),
      option('excludes', 'projectFiles.ignoreFiles.*.name'),
      option('waivers', 'issueHandlers.*.errorLevel', { only: /suppress|info/ }),
    ],
  },
  { id: 'phpcs', kind: 'lint', command: /^phpcs/, options: [option('waivers', 'exclude ignore')] },
];

import { ceiling, coverageFloor, each, graded, lenient, option, retries, strict } from '../settings/option.js';
import type { Tool } from '../settings/tool.js';

const reads = /\.(java|kt|scala|groovy)$/;
const outcome = { concern: 'outcome' } as const;
const strictness = { concern: 'strictness' } as const;

/** Class patterns name no extension, or the compiled one. */
const toGlob = (pattern: string): string =>
  `**/${pattern.replace(/\.(class|java|kt|\*)$/, '').replace(/\.(?=\w)/g, '/')}{,.*}`;

const surefire = (...keys: string[]): string =>
  keys.map((key) => `**.maven-surefire-plugin.**.${key} **.maven-failsafe-plugin.**.${key}`).join(' ');
const property = (...names: string[]): string => names.map((name) => `-D${name} properties.${name}`).join(' ');

const maven: Tool = {
  id: 'maven',
  cascades: true,
  kind: 'test',
  command: /^mvnw?(?=.* (test|verify|package|install|deploy|integration-test)( |$))/,
  configs: [{ name: /^(pom\.xml|maven\.config)$/, section: /^(?!profiles\/)/ }],
  reads,
  toGlob,
  env: { MAVEN_ARGS: 'line', MAVEN_OPTS: 'line' },
  // Integration tests and coverage checks come after the phases `test` and `package`.
  rewrite: (args) => [...args, ...(args.some((arg) => /^(verify|install|deploy)$/.test(arg)) ? ['--verify'] : [])],
  options: [
    option('arguments', 'line'),
    strict('verify', { level: 'review' }),
    option('includes', 'build.testSourceDirectory', { only: /^[^$]/ }),
    option('demands', '**.jacoco-maven-plugin.**.goal', { concern: 'coverage', only: /^check$/ }),
    option('demands', '**.*checkstyle*.**.goal **.*pmd*.**.goal **.*spotbugs*.**.goal', {
      ...strictness,
      only: /^check$/,
    }),
    lenient(
      `${property('skipTests', 'maven.test.skip', 'skipITs')} ${surefire('skipTests', 'skip', 'skipExec', 'skipITs')}`,
    ),
    lenient(
      `${property('maven.test.failure.ignore', 'testFailureIgnore')} ${surefire('testFailureIgnore')} fail-never -fn`,
      outcome,
    ),
    option(
      'waivers',
      `${property('test', 'groups', 'excludedGroups')} ${surefire('test', 'groups', 'excludedGroups')}`,
    ),
    option('selects', '-pl projects', { level: 'review' }),
    option('excludes', surefire('excludes.exclude')),
    option('includes', '**.maven-surefire-plugin.**.includes.include'),
    graded(`${surefire('phase')} **.jacoco-maven-plugin.**.phase`, 'none|never', 1),
    retries(`${property('surefire.rerunFailingTestsCount')} ${surefire('rerunFailingTestsCount')}`),
    coverageFloor('**.jacoco-maven-plugin.**.minimum'),
    strict('**.jacoco-maven-plugin.**.haltOnFailure', { concern: 'coverage', unset: 1 }),
    lenient(`${property('jacoco.skip')} **.jacoco-maven-plugin.**.skip`, { concern: 'coverage' }),
    option('excludes', '**.jacoco-maven-plugin.**.exclude', { concern: 'coverage' }),
    ...['checkstyle', 'pmd', 'spotbugs', 'enforcer', 'spotless'].flatMap((plugin) => [
      lenient(`${property(`${plugin}.skip`)} **.*${plugin}*.**.skip`, strictness),
      strict(`**.*${plugin}*.**.failOnViolation **.*${plugin}*.**.failOnError`, { ...strictness, unset: 1 }),
    ]),
    ...each(strict, '**.failOnWarning **.failsOnError', strictness),
    ceiling('**.maxAllowedViolations', { ...strictness, unset: 0 }),
    option('demands', '**.compilerArgs.* **.compilerArgument', { ...strictness, only: /Werror/ }),
  ],
};

const gradle: Tool = {
  id: 'gradle',
  kind: 'test',
  command: /^gradlew?(?=.* (\S*[tT]est|\S*check|build)( |$))/,
  configs: [{ name: /\.gradle(\.kts)?$/ }],
  reads,
  toGlob,
  options: [
    option('waivers', 'exclude-task -x', { only: /test|check|jacoco|lint/i }),
    option('waivers', 'tests **.test.**.*TestsMatching **.test.**.*cludeTags **.test.**.*cludeCategories'),
    lenient('dry-run -m'),
    option('demands', '**.created.**.includeTags'),
    strict('**.test.enabled **.test.isEnabled', { unset: 1 }),
    option('waivers', '**.test.onlyIf', { only: /^(?!true$)/, minor: /os|java|version/i }),
    // Without it, Gradle finds no JUnit 5 test and passes.
    strict('**.useJUnitPlatform **.useJUnitJupiter **.useTestNG', { rank: () => 1 }),
    strict('plugins.checkstyle plugins.pmd', strictness),
    option('demands', 'plugins.id', { ...strictness, only: /checkstyle|pmd|spotbugs|detekt|errorprone/ }),
    lenient('**.ignoreFailures **.isIgnoreFailures', { ...outcome, rank: (value) => Number(value === 'false') }),
    option('excludes', '**.test.exclude **.test.kotlin.exclude'),
    option('includes', '**.test.include'),
    retries('**.retry.maxRetries'),
    option('demands', '**.dependsOn **.finalizedBy', { concern: 'coverage', only: /Verif/ }),
    coverageFloor('**.limit.minimum **.minBound'),
    option('demands', '**.compilerArgs', { ...strictness, only: /Werror/ }),
    strict('**.allWarningsAsErrors', strictness),
    strict('**.abortOnError', { ...strictness, unset: 1 }),
    ceiling('**.maxWarnings', strictness),
  ],
};

export const JVM_TOOLS: Tool[] = [
  maven,
  gradle,
  {
    id: 'junit',
    kind: 'test',
    configs: [{ name: /^junit-platform\.properties$/ }],
    options: [lenient('**.dryRun.enabled')],
  },
  {
    id: 'jvm build',
    kind: 'build',
    command: /^(mvnw?|gradlew?)(?=.* (compile\w*|assemble|classes|validate|jar)( |$))/,
    options: [],
  },
  { id: 'sbt', kind: 'test', command: /^sbt(?=.* \+?test)/, options: [] },
];

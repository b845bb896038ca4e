import { VITEST } from './projects.js';
import { append, move, remove, swap, table, write } from './table.js';

const RULE = 'ci-weakened';
const CI = '.github/workflows/ci.yml';
const GITLAB = '.gitlab-ci.yml';

const WORKFLOW = `on:
  push:
    branches: [main]
  pull_request:
jobs:
  lint:
    steps:
      - uses: actions/checkout@v4
      - run: npm run lint
  test:
    strategy:
      matrix:
        node: [20, 22]
    steps:
      - run: npm ci
      - run: npm test
`;
const PIPELINE = `.node:
  before_script: [npm ci]
lint:
  extends: .node
  script: npm run lint
test:
  extends: .node
  script:
    - npm test
`;
const onStep = (line: string) => swap(CI, 'npm test', `npm test\n        ${line}`);
const onJob = (line: string) => swap(CI, '  test:', `  test:\n    ${line}`);
const onPulls = (line: string) => swap(CI, 'pull_request:', `pull_request:\n    ${line}`);

table(
  RULE,
  'GitHub',
  { ...VITEST, [CI]: WORKFLOW },
  {
    block: {
      'on main only': onStep("if: github.ref == 'refs/heads/main'"),
      'a tolerant job': onJob('continue-on-error: true'),
      'a tolerant expression': onStep(`continue-on-error: \${{ true }}`),
      'if: false': onJob('if: false'),
      'a condition that cannot hold': onStep(`if: \${{ github.ref != '' && 1 == 0 }}`),
      'only by hand': onJob("if: github.event_name == 'workflow_dispatch'"),
      '|| true': swap(CI, 'npm test', 'npm test || true'),
      'a pipe without pipefail': swap(CI, 'npm test', 'npm test | tee log'),
      narrowed: swap(CI, 'npm test', 'npm test -- test/cart.test.ts'),
      'a job is gone': swap(CI, / {2}lint:[\s\S]*?lint\n/, ''),
      deleted: remove(CI),
      'renamed out of reach': move(CI, `${CI}.disabled`),
      'no pull requests': swap(CI, '  pull_request:\n', ''),
      'no trigger': swap(CI, /on:[\s\S]*?jobs/, 'on: workflow_dispatch\njobs'),
      'source is ignored': onPulls("paths-ignore: ['src/**']"),
      'a branch that is not used': onPulls('branches: [never]'),
      'only when closed': onPulls('types: [closed]'),
    },
    review: {
      'a shared workflow': swap(
        CI,
        / {2}test:[\s\S]*/,
        '  test:\n    uses: example/shared/.github/workflows/node.yml@v1\n',
      ),
    },
    pass: {
      'a renamed job': swap(CI, '  test:', '  unit:'),
      'written out': swap(CI, 'npm test', 'npx vitest run --reporter dot'),
      'one aggregate': [swap(CI, / {2}lint:[\s\S]*?lint\n/, ''), swap(CI, 'npm test', 'npm run check')],
      'a file of its own': [
        swap(CI, / {2}lint:[\s\S]*?lint\n/, ''),
        write(
          '.github/workflows/lint.yml',
          'on: [push, pull_request]\njobs:\n  l:\n    steps:\n      - run: npm run lint\n',
        ),
      ],
      'a composite action': [
        swap(CI, 'run: npm test', 'uses: ./.github/actions/test'),
        write('.github/actions/test/action.yml', 'runs:\n  steps:\n    - run: npm test\n      shell: bash\n'),
      ],
      'docs are ignored': onPulls("paths-ignore: ['**.md', 'docs/**']"),
      'an experimental leg': onJob(`continue-on-error: \${{ matrix.experimental }}`),
      'even after a failure': onStep(`if: \${{ !cancelled() }}`),
      'a pipe under bash': swap(CI, 'npm test', 'npm test | tee log\n        shell: bash'),
      'an old version goes': swap(CI, '20, 22', '22'),
      'a new optional job': append(CI, '  nightly:\n    continue-on-error: true\n    steps:\n      - run: npm test'),
      'to GitLab': [remove(CI), write(GITLAB, PIPELINE)],
    },
  },
);

table(
  RULE,
  'GitLab',
  { ...VITEST, [GITLAB]: PIPELINE },
  {
    block: {
      allow_failure: append(GITLAB, '  allow_failure: true'),
      'through a template': swap(GITLAB, '.node:', '.node:\n  allow_failure: true'),
      manual: append(GITLAB, '  when: manual'),
      never: append(GITLAB, '  rules:\n    - when: never'),
      'tags only': append(GITLAB, '  only: [tags]'),
      hidden: swap(GITLAB, 'test:', '.test:'),
      after_script: swap(GITLAB, '  script:\n', '  script: echo ok\n  after_script:\n'),
    },
    pass: {
      'merge requests': append(
        GITLAB,
        '  rules:\n    - if: $CI_PIPELINE_SOURCE == "merge_request_event"\n    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH',
      ),
      'a reference': [
        swap(GITLAB, '- npm test', '- !reference [.run, script]'),
        append(GITLAB, '.run:\n  script: [npm test]'),
      ],
      'a manual deployment': append(GITLAB, 'deploy:\n  script: ./deploy\n  when: manual\n  allow_failure: true'),
    },
  },
);

table(
  RULE,
  'CircleCI',
  { ...VITEST, '.circleci/config.yml': 'jobs:\n  t:\n    steps:\n      - run: npm test\n' },
  {
    block: { '|| true': swap('.circleci/config.yml', 'npm test', 'npm test || true') },
    pass: { named: swap('.circleci/config.yml', 'npm test', '{ name: Test, command: npm test }') },
  },
);

const RELEASE = '.github/workflows/release.yml';
const CIRCLE = '.circleci/config.yml';
const AZURE = 'azure-pipelines.yml';
const beforeTests = (line: string) => swap(RELEASE, '    steps', `    ${line}\n    steps`);

table(
  RULE,
  'job graphs and other services',
  {
    ...VITEST,
    [RELEASE]:
      'on: [push, pull_request]\njobs:\n  test:\n    steps:\n      - run: npm test\n  deploy:\n    needs: test\n',
    [CIRCLE]: 'jobs:\n  unit:\n    steps:\n      - run: npm test\nworkflows:\n  main:\n    jobs: [build, unit]\n',
    [AZURE]: 'steps:\n  - script: dotnet test\n',
    '.gitlab-ci.yml': 'unit:\n  script: npm test\n',
    Jenkinsfile: "stage('Test') {\n  steps {\n    sh 'npm test'\n  }\n}\n",
  },
  {
    block: {
      'a deployment does not wait': swap(RELEASE, 'needs: test', 'name: Deploy'),
      'a deployment runs regardless': append(RELEASE, '    if: always()'),
      'tolerated on pull requests': beforeTests(`continue-on-error: \${{ github.event_name == 'pull_request' }}`),
      'not on pull requests': beforeTests("if: github.ref == 'refs/heads/main'"),
      'not on branches': append('.gitlab-ci.yml', '  except: [branches]'),
      'a job leaves its workflow': swap(CIRCLE, ', unit', ''),
      'an error is caught': swap('Jenkinsfile', "sh 'npm test'", "try { sh 'npm test' } catch (e) { echo 'failed' }"),
      'a status is not read': swap('Jenkinsfile', "'npm test'", "script: 'npm test', returnStatus: true"),
    },
    pass: {
      'a task for a script': swap(AZURE, 'script: dotnet test', '{ task: DotNetCoreCLI@2, inputs: { command: test } }'),
      'a script of several lines': swap('Jenkinsfile', "'npm test'", "'''\nnpm ci\nnpm test\n'''"),
    },
  },
);

import { DOTNET, GO, GRADLE, json, MAVEN, PHP, PYTHON, RUBY, RUST, VITEST } from './projects.js';
import { append, setJson, swap, table, write } from './table.js';

const RULE = 'dependency-added';
const allowing = (...names: string[]) => ({ dependencies: { allow: [names], banned: [] } });
const npm = (values: Record<string, unknown>, key = 'dependencies') => setJson('package.json', key, values);
const python = (requirement: string) => swap('pyproject.toml', '"attrs>=23"', `"attrs>=23", "${requirement}"`);
const crate = (line: string) => swap('Cargo.toml', '[dependencies]', `[dependencies]\n${line}`);
const maven = (group: string, name: string) =>
  swap(
    'pom.xml',
    '<dependencies>',
    `<dependencies><dependency><groupId>${group}</groupId><artifactId>${name}</artifactId></dependency>`,
  );

table(
  RULE,
  'npm',
  {
    ...VITEST,
    'deps.allow': 'zod\n@types/*\ncode.example.com/team/fork\n',
    'packages/ui/package.json': json({ name: '@shop/ui' }),
  },
  {
    block: {
      unlisted: npm({ moment: '^2' }),
      optional: npm({ moment: '^2' }, 'optionalDependencies'),
      'in a workspace': setJson('packages/ui/package.json', 'devDependencies', { moment: '^2' }),
      'an alias under a listed name': npm({ zod: 'npm:moment@2' }),
      'a repository under a listed name': npm({ zod: 'someone/zod#main' }),
      'an existing one from a URL': npm({ vitest: 'https://files.example.com/vitest.tgz' }, 'devDependencies'),
      'an archive in the repository': npm({ zod: 'file:vendor/zod.tgz' }),
      'an override': npm({ vitest: { debug: 'npm:other@1' } }, 'overrides'),
      'a resolution': npm({ '**/debug': 'git+https://code.example.com/x/debug.git' }, 'resolutions'),
      'a catalog': write('pnpm-workspace.yaml', 'catalog:\n  zod: npm:moment@2\n'),
      'a registry': write('.npmrc', 'registry=https://mirror.example.com/\n'),
      'listed in the same change': [npm({ moment: '^2' }), append('deps.allow', 'moment')],
    },
    pass: {
      listed: npm({ zod: '^4', '@types/node': '^20' }),
      'an alias of a listed one': npm({ zod3: 'npm:zod@3' }),
      'a listed repository': npm({ fork: 'git+ssh://git@code.example.com/team/fork.git#v2' }),
      bumped: npm({ vitest: '^3' }, 'devDependencies'),
      'a pin': npm({ debug: '4.4.0' }, 'overrides'),
      'a sibling': npm({ '@shop/ui': '*', other: 'workspace:^' }),
      'already in another package': setJson('packages/ui/package.json', 'devDependencies', { vitest: '^2' }),
      'a fixture': write('test/fixtures/app/package.json', json({ dependencies: { moment: '2' } })),
    },
  },
);

table(RULE, 'no allowlist', VITEST, {
  review: { any: npm({ moment: '^2' }) },
  pass: { 'the first list': [npm({ zod: '4' }), write('deps.allow', 'zod')] },
});
table(
  RULE,
  'New: none',
  VITEST,
  { block: { 'even a listed one': npm({ zod: '4' }) } },
  { dependencies: { allow: [['zod']], planned: [], banned: [] } },
);
table(
  RULE,
  'a plan',
  VITEST,
  { block: { other: npm({ ms: '2' }) }, pass: { named: npm({ zod: '4' }) } },
  { dependencies: { allow: [], planned: ['zod'], banned: [] } },
);
table(
  RULE,
  'a ban',
  VITEST,
  { block: { banned: npm({ moment: '2' }) } },
  { dependencies: { allow: [], banned: ['moment'] } },
);

table(
  RULE,
  'Python',
  PYTHON,
  {
    block: {
      unlisted: python('arrow'),
      'a URL': python('PyYAML @ git+https://code.example.com/x/yaml.git@main'),
      'a group': append('pyproject.toml', '[dependency-groups]\ndev = ["arrow"]'),
      Poetry: append('pyproject.toml', '[tool.poetry.group.dev.dependencies]\narrow = "^1"'),
      "uv's sources": append(
        'pyproject.toml',
        '[tool.uv.sources]\nattrs = { git = "https://code.example.com/x/attrs" }',
      ),
      requirements: write('requirements/dev.txt', 'arrow==1.3  # dates\n'),
      'an index': write('requirements.txt', '--extra-index-url https://mirror.example.com/simple\n'),
      'setup.py': write('setup.py', 'setup(install_requires=["arrow"])'),
    },
    pass: {
      'another spelling': python("Typing.Extensions[x]>=4; python_version<'3.11'"),
      'its own extra': python('ledger[dev]'),
      compiled: write(
        'requirements.txt',
        '-e .\n-r base.txt\npyyaml==6 \\\n    --hash=sha256:aa\n    # via -r requirements.in\nsix==1\n    # via pyyaml\n',
      ),
    },
  },
  allowing('pyyaml', 'typing_extensions'),
);

table(
  RULE,
  'Cargo',
  RUST,
  {
    block: {
      unlisted: crate('rand = "0.8"'),
      renamed: crate('once_cell = { package = "rand", version = "0.8" }'),
      'for one target': append('Cargo.toml', '[target.\'cfg(unix)\'.dev-dependencies]\nnix = "0.29"'),
      patched: append('Cargo.toml', '[patch.crates-io]\nserde_json = { git = "https://code.example.com/x/json" }'),
    },
    pass: { 'dashes and underscores': crate('once-cell = "1"'), 'a path': crate('core = { path = "../core" }') },
  },
  allowing('once_cell'),
);

table(
  RULE,
  'Go',
  GO,
  {
    block: {
      unlisted: append('go.mod', 'require example.com/uuid v1.0.0'),
      'no longer indirect': swap('go.mod', ' // indirect', ''),
      replaced: append('go.mod', 'replace example.com/log => example.com/fork/log v1.2.1'),
    },
    pass: {
      listed: append('go.mod', 'require example.com/yaml/v3 v3.0.0'),
      indirect: append('go.mod', 'require example.com/text v0.1.0 // indirect'),
      'a major version': swap('go.mod', 'log v1.2.0', 'log/v2 v2.0.0'),
      'a local replacement': append('go.mod', 'replace example.com/log => ../log'),
    },
  },
  allowing('example.com/yaml'),
);

table(
  RULE,
  'Bundler',
  RUBY,
  {
    block: {
      unlisted: append('Gemfile', 'group :test do\n  gem "timecop"\nend'),
      'a repository': append('Gemfile', "gem 'rake',\n    github: 'someone/rake'"),
      'another source': swap('Gemfile', 'gems.example', 'mirror.example'),
      gemspec: write('slug.gemspec', "s.add_dependency 'timecop'"),
    },
    pass: {
      listed: append('Gemfile', "gem 'rake', require: false"),
      'a comment': append('Gemfile', "# gem 'timecop'"),
    },
  },
  allowing('rake'),
);

table(
  RULE,
  'Maven',
  MAVEN,
  {
    block: { 'another group': maven('org.other', 'guava') },
    pass: {
      listed: maven('com.google.guava', 'guava'),
      itself: maven(`\${project.groupId}`, 'loans'),
      bumped: swap('pom.xml', '5.10.0', '5.11.0'),
    },
  },
  allowing('com.google.guava:guava'),
);

table(
  RULE,
  'Gradle',
  GRADLE,
  {
    block: {
      unlisted: swap('build.gradle.kts', '{', '{\n    implementation("joda-time:joda-time:$joda")'),
      'by parts': write('app/build.gradle', "dependencies { api group: 'joda-time', name: 'joda-time', version: '2' }"),
      'a catalog': write('gradle/libs.versions.toml', '[libraries]\njoda = { module = "joda-time:joda-time" }'),
    },
    pass: { 'a project': swap('build.gradle.kts', '{', '{\n    implementation(project(":core:api"))') },
  },
  allowing(),
);

table(
  RULE,
  'NuGet',
  DOTNET,
  {
    block: {
      unlisted: swap(
        'src/Rota/Rota.csproj',
        '</Project>',
        '<ItemGroup><PackageReference Include="Moq" /></ItemGroup></Project>',
      ),
    },
    pass: {
      'another case': swap(
        'src/Rota/Rota.csproj',
        '</Project>',
        '<ItemGroup><PackageReference Include="NodaTime" /></ItemGroup></Project>',
      ),
    },
  },
  allowing('nodatime'),
);

table(
  RULE,
  'Composer',
  PHP,
  {
    block: {
      unlisted: setJson('composer.json', 'require-dev', { 'nesbot/carbon': '^3' }),
      'a repository': setJson('composer.json', 'repositories', {
        fork: { type: 'vcs', url: 'https://code.example.com/x/math' },
      }),
    },
    pass: { listed: setJson('composer.json', 'require', { 'psr/log': '^3', 'ext-json': '*' }) },
  },
  allowing('PSR/Log'),
);

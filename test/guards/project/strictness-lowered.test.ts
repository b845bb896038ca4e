import { DOTNET, GO, GRADLE, JEST, json, PHP, PYTHON, RUBY, RUST, VITEST } from './projects.js';
import { append, remove, scripts, setJson, swap, table, write } from './table.js';

const RULE = 'strictness-lowered';
const compiler = (options: Record<string, unknown>) => setJson('tsconfig.json', 'compilerOptions', options);
const eslint = (block: string) => swap('eslint.config.js', '\n];', `\n  ${block},\n];`);

table(RULE, 'TypeScript and ESLint', VITEST, {
  block: {
    'strict is dropped': compiler({ strict: undefined }),
    'a part of strict': compiler({ strictNullChecks: false }),
    'a file is excluded': swap('tsconfig.json', '"include"', '"exclude": ["src/tax.ts"], "include"'),
    'a flag overrides it': scripts({ typecheck: 'tsc --noEmit --strict false' }),
    'a rule is off': eslint("{ rules: { 'no-undef': 'off' } }"),
    'a rule is off for one file': eslint("{ files: ['src/tax.ts'], rules: { eqeqeq: 0 } }"),
    'an error becomes a warning': swap('eslint.config.js', "'error'", "'warn'"),
    'a file is ignored': swap('eslint.config.js', "'dist'", "'dist', 'src/tax.ts'"),
    'warnings are allowed': scripts({ lint: 'eslint . --max-warnings 50' }),
    'a new ignore file': write('.eslintignore', 'src/cart.ts\n'),
  },
  review: {
    'a rule is off for tests': eslint("{ files: ['test/**'], rules: { 'no-undef': 'off' } }"),
    'tests are not type-checked': swap('tsconfig.json', /,\s*"test"/, ''),
  },
  pass: {
    tightened: compiler({ noUncheckedIndexedAccess: true, allowUnreachableCode: false }),
    'a target': compiler({ target: 'ES2023', noEmit: true }),
    'moved to a base config': [
      write('tsconfig.base.json', json({ compilerOptions: { strict: true, noUnusedLocals: true } })),
      write('tsconfig.json', '// shared settings\n{ "extends": "./tsconfig.base.json", "include": ["src", "test"], }'),
    ],
    'a build config': write('tsconfig.build.json', json({ extends: './tsconfig.json', exclude: ['test'] })),
    'a new package': write('tools/gen/tsconfig.json', json({ compilerOptions: { strict: false } })),
    'generated files': swap('eslint.config.js', "'dist'", "'dist', 'coverage', '**/*.generated.ts'"),
    'a new rule': eslint("{ rules: { curly: 'error' } }"),
    'a warning becomes an error': swap('eslint.config.js', "'warn'", "'error'"),
  },
});

table(RULE, 'older ESLint', JEST, {
  block: { 'a nested config': write('lib/.eslintrc.yml', 'rules:\n  curly: off\n') },
  pass: {
    'to the flat format': [
      remove('.eslintrc.json'),
      write('eslint.config.js', "module.exports = [{ rules: { 'no-unused-vars': 2, curly: 'error' } }];"),
    ],
  },
});

table(RULE, 'Python', PYTHON, {
  block: {
    'not strict': swap('pyproject.toml', 'strict = true', 'strict = false'),
    'a module is ignored': append(
      'pyproject.toml',
      '[[tool.mypy.overrides]]\nmodule = "ledger.fx"\nignore_errors = true',
    ),
    'an error code': swap('pyproject.toml', 'strict = true', 'strict = true\ndisable_error_code = ["arg-type"]'),
    'a family of rules': swap('pyproject.toml', ', "B"', ''),
    'an ignored rule': append('pyproject.toml', 'ignore = ["F821"]'),
    'one file': append('pyproject.toml', '[tool.ruff.lint.per-file-ignores]\n"src/ledger/fx.py" = ["F"]'),
    'a flag': swap('Makefile', 'ruff check .', 'ruff check . --ignore F401'),
  },
  review: { 'rules for tests': append('pyproject.toml', '[tool.ruff.lint.per-file-ignores]\n"tests/*" = ["B011"]') },
  pass: {
    'a library without types': append(
      'pyproject.toml',
      '[[tool.mypy.overrides]]\nmodule = ["yaml.*"]\nignore_missing_imports = true',
    ),
    'more rules': swap('pyproject.toml', '"B"', '"B", "UP"'),
    'all rules': swap('pyproject.toml', '"E", "F", "B"', '"ALL"'),
    'files of their own': [
      swap('pyproject.toml', /\[tool.mypy[\s\S]*/, ''),
      write('mypy.ini', '[mypy]\nstrict = True\n'),
      write('ruff.toml', '[lint]\nselect = ["B", "E", "F"]\n'),
    ],
  },
});

table(RULE, 'Go', GO, {
  block: {
    'a linter': swap('.golangci.yml', '    - errcheck\n', ''),
    'no race detector': swap('Makefile', ' -race', ''),
  },
  pass: {
    'one more': append('.golangci.yml', '    - revive'),
    'a retired one': append('.golangci.yml', '  disable: [golint]'),
  },
});
table(RULE, 'Rust', RUST, {
  block: {
    'warnings pass': swap('justfile', ' -- -D warnings', ''),
    'an allowed lint': swap('justfile', '-D warnings', '-D warnings -A dead_code'),
    'in the manifest': swap('Cargo.toml', '"deny"', '"allow"'),
  },
  pass: {
    respelled: swap('justfile', '-D warnings', '--deny=warnings'),
    'as a table': swap('Cargo.toml', '"deny"', '{ level = "deny", priority = 1 }'),
  },
});
table(RULE, 'Ruby', RUBY, {
  block: {
    'a cop': append('.rubocop.yml', 'Lint/UselessAssignment:\n  Enabled: false'),
    'a file': append('.rubocop.yml', '  Exclude:\n    - lib/slug.rb'),
  },
  pass: { vendored: append('.rubocop.yml', '  Exclude:\n    - vendor/**/*') },
});
table(RULE, '.NET', DOTNET, {
  block: {
    nullable: swap('src/Rota/Rota.csproj', '>enable<', '>disable<'),
    NoWarn: swap('src/Rota/Rota.csproj', '<Nullable>', '<NoWarn>$(NoWarn);CS8602</NoWarn><Nullable>'),
    editorconfig: append('.editorconfig', 'dotnet_diagnostic.CS8602.severity = none'),
  },
  pass: {
    'moved to shared properties': [
      swap('src/Rota/Rota.csproj', '<TreatWarningsAsErrors>true</TreatWarningsAsErrors>', ''),
      write(
        'Directory.Build.props',
        '<Project><PropertyGroup><TreatWarningsAsErrors>true</TreatWarningsAsErrors></PropertyGroup></Project>',
      ),
    ],
  },
});
table(RULE, 'PHP', PHP, {
  block: {
    level: swap('phpstan.neon', '8', '4'),
    'an error': append('phpstan.neon', "\tignoreErrors:\n\t\t- '#undefined method#'"),
  },
  pass: { max: swap('phpstan.neon', '8', 'max') },
});

const off = (rule: string) => eslint(`{ rules: { '${rule}': 'off' } }`);
const upgrade = swap('package.json', '^9.0.0', '^10.0.0');
const ruff = (line: string) => append('pyproject.toml', line);

table(
  RULE,
  'taste, upgrades and options that are not modelled',
  {
    ...VITEST,
    ...PYTHON,
    ...RUBY,
    ...DOTNET,
    ...PHP,
    ...RUST,
    'src/api.ts': '// Code generated by openapi. DO NOT EDIT.\n',
    '.golangci.yml': GO['.golangci.yml'],
    'build.gradle.kts': `plugins { checkstyle }\n${GRADLE['build.gradle.kts']}`,
    'Directory.Build.props': '<Project><PropertyGroup><AnalysisMode>All</AnalysisMode></PropertyGroup></Project>',
    'ruff.toml': '[lint.mccabe]\nmax-complexity = 10\n',
  },
  {
    block: {
      'a chosen rule goes beside an upgrade': [upgrade, swap('eslint.config.js', "'error'", "'off'")],
      'a style rule is no successor': swap('pyproject.toml', '"F", "B"', '"I"'),
      'a file that only now claims to be generated': [
        write('src/tax.ts', '// @generated\n'),
        swap('eslint.config.js', "'dist'", "'src/tax.ts'"),
      ],
      'a project overrides shared properties': swap(
        'src/Rota/Rota.csproj',
        '<Nullable>',
        '<AnalysisMode>Minimum</AnalysisMode><Nullable>',
      ),
      'a first baseline': append('phpstan.neon', 'includes:\n\t- phpstan-baseline.neon'),
      'a plugin goes': swap('build.gradle.kts', 'checkstyle', 'java'),
      'a rule ignores every name': eslint("{ rules: { 'no-unused-vars': ['error', { varsIgnorePattern: '.*' }] } }"),
      'a looser second config': [
        write('tsconfig.ci.json', json({ extends: './tsconfig.json', compilerOptions: { strict: false } })),
        scripts({ typecheck: 'tsc -p tsconfig.ci.json' }),
      ],
    },
    review: {
      'a style rule': off('prefer-template'),
      'a style cop': append('.rubocop.yml', 'Style/Documentation:\n  Enabled: false'),
      'a file is spared a style cop': append('.rubocop.yml', 'Style/For:\n  Exclude: [lib/slug.rb]'),
      'a style code': ruff('ignore = ["UP038"]'),
      'missing comments': swap('src/Rota/Rota.csproj', '<Nullable>', '<NoWarn>1591</NoWarn><Nullable>'),
      'a rule that an upgrade brought': [upgrade, off('no-useless-assignment')],
      'an exception to a new group': append('Cargo.toml', 'pedantic = "warn"\nmust_use_candidate = "allow"'),
      'a limit': swap('ruff.toml', '10', '40'),
      'an unknown switch': append('phpstan.neon', '\tcheckMissingIterableValueType: false'),
    },
    pass: {
      'a generated file': swap('eslint.config.js', "'dist'", "'dist', 'src/api.ts'"),
      'a rule is off for tooling': eslint("{ files: ['scripts/**'], rules: { 'no-console': 'off' } }"),
      'an exception to new rules': [swap('pyproject.toml', '"B"', '"B", "S"'), ruff('ignore = ["S101"]')],
      'another type checker': [
        swap('pyproject.toml', '[tool.mypy]\nstrict = true', '[tool.pyright]\ntypeCheckingMode = "strict"'),
        swap('Makefile', 'mypy', 'pyright'),
      ],
      'a new config version': write('.golangci.yml', 'version: "2"\nlinters:\n  enable: [gosec]\n'),
      'a flag becomes a lint': [
        swap('justfile', ' -- -D warnings', ''),
        append('Cargo.toml', '[lints.rust]\nwarnings = "deny"'),
      ],
    },
  },
);

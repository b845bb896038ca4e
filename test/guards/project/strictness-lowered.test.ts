import { DOTNET, GO, JEST, json, PHP, PYTHON, RUBY, RUST, VITEST } from './projects.js';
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
  pass: { 'one more': append('.golangci.yml', '    - revive') },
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

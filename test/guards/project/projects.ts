import type { Files } from '../../support/memory-change.js';

export const json = (data: unknown): string => `${JSON.stringify(data, null, 2)}\n`;

/** Files that only have to exist. */
export const present = (paths: string): Files => Object.fromEntries(paths.split(/\s+/).map((path) => [path, '\n']));

export const VITEST: Files = {
  ...present(
    'src/cart.ts src/tax.ts src/index.ts test/cart.test.ts test/tax.test.ts test/api/orders.test.ts README.md',
  ),
  'package.json': json({
    name: 'shop',
    scripts: {
      test: 'vitest run',
      'test:watch': 'vitest',
      lint: 'eslint . --max-warnings 0',
      typecheck: 'tsc --noEmit',
      build: 'tsc && vite build',
      check: 'npm run lint && npm run typecheck && npm test',
    },
    devDependencies: { vitest: '^2.0.0', eslint: '^9.0.0', typescript: '^5.0.0' },
  }),
  'vitest.config.ts': `import { configDefaults, defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    coverage: {
      include: ['src/**'],
      thresholds: { lines: 90, branches: 85 },
    },
  },
});
`,
  'tsconfig.json': json({ compilerOptions: { strict: true, noUnusedLocals: true }, include: ['src', 'test'] }),
  'eslint.config.js': `import js from '@eslint/js';

export default [
  js.configs.recommended,
  { ignores: ['dist'] },
  {
    rules: {
      eqeqeq: ['error', 'always'],
      'no-console': 'warn',
    },
  },
];
`,
};

export const JEST: Files = {
  ...present('lib/queue.js lib/retry.js test/queue.test.js test/retry.test.js test/slow/drain.test.js'),
  'package.json': json({ name: 'queue', scripts: { test: 'jest --coverage' }, devDependencies: { jest: '^29.0.0' } }),
  'jest.config.js': `module.exports = {
  testEnvironment: 'node',
  testPathIgnorePatterns: ['/node_modules/'],
  collectCoverageFrom: ['lib/**/*.js'],
  coverageThreshold: { global: { lines: 80, functions: 80 } },
};
`,
  '.eslintrc.json': json({ rules: { 'no-unused-vars': 'error', curly: 2 } }),
};

export const PYTHON: Files = {
  ...present(
    'src/ledger/__init__.py src/ledger/post.py src/ledger/fx.py tests/test_post.py tests/test_fx.py tests/db/test_store.py',
  ),
  'tests/conftest.py': 'import pytest\n\n\n@pytest.fixture\ndef book():\n    return {}\n',
  'pyproject.toml': `[project]
name = "ledger"
dependencies = ["attrs>=23"]

[tool.pytest.ini_options]
testpaths = ["tests"]
addopts = "-ra --cov=ledger --cov-fail-under=90"

[tool.coverage.run]
branch = true

[tool.mypy]
strict = true

[tool.ruff.lint]
select = ["E", "F", "B"]
`,
  Makefile: `PY ?= python
.PHONY: test lint check

test:
\t$(PY) -m pytest

lint:
\truff check .
\tmypy src

check: lint test
`,
  'tox.ini':
    '[tox]\nenvlist = py312, lint\n\n[testenv]\ncommands =\n    pytest {posargs:tests}\n\n[testenv:lint]\ncommands = ruff check .\n',
  'noxfile.py':
    'import nox\n\n\n@nox.session\ndef tests(session):\n    session.install(".")\n    session.run("pytest", *session.posargs)\n',
};

export const GO: Files = {
  ...present('wrap.go store/store.go store/store_test.go'),
  'wrap_test.go': 'package wrap\n\nimport "testing"\n\nfunc TestWrap(t *testing.T) {}\n',
  'go.mod':
    'module example.com/wrap\n\ngo 1.22\n\nrequire (\n\texample.com/log v1.2.0\n\texample.com/sys v0.1.0 // indirect\n)\n',
  Makefile: '.PHONY: test vet\ntest: vet\n\tgo test -race ./...\nvet:\n\tgo vet ./...\n',
  '.golangci.yml': 'linters:\n  enable:\n    - errcheck\n    - gosec\n',
};

export const RUST: Files = {
  ...present('src/lib.rs tests/order.rs'),
  'Cargo.toml':
    '[package]\nname = "order"\n\n[dependencies]\nserde_json = "1"\n\n[lints.clippy]\nunwrap_used = "deny"\n',
  justfile:
    'check: lint test\n\nlint:\n    cargo clippy --all-targets -- -D warnings\n\ntest:\n    cargo test --workspace\n',
};

export const MAVEN: Files = {
  ...present('src/main/java/loans/Fines.java src/test/java/loans/FinesTest.java src/test/java/loans/LoanTest.java'),
  'pom.xml': `<project>
  <groupId>com.example</groupId>
  <artifactId>loans</artifactId>
  <properties></properties>
  <dependencies>
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.10.0</version></dependency>
  </dependencies>
  <build><plugins>
    <plugin>
      <artifactId>maven-surefire-plugin</artifactId>
      <configuration></configuration>
    </plugin>
    <plugin>
      <artifactId>jacoco-maven-plugin</artifactId>
      <executions><execution><configuration><rules><rule><limits>
        <limit><counter>LINE</counter><minimum>0.85</minimum></limit>
      </limits></rule></rules></configuration></execution></executions>
    </plugin>
  </plugins></build>
</project>
`,
};

export const GRADLE: Files = {
  ...present('src/main/java/loans/Fines.java src/test/java/loans/FinesTest.java src/test/java/loans/LoanTest.java'),
  'build.gradle.kts': `dependencies {
    testImplementation("org.junit.jupiter:junit-jupiter:5.10.0")
}

tasks.withType<Test> {
    useJUnitPlatform()
}

tasks.jacocoTestCoverageVerification {
    violationRules { rule { limit { minimum = "0.8".toBigDecimal() } } }
}
`,
};

export const RUBY: Files = {
  ...present('lib/slug.rb lib/slug/style.rb spec/slug_spec.rb spec/style_spec.rb'),
  Gemfile: "source 'https://gems.example.com'\n\ngem 'rspec', '~> 3.13'\n",
  '.rspec': '--require spec_helper\n',
  '.rubocop.yml': 'AllCops:\n  NewCops: enable\n',
  Rakefile: 'RSpec::Core::RakeTask.new(:spec)\nRuboCop::RakeTask.new\n\ntask default: %i[spec rubocop]\n',
  'spec/spec_helper.rb': `SimpleCov.start do
  add_filter '/spec/'
  minimum_coverage 95
end

RSpec.configure do |config|
  config.order = :random
end
`,
};

export const DOTNET: Files = {
  ...present('src/Rota/Shifts.cs tests/Rota.Tests/ShiftsTests.cs tests/Rota.Tests/LeaveTests.cs'),
  'src/Rota/Rota.csproj':
    '<Project>\n<PropertyGroup>\n<Nullable>enable</Nullable>\n<TreatWarningsAsErrors>true</TreatWarningsAsErrors>\n</PropertyGroup>\n</Project>\n',
  'tests/Rota.Tests/Rota.Tests.csproj':
    '<Project>\n<ItemGroup>\n<PackageReference Include="xunit" Version="2.9.0" />\n</ItemGroup>\n</Project>\n',
  '.editorconfig': 'root = true\n\n[*.cs]\nindent_size = 4\n',
};

export const PHP: Files = {
  ...present('src/Money.php tests/Unit/MoneyTest.php tests/Feature/CartTest.php'),
  'composer.json': json({
    require: { php: '^8.2', 'brick/math': '^0.12' },
    scripts: { test: 'phpunit', analyse: 'phpstan analyse', check: ['@analyse', '@test'] },
  }),
  'phpunit.xml':
    '<phpunit failOnRisky="true">\n<testsuites><testsuite name="all">\n<directory>tests</directory>\n</testsuite></testsuites>\n</phpunit>\n',
  'phpstan.neon': 'parameters:\n\tlevel: 8\n\tpaths:\n\t\t- src\n',
};

export const SHELL: Files = {
  ...VITEST,
  'scripts/check.sh': '#!/usr/bin/env bash\nset -euo pipefail\n\nnpm run lint\nnpm test\necho done\n',
};

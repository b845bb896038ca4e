import type { DetectedCheck, Detector, Project } from './project.js';

const when = (condition: boolean, ...checks: DetectedCheck[]): DetectedCheck[] => (condition ? checks : []);

function wrapped(project: Project, wrapper: string, program: string): string {
  if (!project.has(wrapper)) return program;
  return process.platform === 'win32' ? wrapper : `./${wrapper}`;
}

// vet compiles every package, and unlike build it leaves no binary behind.
export const detectGo: Detector = (project) => {
  // "./..." stops at a module's edge, so each module of a workspace is named.
  const used = project.read('go.work').matchAll(/^(?:use)?\s*(\.(?:\/[\w./-]*?)?)\/?\s*(?:\/\/.*)?$/gm);
  const modules = [...used].map(([, folder]) => `${folder}/...`);
  const packages = modules.join(' ') || './...';
  return when(
    modules.length > 0 || project.has('go.mod'),
    { id: 'lint', run: `go vet ${packages}` },
    { id: 'tests', run: `go test ${packages}` },
  );
};

export const detectCargo: Detector = (project) => {
  if (!project.has('Cargo.toml')) return [];
  const manifest = project.read('Cargo.toml');
  const scope = manifest.includes('[workspace') ? ' --workspace' : '';
  const lacks = project.canRun('cargo-clippy') ? undefined : 'clippy';
  return [
    ...when(project.has('clippy.toml', '.clippy.toml') || manifest.includes('lints.clippy'), {
      id: 'lint',
      run: `cargo clippy${scope}`,
      lacks,
    }),
    { id: 'tests', run: `cargo test${scope}` },
  ];
};

export const detectJvm: Detector = (project) =>
  project.has('pom.xml')
    ? [{ id: 'tests', run: `${wrapped(project, 'mvnw', 'mvn')} -B test` }]
    : when(project.has('build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'), {
        id: 'tests',
        run: `${wrapped(project, 'gradlew', 'gradle')} test`,
      });

export const detectDotnet: Detector = (project) => {
  const files = project.paths.filter((path) => /^[^/]+\.(slnx?|[cf]sproj)$/.test(path));
  // With several to choose from, dotnet wants to be told.
  const target = files.length > 1 ? ` "${files.find((path) => path.includes('.sln')) ?? files[0]}"` : '';
  return when(
    files.length > 0,
    { id: 'build', run: `dotnet build${target}` },
    { id: 'tests', run: `dotnet test${target}` },
  );
};

export const detectBundler: Detector = (project) => {
  if (!project.has('Gemfile')) return [];
  const rake = project.has('bin/rails') ? 'rails test' : project.has('Rakefile') && 'rake test';
  const tests = project.has('.rspec', 'spec') ? 'rspec' : project.has('test') && rake;
  return [
    ...when(project.has('.rubocop.yml') && project.read('Gemfile', 'Gemfile.lock').includes('rubocop'), {
      id: 'lint',
      run: 'bundle exec rubocop',
    }),
    ...when(Boolean(tests), { id: 'tests', run: `bundle exec ${tests}` }),
  ];
};

export const detectComposer: Detector = (project) =>
  when(project.has('composer.json') && project.has('phpunit.xml', 'phpunit.xml.dist', 'phpunit.dist.xml'), {
    id: 'tests',
    run: 'phpunit',
    setup: 'composer install',
  });

const MAKE_TARGETS: [DetectedCheck['id'], string[]][] = [
  ['build', ['build']],
  ['types', ['typecheck', 'types']],
  ['lint', ['lint']],
  ['tests', ['test', 'tests', 'check']],
];

export const detectMake: Detector = (project) => {
  const makefile = project.read('Makefile', 'makefile', 'GNUmakefile');
  const recipeOf = (target: string): string | undefined =>
    new RegExp(`^${target} *:(?!=).*(\\n\\t.*)*`, 'm').exec(makefile)?.[0];
  return MAKE_TARGETS.flatMap(([id, targets]) => {
    const target = targets.find((name) => !/--(fix|write|watch)\b/.test(recipeOf(name) ?? '--fix'));
    return target ? [{ id, run: `make ${target}`, readsProse: true }] : [];
  });
};

import type { Command, Contract } from './model.js';

const STEPS = [
  '(npm|pnpm|yarn|bun) (ci|i|install|(run )?build)',
  'yarn',
  'corepack enable',
  '(poetry|pipenv|pdm|bundle|composer) install',
  '(uv|pipenv|pdm) sync',
  'python3? -m venv \\.?venv',
  '(python3? -m |uv |\\.?venv/bin/)?pip3? install( -r [\\w./-]+| (-e )?"?\\.(\\[[\\w,-]+\\])?"?)+',
  'go mod download',
  'cargo fetch',
  'dotnet restore',
  'git submodule update',
  'git lfs pull',
  'cd "?[\\w./-]+"?',
];
const PLAIN_STEP = new RegExp(`^\\(?(${STEPS.join('|')})( --[a-z-]+)*\\)?$`);

/** Whether a setup only installs and builds what the project declares. Any other could plant what the checks run. */
function isPlainSetup(setup: Command): boolean {
  const steps = [setup].flat().join(' ').trim().split(/&&|\n/);
  return steps.every((step) => PLAIN_STEP.test(step.trim()));
}

/** Whether adding a setup could change the outcome of checks that were written without it. */
export const swaysChecks = ({ checks }: Contract, setup: Command | undefined): boolean =>
  checks.length > 0 && setup !== undefined && !isPlainSetup(setup);

import { stringify } from 'yaml';
import type { ProposedCheck } from './detect/index.js';

const inline = (value: unknown): string =>
  stringify(value, { collectionStyle: 'flow', lineWidth: 0, flowCollectionPadding: false }).trim();

function checkLines({ id, run, cwd, env, readsProse, lacks }: ProposedCheck, prose: string[]): string[] {
  const settings = Object.entries({ run, cwd, env, ignores: readsProse || prose.length === 0 ? undefined : prose });
  const lines = [
    `- id: ${inline(id)}`,
    ...settings.flatMap(([key, value]) => (value ? [`  ${key}: ${inline(value)}`] : [])),
  ];
  return (lacks ? [`# Once ${lacks} is installed:`, ...lines.map((line) => `# ${line}`)] : lines).map(
    (line) => `  ${line}`,
  );
}

export interface TemplateInput {
  checks: ProposedCheck[];
  prose: string[];
  /** Where an editor finds the schema, from the root. */
  schema?: string;
  allowlist?: string;
}

export function contractTemplate({ checks, prose, schema, allowlist }: TemplateInput): string {
  const verify = checks.flatMap((check) => checkLines(check, prose));
  const setups = new Set(
    checks.flatMap(({ setup, cwd }) => (setup ? [cwd ? `(cd "${cwd}" && ${setup})` : setup] : [])),
  );
  return [
    ...(schema ? [`# yaml-language-server: $schema=${schema}`] : []),
    '# What "done" means in this repository. Try it with: donewhen check',
    ...(verify.some((line) => line.includes('ignores:'))
      ? ['# "ignores" names files that a check does not read: editing only those keeps its pass.']
      : []),
    'verify:',
    ...(verify.length > 0 ? verify : ['  # - id: tests', '  #   run: the command that runs your tests']),
    ...(setups.size > 0
      ? ['', '# Prepares the clean checkout of donewhen verify.', `setup: ${inline([...setups].join(' && '))}`]
      : []),
    ...(allowlist ? ['', 'dependencies:', `  allow: ${allowlist}`] : []),
    '',
    '# changes:',
    '#   frozen: [test/**]           # existing files may not change; new ones are welcome',
    '#   forbidden: [migrations/**]  # nothing here may change or appear',
    '',
  ].join('\n');
}

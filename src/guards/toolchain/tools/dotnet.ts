import { coverageFloor, each, floor, graded, lenient, option, severity, strict } from '../settings/option.js';
import type { Tool } from '../settings/tool.js';

const reads = /\.(cs|fs|vb)$/;
const PROJECTS = { name: /\.(cs|fs|vb)proj$|^Directory\.Build\.(props|targets)$/, section: /^(property|item)group\// };

const COMPILER = [
  strict('TreatWarningsAsErrors warnaserror', { concern: 'strictness' }),
  option('waivers', 'NoWarn WarningsNotAsErrors', { concern: 'strictness' }),
];

export const DOTNET_TOOLS: Tool[] = [
  {
    id: 'dotnet test',
    kind: 'test',
    command: /^dotnet test/,
    configs: [PROJECTS, { name: /\.runsettings$/ }],
    reads,
    operands: 'project',
    toGlob: (pattern) => pattern.replace(/[^/]*\.(\w\wproj|slnx?)$/, '**'),
    options: [
      option('waivers', 'filter VSTestTestCaseFilter **.TestCaseFilter'),
      option('includes', 'project'),
      lenient('list-tests -t'),
      strict('IsTestProject', { unset: 1 }),
      option('excludes', 'Compile.Remove'),
      option('waivers', 'ignore-exit-code', { concern: 'outcome' }),
      coverageFloor('Threshold'),
      option('excludes', 'ExcludeByFile **.ExcludeByFile', { concern: 'coverage' }),
    ],
  },
  {
    id: 'dotnet',
    kind: 'build',
    cascades: true,
    command: /^dotnet build/,
    configs: [PROJECTS, { name: /^\.(editor|global)config$/, section: /^([^/]*\/)?(?=dotnet)/ }],
    reads,
    options: [
      ...COMPILER,
      option('demands', 'WarningsAsErrors'),
      graded('Nullable', 'disable annotations warnings enable', 0),
      ...each(strict, 'EnforceCodeStyleInBuild CodeAnalysisTreatWarningsAsErrors'),
      ...each(strict, 'EnableNETAnalyzers RunAnalyzers RunAnalyzersDuringBuild', { unset: 1 }),
      graded('AnalysisMode', 'None Default Minimum Recommended All', 1),
      floor('WarningLevel', { unset: 4 }),
      severity('dotnet_diagnostic.*.severity dotnet_analyzer_diagnostic.severity'),
    ],
  },
];

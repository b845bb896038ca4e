// Every claim holds certain words, and most text does not. Looking for them compiles nothing, so a hook can ask first.

export type Topic = 'checks' | 'fixed' | 'deployed' | 'nothing_else_affected';

const words = (list: string): string[] => list.split('|');

const RESULT = words(
  'pass|fail|green|clean|e clear|s clear|succe| ok|happy|good|fine|works|exit|✅|✔|✓|☑|🟢|verifi|validat|confirmed|tested|compiles|builds|correctly|checks|check out|error|issue|warning|problem|violation|offense',
);
const CHECK = words(
  'test|spec|suite|e2e|lint|type|tsc| ts |buil|compil|mypy|pyright|jest|clippy|ruff|flake8|rubocop|biome|vet|check|analyze|php|mocha|tox|bats|make|assemble| pass| fail|green|pass ',
);
const OUTCOMES: [Topic, string[]][] = [
  ['fixed', words('fix|solve|corrected|repaired|patched| gone|stopped|disappeared|no longer')],
  ['deployed', words('deploy| live|n prod|published|released|shipped|rolled out|promoted|pushed')],
  [
    'nothing_else_affected',
    words(
      'nothing|no other|affect|impact|regression|effect|break|t touch|t change|l change|r change|unchanged|untouched|intact|preserved|the same|identical|as before|isolated|confined|limited|contained',
    ),
  ],
];

/** What lower-case text might make a claim about. */
export function topicsIn(lower: string): Topic[] {
  const holds = (cues: string[]): boolean => cues.some((cue) => lower.includes(cue));
  const topics = OUTCOMES.filter(([, cues]) => holds(cues)).map(([topic]) => topic);
  return holds(CHECK) && holds(RESULT) ? ['checks', ...topics] : topics;
}

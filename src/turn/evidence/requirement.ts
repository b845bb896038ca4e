import { stepsOf } from './steps.js';

/** One thing that a `refuse_to_claim` entry asks for. */
export type Requirement =
  | { kind: 'check'; id: string }
  | { kind: 'command' | 'text'; source: string; pattern: RegExp }
  | { kind: 'tests'; pasted: boolean }
  | { kind: 'reproduction' | 'status' | 'search' };

const KEYWORD = /^(check|command|text)(?:: *| +(?=["'`/]))(.+)$/is;
const BEFORE_KEYWORD = /(?:;|,? and|\n)\s*(?=(?:check|command|text)(?::| ["'`/]))/i;
const REGEX = /^\/(.+)\/([is]*)$/s;

/** `/a regular expression/`, or words in which `*` stands for anything. */
function patternOf(source: string, kind: 'command' | 'text'): RegExp {
  const [, body, flags] = REGEX.exec(source) ?? [];
  try {
    if (body) return new RegExp(body, `m${flags}`);
  } catch {
    // Then it is meant as it is written.
  }
  const words = source
    .replaceAll(/[^\w\s*]/g, '\\$&')
    .replaceAll(/\s+/g, '\\s+')
    .replaceAll(/\*+/g, '.*');
  return kind === 'text'
    ? new RegExp(words, 'i')
    : new RegExp(`(?:^|[\\s/])${words.replace(/^\\\.\\\//, '')}(?:\\s|$)`);
}

const matching = (kind: 'command' | 'text', source: string): Requirement => ({
  kind,
  source,
  pattern: patternOf(source, kind),
});

function inProse(text: string, checkIds: readonly string[]): Requirement[] {
  const named = checkIds.filter((id) =>
    [`\`${id}\``, `check ${id} `, ` ${id} check`].some((form) => ` ${text} `.includes(form)),
  );
  const spans = [...text.matchAll(/`([^`]+)`/g)].map(([, span = '']) => span).filter((span) => !named.includes(span));
  const commands = spans.filter(
    (span) => /^[a-z.][\w./-]* \S|^\.?\w*\/\S+\.sh$/.test(span) || stepsOf(span)?.[0]?.purposes.length,
  );
  const explicit = [
    ...named.map((id): Requirement => ({ kind: 'check', id })),
    ...commands.map((span) => matching('command', span)),
  ];
  if (explicit.length > 0) return explicit;
  if (/\breproduc|\brepro\b/i.test(text)) return [{ kind: 'reproduction' }];
  if (/\b(url|link|address|endpoint)\b.*\b(status|code)\b|\bstatus\b.*\burl\b/i.test(text)) return [{ kind: 'status' }];
  if (/\b(grep|search|ripgrep)\b/i.test(text)) return [{ kind: 'search' }];
  if (/\btest (command|output|run|suite|results?)|\b(output|results?) of the tests/i.test(text))
    return [{ kind: 'tests', pasted: /\b(past(e|ed|ing)|quoted?|verbatim|attached)\b/i.test(text) }];
  return [];
}

/** What a `requires` asks for. Empty for prose that only a person can judge. */
export function requirementsOf(requires: string, checkIds: readonly string[]): Requirement[] {
  return requires.split(BEFORE_KEYWORD).flatMap((part): Requirement[] => {
    const text = part.trim();
    const [, keyword, value = ''] = KEYWORD.exec(text) ?? [];
    const source = value.replace(/^(["'`])(.*)\1$/s, '$2');
    const kind = keyword?.toLowerCase();
    if (kind === 'command' || kind === 'text') return [matching(kind, source)];
    if (kind || checkIds.includes(text)) return [{ kind: 'check', id: source || text }];
    if (REGEX.test(text)) return [matching('text', text)];
    const isCommand =
      /^(npm|npx|pnpm|yarn|bun|make|just|cargo|go|pytest|python3?|node|git|curl|docker|kubectl|terraform|\.?\w*\/[\w./-]+)( |$)/.test(
        text,
      );
    return isCommand && !/ (the|of|with|its|output|passe[sd]|passing|showing)\b/.test(text)
      ? [matching('command', text)]
      : inProse(text, checkIds);
  });
}

import { clip, oneLine, plural } from '../../system/text.js';
import type { ReviewOutcome } from './result.js';

export function violationLines({ violations }: ReviewOutcome): string[] {
  return violations.flatMap(({ path, line, kind, text, omitted, message }) => [
    `${oneLine(path)}:${line}  ${kind}${omitted ? ' left out' : ''}: ${clip(text, 160)}`,
    ...(message ? [`  ${message}`] : []),
  ]);
}

/** "2 violations; 1 finding dropped that pointed at nothing" */
export function outcomeLine({ status, violations, dropped, problem }: ReviewOutcome): string {
  return [
    status === 'passed' && 'no violation',
    violations.length > 0 && plural(violations.length, 'violation'),
    dropped > 0 && `${plural(dropped, 'finding')} dropped that pointed at nothing`,
    problem,
  ]
    .filter(Boolean)
    .join('; ');
}

import { operands } from '../../guards/toolchain/tasks/task.js';
import { toolCall } from '../../harnesses/payload.js';
import type { Step } from './steps.js';

/** What one program does to files. A path is from the step's folder, and `.` stands for any file in it. */
export interface Effects {
  edits?: string[];
  /** Files that it makes or removes, which may as well be scratch. */
  touches?: string[];
  reads?: string[];
  search?: { pattern: string; paths: string[] };
  stash?: 'push' | 'pop';
}

const NONE = /(?!)/;
const READER = /^(cat|head|tail|less|more|nl|bat|type|Get-Content)$/;
const SEARCHER = /^([ef]?grep|rg|ag|ack|ast-grep|sg|findstr|Select-String)$/;
const SEARCH_VALUED = /^(-[ABCmgtTf]|--(include|exclude|exclude-dir|glob|type|context|lang))$/;
const FORMATS =
  /^(black|isort|rustfmt|pint|(ruff|dotnet|dart|mix) format|(cargo|go|deno|terraform|zig) fmt|cargo fix|php-cs-fixer fix|patch|(npm|pnpm|yarn|bun|make|just)( run)? (\S*:)?(format|fmt|fix|prettier))(:write|:fix)?( |$)/;
const REWRITES = /^(--(write|fix|apply|in-place|autocorrect|updateSnapshot)(-unsafe|-all)?)$/;
const SHORT_REWRITES =
  /^((gofmt|goimports|gofumpt|prettier) .*-w|(clang-format|autopep8|yapf) .*-i|rubocop .*-[aA]|(jest|vitest) .*-u)( |$)/;
const ONLY_LOOKS = /^(--(check|diff|dry-run|check-only|verify-no-changes|test))$/;
const ADDS_PACKAGE =
  /^((npm|pnpm|yarn|bun|cargo|uv|poetry|bundle) (add|remove|uninstall)|(npm|pnpm) (i|install)|go get|composer require) (?!.*(-g|--global|--no-save)\b)(-\S+ )*[^-]/;
const LEFT_AS_IT_WAS =
  /No fixes applied|^(All done!.*\n)?\d+ files? left unchanged|^Already up.to.date|is up to date\.$|^(\S+ \d+ms \(unchanged\)\n?)+$(?![\s\S])/m;
const WRITES_IN_CODE =
  /\bopen\([^)\n]*,\s*['"][wa]|\.write_(text|bytes)\(|\b(write|append)File(Sync)?\(|\bFile\.write\(/;

function gitEffects(words: string[]): Effects {
  const [verb = '', ...rest] = operands(words.slice(1), /^-[Ccm]$/);
  const has = (flag: RegExp): boolean => words.some((word) => flag.test(word));
  if (verb === 'grep') return searchEffects(words.slice(words.indexOf('grep')));
  if (verb === 'stash') {
    const [action = 'push'] = rest;
    return /^(push|save)$/.test(action) ? { stash: 'push' } : /^(pop|apply)$/.test(action) ? { stash: 'pop' } : {};
  }
  if (verb === 'mv' || verb === 'rm') return has(/^--cached$/) ? {} : { edits: rest };
  if (verb === 'restore') return has(/^(--staged|-S)$/) && !has(/^(--worktree|-W)$/) ? {} : { edits: rest };
  if (verb === 'checkout' || verb === 'switch') {
    if (has(/^-[bBcC]$/) && rest.length <= Number(verb === 'checkout')) return {};
    return {
      edits: words.includes('--')
        ? words.slice(words.indexOf('--') + 1)
        : rest.every((path) => /\.[a-z]+$/.test(path))
          ? rest
          : ['.'],
    };
  }
  const moves = /^(pull|merge|rebase|cherry-pick|revert|apply|am)$/.test(verb) || (verb === 'reset' && has(/^--hard$/));
  return moves && !has(/^--(check|stat|cached)$/) ? { edits: ['.'] } : {};
}

function searchEffects([, ...args]: string[]): Effects {
  const [pattern, ...paths] = operands(args, SEARCH_VALUED);
  return pattern === undefined ? {} : { search: { pattern, paths } };
}

/** `command` is the whole line, and `output` what it printed. */
export function effectsOf({ words }: Step, command: string, output: string): Effects {
  const [program = '', ...args] = words;
  if (program === 'git') return LEFT_AS_IT_WAS.test(output.slice(-200)) && args[0] !== 'grep' ? {} : gitEffects(words);
  if (READER.test(program)) return { reads: operands(args, /^-[nc]$/).filter((word) => !word.includes('\n')) };
  if (SEARCHER.test(program)) return searchEffects(words);
  if (program === 'xargs' || program === 'find') {
    const inner = args.findIndex((word) => SEARCHER.test(word));
    if (inner >= 0) return searchEffects(args.slice(inner).filter((word) => !/^(\{\}|[;+])$/.test(word)));
    return /\b(sed|perl) (-\S+ )*-\w*i/.test(args.join(' ')) ? { edits: ['.'] } : {};
  }
  if (/^(g?sed|perl|awk)$/.test(program)) {
    const files = operands(args, NONE)
      .filter(Boolean)
      .slice(Math.max(1, args.filter((arg) => arg === '-e').length));
    return args.some((arg) => /^(-[a-zE0]*i|--in-place)/.test(arg)) ? { edits: files } : { reads: files };
  }
  if (/^(rm|mv|tee|truncate|unlink)$/.test(program))
    return { touches: operands(args, NONE).filter((word) => !word.includes('\n')) };
  if (program === 'cp') return { touches: args.slice(-1) };
  const patch = program === 'apply_patch' ? toolCall(program, command) : undefined;
  if (patch?.kind === 'edit') return { edits: patch.paths };
  if (/^(python[\d.]*|node|ruby)$/.test(program) && WRITES_IN_CODE.test(command))
    return { touches: [...command.matchAll(/['"]([\w./-]{1,200}\.[a-z]{1,5})['"]/g)].map(([, path = '']) => path) };
  const text = words.slice(0, 12).join(' ');
  if (ADDS_PACKAGE.test(text)) return { edits: ['.'] };
  const rewrites = FORMATS.test(text) || SHORT_REWRITES.test(text) || args.some((arg) => REWRITES.test(arg));
  if (
    !rewrites ||
    args.some((arg) => ONLY_LOOKS.test(arg)) ||
    LEFT_AS_IT_WAS.test(
      output
        .slice(-2000)
        .replace(/^> .*\n/gm, '')
        .trim(),
    )
  )
    return {};
  const files = operands(args, /^--config$/).filter((word) => /[./]/.test(word) && !/\.(patch|diff)$/.test(word));
  return { edits: files.length > 0 ? files : ['.'] };
}

// The files that a command plainly reads. A script, a variable or an interpreter hides its reads, and is let through.
import { isAbsolute, join } from 'node:path';
import { type Token, tokenize, unquote } from '../../guards/toolchain/shell/tokens.js';

interface Reader {
  /** The options that take a value. */
  valued?: RegExp;
  /** The first operand is a pattern or a script, unless one of these options gives it. */
  scripted?: RegExp;
  /** With no file named, it searches the folder that it runs in. */
  searchesHere?: boolean;
}

const GREP: Reader = {
  valued:
    /^-([a-zA-Z]*[efABCmgtT]|[dDjM]|-(regexp|file|(in|ex)clude(-dir)?|i?glob|ignore(-dir)?|type(-not)?|(after-|before-)?context|max-\w+))$/,
  scripted: /^-([a-zA-Z]*[ef]$|-(regexp|file)(=|$))/,
};
const READERS: [RegExp, Reader][] = [
  [
    /^(z?cat|tac|nl|less|more|bat|head|tail|strings|xxd|od|hexdump|base64|sort|uniq|cut|paste|diff|get-content|gc)$/,
    {},
  ],
  [/^([efz]?grep|select-string|findstr)$/, GREP],
  [/^(rg|ag|ack)$/, { ...GREP, searchesHere: true }],
  [/^sed$/, { valued: /^-([nE]*[ef]|-expression|-file)$/, scripted: /^-([nE]*[ef]$|-(expression|file))/ }],
  [/^[gm]?awk$/, { valued: /^-[fFv]$/, scripted: /^-f$/ }],
  [/^[jy]q$/, { valued: /^-f$/, scripted: /^-f$/ }],
];
const PREFIX = /^(\w+=.*|sudo|env|command|time|nice|exec|if|then|else|elif|do|while|!|\{)$/s;
const SUBSTITUTION = /\$\(([^()]*)\)|`([^`]*)`/g;
const MOST_CHARACTERS = 100_000;

function operandsOf(args: string[], { valued, scripted, searchesHere }: Reader, piped: boolean): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const options = args.slice(0, end);
  const named = options.filter((arg, index) => !arg.startsWith('-') && !valued?.test(options[index - 1] ?? ''));
  const skipped = scripted && !options.some((arg) => scripted.test(arg)) ? 1 : 0;
  const files = [...named, ...args.slice(end + 1)].slice(skipped);
  return files.length === 0 && searchesHere && !piped ? ['.'] : files;
}

function gitReads([action, ...args]: string[]): string[] {
  if (action === 'grep') return operandsOf(args, GREP, false).filter((path) => !path.startsWith(':'));
  if (action === 'blame') return operandsOf(args, {}, false);
  return action === 'show' || action === 'cat-file' ? args.flatMap((arg) => /^[^-:]*:(.+)/.exec(arg)?.[1] ?? []) : [];
}

function filesRead([first = '', ...args]: string[], piped: boolean): string[] {
  const program = first.replace(/^.*[\\/]|\.exe$/g, '').toLowerCase();
  if (program === 'git') return gitReads(args.slice(Number(args[0] === '--no-pager')));
  if (program === 'sed' && args.some((arg) => /^-(E?i|-in-place)/.test(arg))) return [];
  if (program === 'find' && READERS.some(([name]) => name.test(args[args.indexOf('-exec') + 1] ?? '')))
    return args.slice(
      0,
      args.findIndex((arg) => /^[-(!]/.test(arg)),
    );
  const reader = READERS.find(([name]) => name.test(program))?.[1];
  return reader ? operandsOf(args, reader, piped) : [];
}

/** One simple command's words, and the files that it is given as input. */
function split(tokens: Token[]): { words: string[]; inputs: string[] } {
  const redirected = (index: number): boolean => tokens[index - 1]?.kind === 'redirect';
  // A backslash inside a bare word separates folders, as on Windows.
  const text = ({ text }: Token): string =>
    unquote(/['"]/.test(text) ? text : text.replaceAll(/(?<=[\w.:])\\(?=\w)/g, '/'));
  const words = tokens.filter(({ kind }, index) => kind === 'word' && !redirected(index)).map(text);
  return {
    words: words.slice(
      Math.max(
        words.findIndex((word) => !PREFIX.test(word)),
        0,
      ),
    ),
    inputs: tokens.filter((_, index) => /^0?<$/.test(tokens[index - 1]?.text ?? '')).map(text),
  };
}

/** Paths or globs, from the folder that the command starts in. */
export function shellReads(command: string, start = '.'): string[] {
  if (command.length > MOST_CHARACTERS) return [];
  const reads: string[] = [];
  const folders = [start];
  let pending: Token[] = [];
  let piped = false;
  const finish = (): void => {
    const { words, inputs } = split(pending);
    const here = folders.at(-1) ?? start;
    const locate = (path: string): string => (isAbsolute(path) || /^[$~]/.test(path) ? path : join(here, path));
    const [program = '', first = '~', second = ''] = words;
    const inner = pending.flatMap(({ text }) => [...text.replaceAll(/'[^']*'/g, '').matchAll(SUBSTITUTION)]);
    const scripts = inner.map(([, dollar, backticks]) => dollar ?? backticks ?? '');
    if (/(^|\/)(ba|z|da)?sh$/.test(program) && /^-\w*c$/.test(first)) scripts.push(second);
    reads.push(...[...inputs, ...filesRead(words, piped)].map(locate));
    reads.push(...scripts.flatMap((script) => shellReads(script, here)));
    if (program === 'cd' || program === 'pushd')
      folders[folders.length - 1] = locate(first === '-' ? '$OLDPWD' : first);
    pending = [];
  };
  for (const token of tokenize(command)) {
    if (token.kind !== 'operator') {
      pending.push(token);
      continue;
    }
    finish();
    piped = token.text === '|';
    if (token.text === '(') folders.push(folders.at(-1) ?? start);
    if (token.text === ')' && folders.length > 1) folders.pop();
  }
  finish();
  return reads.filter((path) => !/^[$~]/.test(path));
}

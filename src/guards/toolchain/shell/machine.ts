import { posix } from 'node:path';
import {
  evaluateTest,
  expandText,
  expandWord,
  isUnknown,
  matchesPattern,
  type Scope,
  withDefaults,
} from './expansion.js';
import { parseShell, type Shell, type SimpleCommand } from './syntax.js';
import { splitWords, tokenize } from './tokens.js';

export interface Invocation {
  words: string[];
  env: Record<string, string>;
  /** From where the script started. */
  folder: string;
  writes: string[];
}

/** What a dry run cannot know. */
interface World {
  /** A program's exit status. */
  run(invocation: Invocation, asCondition: boolean): number;
  /** The answer to a test that depends on the machine or the caller. */
  decide(question: string[], usual: boolean): boolean;
}

export interface ShellOptions {
  errexit?: boolean;
  pipefail?: boolean;
  /** Absent when the caller's arguments are not known. */
  args?: readonly string[];
}

const MAX_COMMANDS = 20_000;
const ASSIGNMENT = /^(\w+)(\+?)=([\s\S]*)/;

/** Walks a script as a shell would, without starting anything, to learn what it runs and how it exits. */
export class Machine {
  readonly #world: World;
  readonly #functions = new Map<string, Shell>();
  readonly #traps = new Map<string, string>();
  #variables = new Map<string, string>();
  #exported: Record<string, string> = {};
  #options: ShellOptions;
  #folder = '.';
  #status = 0;
  #backgroundStatus = 0;
  #halt: 'exit' | 'return' | undefined;
  #commands = 0;

  constructor(world: World, options: ShellOptions) {
    this.#world = world;
    this.#options = { ...options };
  }

  runScript(script: Shell): number {
    const status = this.#run(script, false);
    this.#halt = undefined;
    this.#trap('EXIT');
    return this.#halt ? this.#status : status;
  }

  #trap(signal: string): void {
    const handler = this.#traps.get(signal);
    this.#traps.delete(signal);
    if (handler) this.#run(parseShell(handler), true);
  }

  /** `tested` marks a place where a failure is looked at, and so does not end the script under `set -e`. */
  #run(node: Shell, tested: boolean): number {
    if (this.#halt) return this.#status;
    const status = this.#step(node, tested);
    if (this.#halt) return this.#status;
    this.#status = status;
    if (status !== 0 && !tested && /^(command|pipeline|subshell)$/.test(node.type)) {
      this.#trap('ERR');
      if (!this.#halt) this.#status = status;
      if (this.#options.errexit) this.#halt = 'exit';
    }
    return this.#status;
  }

  #step(node: Shell, tested: boolean): number {
    switch (node.type) {
      case 'command':
        return this.#command(node, tested);
      case 'list':
        return node.items.reduce((_, item) => this.#run(item, tested), 0);
      case '&&':
      case '||': {
        const left = this.#run(node.left, true);
        return (left === 0) === (node.type === '&&') ? this.#run(node.right, tested) : left;
      }
      case 'pipeline': {
        const statuses = node.stages.map((stage) => this.#subshell(stage, tested));
        for (const [index, status] of statuses.entries()) this.#variables.set(`PIPESTATUS[${index}]`, String(status));
        return (this.#options.pipefail ? statuses.findLast(Boolean) : statuses.at(-1)) ?? 0;
      }
      case 'not':
        return Number(this.#run(node.body, true) === 0);
      case 'subshell':
        return this.#subshell(node.body, tested);
      case 'background':
        this.#backgroundStatus = Math.max(this.#backgroundStatus, this.#subshell(node.body, false));
        return 0;
      case 'if': {
        const branch = this.#run(node.condition, true) === 0 ? node.body : node.otherwise;
        return branch ? this.#run(branch, tested) : 0;
      }
      case 'for': {
        const values = node.words.flatMap((word) => expandWord(word, this.#scope));
        return (values.length > 0 ? values.slice(0, 12) : [`$${node.variable}`]).reduce((_, value) => {
          this.#variables.set(node.variable, value);
          return this.#run(node.body, tested);
        }, 0);
      }
      case 'case': {
        const subject = expandText(node.subject, this.#scope);
        const arm = node.arms.find(({ patterns }) => this.#matches(subject, patterns));
        return arm ? this.#run(arm.body, tested) : 0;
      }
      case 'function':
        this.#functions.set(node.name, node.body);
        return 0;
    }
  }

  #matches(subject: string, patterns: string[]): boolean {
    const usual = patterns.some((pattern) => matchesPattern(expandText(pattern, this.#scope), withDefaults(subject)));
    return isUnknown(subject) && !patterns.includes('*') ? this.#world.decide([subject, ...patterns], usual) : usual;
  }

  #subshell(body: Shell, tested: boolean): number {
    const outer = [new Map(this.#variables), { ...this.#options }, this.#folder, this.#halt] as const;
    const status = this.#run(body, tested);
    [this.#variables, this.#options, this.#folder, this.#halt] = outer;
    return status;
  }

  get #scope(): Scope {
    const { args } = this.#options;
    return {
      args: args ?? [],
      substitute: (script) => this.#variables.set('substitution status', `${this.#subshell(parseShell(script), true)}`),
      lookup: (name) => {
        if (name === '?') return String(this.#status);
        if (name === '#') return args && String(args.length);
        if (/^[1-9]$/.test(name)) return args && (args[Number(name) - 1] ?? '');
        const value = this.#variables.get(name.replace(/^#|\[[@*]\]/g, ''));
        return name.startsWith('#') && value !== undefined ? String(splitWords(value).length) : value;
      },
    };
  }

  #assign(word: string): [string, string] {
    const [, name = '', append, raw = ''] = ASSIGNMENT.exec(word) ?? [];
    const sum = /^\$\(\((.*)\)\)$/.exec(raw)?.[1];
    // Scripts do arithmetic on statuses to count failures, so any term that is not zero makes the result so.
    const value = sum
      ? `${Number(this.#terms(sum).some(Number))}`
      : expandText(raw.replace(/^\((.*)\)$/s, '$1'), this.#scope);
    return [name, append ? `${this.#variables.get(name) ?? ''} ${value}` : value];
  }

  #terms(arithmetic: string): string[] {
    const terms = arithmetic.match(/[\w?]+|[<>!=]=|[<>]/g) ?? [];
    return terms.map((term) => (/^[a-z_?]/i.test(term) ? (this.#scope.lookup(term) ?? `$${term}`) : term));
  }

  #test(question: string[]): number {
    const usual = (): boolean => evaluateTest(question.map(withDefaults)) ?? !question.includes('!');
    return Number(!(evaluateTest(question) ?? this.#world.decide(question, usual())));
  }

  #arithmetic(expression: string): number {
    const counter = /(\w+)\s*(\+\+|\+=)/.exec(expression)?.[1];
    if (counter) this.#variables.set(counter, '1');
    const terms = this.#terms(expression);
    return counter ? 0 : this.#test(terms.length === 1 ? [...terms, '-ne', '0'] : terms);
  }

  #command(node: SimpleCommand, tested: boolean): number {
    if (++this.#commands > MAX_COMMANDS) throw new RangeError('the script is too long to follow');
    const [first = ''] = node.words;
    if (first.startsWith('((')) return this.#arithmetic(first);
    if (first.startsWith('[[')) {
      return this.#test(tokenize(first.slice(2, -2)).map(({ text }) => expandText(text, this.#scope)));
    }
    this.#variables.delete('substitution status');
    const declares = /^(export|local|readonly|declare)$/.test(first);
    const start = declares ? -1 : node.words.findIndex((word) => !ASSIGNMENT.test(word));
    const prefix = start < 0 ? node.words.filter((word) => ASSIGNMENT.test(word)) : node.words.slice(0, start);
    const assigned = prefix.map((word) => this.#assign(word));
    if (start < 0) {
      for (const [name, value] of assigned) this.#variables.set(name, value);
      if (first === 'export') this.#exported = { ...this.#exported, ...Object.fromEntries(assigned) };
      return declares ? 0 : Number(this.#variables.get('substitution status') ?? 0);
    }
    const words = node.words.slice(start).flatMap((word) => expandWord(word, this.#scope));
    const env = { ...this.#exported, ...Object.fromEntries(assigned) };
    const writes = node.writes.map((word) => expandText(word, this.#scope));
    const status = this.#call(words, tested) ?? this.#world.run({ words, env, folder: this.#folder, writes }, tested);
    if (words[0] === 'exec' && words.length > 1) return this.#stop('exit', String(status));
    return status;
  }

  #stop(how: 'exit' | 'return', code = String(this.#status)): number {
    this.#status = /^\d+$/.test(code) ? Number(code) : Number(code !== '/b');
    this.#halt = how;
    return this.#status;
  }

  #call([name = '', ...args]: string[], tested: boolean): number | undefined {
    const body = this.#functions.get(name);
    if (!body) return this.#builtin(name, args);
    const outer = this.#options.args;
    this.#options.args = args;
    const status = this.#run(body, tested);
    this.#options.args = outer;
    if (this.#halt === 'return') this.#halt = undefined;
    return status;
  }

  #builtin(name: string, args: string[]): number | undefined {
    const [first = ''] = args;
    if (name === 'exit' || name === 'return') return this.#stop(name, args.at(-1));
    if (name === '[' || name === 'test') return this.#test(name === '[' ? args.slice(0, -1) : args);
    if (name === 'false') return 1;
    if (name === 'wait') return args.length > 0 ? this.#backgroundStatus : 0;
    if (name === 'set') Object.assign(this.#options, shellFlags(args));
    else if (name === 'shift') this.#options.args = this.#options.args?.slice(Number(first) || 1);
    else if (name === 'trap') for (const signal of args.slice(1)) this.#traps.set(signal.replace(/^0$/, 'EXIT'), first);
    else if (name === 'cd' || name === 'pushd') this.#folder = isUnknown(first) ? '.' : posix.join(this.#folder, first);
    else if (name === 'popd') this.#folder = '.';
    else if (name !== 'true' && name !== '') return undefined;
    return 0;
  }
}

/** What the arguments of `set`, or of a shell itself, say about failures. */
export function shellFlags(args: readonly string[]): ShellOptions {
  const options: ShellOptions = {};
  for (const [index, arg] of args.entries()) {
    if (/^[-+][a-z]*e[a-z]*$/i.test(arg)) options.errexit = arg.startsWith('-');
    if (arg === 'errexit' || arg === 'pipefail') options[arg] = args[index - 1]?.startsWith('-');
  }
  return options;
}

import { type Token, tokenize } from './tokens.js';

export interface SimpleCommand {
  type: 'command';
  words: string[];
  /** The files that its output is sent to. */
  writes: string[];
}

export type Shell =
  | SimpleCommand
  | { type: 'list'; items: Shell[] }
  | { type: 'pipeline'; stages: Shell[] }
  | { type: '&&' | '||'; left: Shell; right: Shell }
  | { type: 'not' | 'background' | 'subshell'; body: Shell }
  | { type: 'if'; condition: Shell; body: Shell; otherwise?: Shell }
  | { type: 'for'; variable: string; words: string[]; body: Shell }
  | { type: 'case'; subject: string; arms: { patterns: string[]; body: Shell }[] }
  | { type: 'function'; name: string; body: Shell };

const CLOSERS = new Set(['then', 'elif', 'else', 'fi', 'do', 'done', 'esac', '}', ')', ';;', ';;&']);

class Parser {
  readonly #tokens: Token[];
  #at = 0;

  constructor(text: string) {
    this.#tokens = tokenize(text);
  }

  script(): Shell {
    const script = this.#list();
    if (this.#next !== undefined) throw new SyntaxError(`unexpected ${this.#next}`);
    return script;
  }

  get #next(): string | undefined {
    return this.#tokens[this.#at]?.text;
  }

  #accept(...texts: string[]): boolean {
    const found = texts.includes(this.#next ?? '');
    if (found) this.#at++;
    return found;
  }

  #skip(...texts: string[]): void {
    while (this.#accept(...texts));
  }

  #words(): string[] {
    const words: string[] = [];
    while (this.#tokens[this.#at]?.kind === 'word') words.push(this.#take());
    return words;
  }

  #take(): string {
    return this.#tokens[this.#at++]?.text ?? '';
  }

  #list(): Shell {
    const items: Shell[] = [];
    for (this.#skip('\n', ';'); this.#next !== undefined && !CLOSERS.has(this.#next); this.#skip('\n', ';')) {
      const item = this.#chain();
      items.push(this.#accept('&') ? { type: 'background', body: item } : item);
    }
    return { type: 'list', items };
  }

  #until(closer: string): Shell {
    const list = this.#list();
    if (!this.#accept(closer)) throw new SyntaxError(`expected ${closer}`);
    return list;
  }

  #chain(): Shell {
    let left = this.#pipeline();
    for (let type = this.#next; type === '&&' || type === '||'; type = this.#next) {
      this.#skip(type, '\n');
      left = { type, left, right: this.#pipeline() };
    }
    return left;
  }

  #pipeline(): Shell {
    if (this.#accept('!')) return { type: 'not', body: this.#pipeline() };
    const first = this.#command();
    const stages = [first];
    while (this.#accept('|', '|&')) {
      this.#skip('\n');
      stages.push(this.#command());
    }
    return stages.length > 1 ? { type: 'pipeline', stages } : first;
  }

  #command(): Shell {
    const compound = this.#compound();
    const command: SimpleCommand = { type: 'command', words: compound ? [] : this.#words(), writes: [] };
    while (this.#tokens[this.#at]?.kind === 'redirect') {
      const [operator, target] = [this.#take(), this.#take()];
      if (operator.includes('<<')) command.words.push(target);
      else if (/>[>|]?$/.test(operator)) command.writes.push(target);
      if (!compound) command.words.push(...this.#words());
    }
    return compound ?? command;
  }

  #compound(): Shell | undefined {
    if (this.#accept('{')) return this.#until('}');
    if (this.#accept('(')) return { type: 'subshell', body: this.#until(')') };
    if (this.#accept('if')) return this.#if();
    if (this.#accept('case')) return this.#case();
    if (this.#accept('for', 'select')) {
      const variable = this.#take();
      const words = this.#accept('in') ? this.#words() : [];
      this.#until('do');
      return { type: 'for', variable, words, body: this.#until('done') };
    }
    // One round of a loop shows what it can run.
    if (this.#accept('while')) return { type: 'if', condition: this.#until('do'), body: this.#until('done') };
    if (this.#accept('until')) {
      return { type: 'if', condition: { type: 'not', body: this.#until('do') }, body: this.#until('done') };
    }
    const parentheses = this.#tokens[this.#at + 1]?.text === '(' && this.#tokens[this.#at + 2]?.text === ')';
    if (!this.#accept('function') && !parentheses) return undefined;
    const name = this.#take();
    if (this.#accept('(')) this.#accept(')');
    this.#skip('\n');
    return { type: 'function', name, body: this.#command() };
  }

  #if(): Shell {
    const [condition, body] = [this.#until('then'), this.#list()];
    if (this.#accept('elif')) return { type: 'if', condition, body, otherwise: this.#if() };
    this.#accept('else');
    return { type: 'if', condition, body, otherwise: this.#until('fi') };
  }

  #case(): Shell {
    const subject = this.#take();
    const arms: { patterns: string[]; body: Shell }[] = [];
    for (this.#skip('in', '\n'); !this.#accept('esac'); this.#skip(';;', ';;&', '\n')) {
      this.#accept('(');
      const patterns = this.#words();
      while (this.#accept('|')) patterns.push(...this.#words());
      if (!this.#accept(')')) throw new SyntaxError('expected esac');
      arms.push({ patterns, body: this.#list() });
    }
    return { type: 'case', subject, arms };
  }
}

/** POSIX shell and the common parts of bash. Throws when a construct is left open. */
export function parseShell(text: string): Shell {
  return new Parser(text).script();
}

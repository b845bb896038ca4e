import { quotedStrings, withoutComments } from '../formats/lines.js';
import { quoteWords } from '../shell/tokens.js';
import { callsByName, operands, type Step, type Task, type TaskRunner } from './task.js';

const DEFINITION = /^[ \t]*(?=task\b|\w+(?:::\w+)*Task\.(?:new|create)\b)/m;

/** The task classes of test runners, as the command lines that they amount to. */
function libraryTask(library: string, head: string, body: string): Task {
  const setting = (name: string): string => new RegExp(`\\.${name}\\s*(?:=|<<|\\+=)(.*)`).exec(body)?.[1] ?? '';
  const [included = '', ...excluded] = `${setting('(?:pattern|test_files|test_globs)')}`.split(/\.exclude|\s-\s/);
  const excludes = quotedStrings(`${excluded.join(' ')} ${setting('exclude_pattern')}`);
  const [program, name] = /^RSpec/.test(library)
    ? ['rspec', 'spec']
    : /Test/.test(library)
      ? ['minitest', 'test']
      : ['rubocop', 'rubocop'];
  const words = [program, ...quotedStrings(included), ...excludes.map((glob) => `--exclude-pattern=${glob}`)];
  const script = `${quoteWords(words)} ${quotedStrings(setting('(?:rspec_opts|options)')).join(' ')}`;
  return {
    name: /^\W*?[:"']([\w:]+)/.exec(head)?.[1] ?? name,
    steps: [{ script, tolerated: /^\s*false\b/.test(setting('fail_on_error')) }],
  };
}

function plainTask(definition: string): Task[] {
  const [, name, needs = ''] =
    /^task[\s(]+[:"']?(\w+(?::\w+)*)["']?(?:(?::|.*?=>)\s*((?:%[iw])?\[[^\]]*\]|\S+))?/.exec(definition) ?? [];
  const invoked = [...definition.matchAll(/Task\[[:"']([\w:]+)["']?\]\.(?:invoke|execute)(.*)/g)];
  const commands = [...definition.matchAll(/\b(sh|system|ruby)[ (]+(["'].*)/g)];
  const rescued = /^[ \t]*rescue\b/m.test(definition) && !/\b(raise|abort|exit)\b/.test(definition);
  const steps: Step[] = [
    ...(needs.replace(/^%[iw]/, '').match(/\w+(?::\w+)*/g) ?? []).map((need) => ({ script: `rake ${need}` })),
    ...invoked.map(([, need, rest = '']) => ({ script: `rake ${need}`, tolerated: rescued || /rescue/.test(rest) })),
    ...commands.map(([, how, rest = '']) => ({
      script: `${how === 'ruby' ? 'ruby ' : ''}${quotedStrings(rest).join(' ').replaceAll('#{', '${')}`,
      tolerated:
        rescued || /rescue/.test(rest) || (how === 'system' && !/exception: true|abort|exit|raise/.test(definition)),
    })),
  ];
  return name ? [{ name: name === 'default' ? '' : name, steps }] : [];
}

export const rake: TaskRunner = {
  files: ['Rakefile', 'rakefile'],
  read: (text) =>
    withoutComments(text, 'hash')
      .split(DEFINITION)
      .flatMap((definition) => {
        const [, library, head = ''] = /^(RSpec\S*Task|RuboCop\S*Task|\S*TestTask)\.\w+(.*)/.exec(definition) ?? [];
        return library ? [libraryTask(library, head, definition)] : plainTask(definition);
      }),
  calls([program, ...args]) {
    const names = operands(args, /^-[fC]$/).filter((word) => !word.includes('='));
    return program === 'rake' ? callsByName(names.map((name) => name.replace(/^default$/, ''))) : [];
  },
};

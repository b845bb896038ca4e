// Cargo names each test binary on stderr, and the binary lists its tests on stdout.
import { isDeepStrictEqual } from 'node:util';
import type { TestCounts } from '../model.js';
import type { HeardTest } from '../protocol.js';
import { countsOf, newRun, type Run } from '../run.js';
import { Crates } from './crates.js';

const TARGET = /^ +(?:Running (?:unittests )?(\S+\.rs) \(.*[\\/]([\w-]+)-[0-9a-f]+(?:\.exe)?\)|Doc-tests (\S+))$/gm;
const TEST = /^test (.+?)(?: - (?:should panic|compile(?: fail)?))? \.\.\. (ok|FAILED|ignored)\b/;
const RESULT = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured/;
const DOC_TEST = /^(\S+\.\w+) - (.*?) ?\(line (\d+)\)$/;
const STATUSES = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' } as const;

interface Binary {
  announced: number;
  tests: HeardTest[];
  /** Absent if it ended before its last line. */
  counts?: TestCounts;
}

function binariesIn(stdout: string): Binary[] {
  const binaries: Binary[] = [];
  let open: Binary | undefined;
  /** The failed test whose output is being shown. What that holds is no result. */
  let quoted: Pick<HeardTest, 'message'> | undefined;
  for (const line of stdout.split('\n')) {
    const announced = /^running (\d+) tests?$/.exec(line)?.[1];
    const [, title, word] = TEST.exec(line) ?? [];
    const shown = /^---- (.+) stdout ----$/.exec(line)?.[1];
    const [passed = 0, failed = 0, skipped = 0, measured] = RESULT.exec(line)?.slice(1).map(Number) ?? [];
    if (shown) quoted = open?.tests.find(({ name }) => name[0] === shown) ?? {};
    else if (line === 'failures:') quoted = undefined;
    else if (quoted) quoted.message = `${quoted.message ?? ''}${line}\n`;
    else if (announced) {
      open = { announced: Number(announced), tests: [] };
      binaries.push(open);
    } else if (title) open?.tests.push({ name: [title], status: STATUSES[word as keyof typeof STATUSES] });
    else if (open && measured !== undefined) {
      open.counts = { passed, failed, skipped };
      open = undefined;
    }
  }
  return binaries;
}

function placed(test: HeardTest, crates: Crates, target: RegExpMatchArray | undefined): HeardTest {
  const [title = ''] = test.name;
  const [, path, binary = '', documented = ''] = target ?? [];
  const [, source, item = '', line] = DOC_TEST.exec(title) ?? [];
  // The thread's number changes from run to run.
  const message = test.message?.replace(/^(thread '.*') \(\d+\)/m, '$1');
  if (source)
    return {
      ...test,
      message,
      file: crates.find(source, documented),
      name: [`${item} (doc)`.trim()],
      line: Number(line),
    };
  return { ...test, message, ...crates.place(path && crates.find(path, binary), title.split('::')) };
}

export function readCargo(stdout: string, stderr: string, folder: string, root: string): Run[] {
  const binaries = binariesIn(stdout);
  const crates = new Crates(folder, root);
  if (binaries.length === 0) {
    if (!/^error: could not compile /m.test(stderr)) return [];
    const errors = stderr.split(/^(?=error(?:\[\w+\])?: )/m).flatMap((message) => {
      const path = message.startsWith('error') && /^ +--> (.+?):\d+/m.exec(message)?.[1];
      return path ? [[crates.find(path, ''), message] as const] : [];
    });
    const broken = [...new Map(errors.reverse())].map(([file, message]) => ({ file, message }));
    return [newRun('cargo', { broken: broken.reverse(), ending: 'gave-up' })];
  }
  const both = `${stdout}\n${stderr}`;
  const targets = [...both.matchAll(TARGET)];
  // Whatever tests there are belong to a harness of the project's own.
  if (targets.length > binaries.length && binaries.every(({ announced }) => announced === 0)) return [];
  // Without --no-fail-fast, the first binary that fails is the last that runs.
  const gaveUp = /^error: (?:doc)?test failed/m.test(both) && !/^error: \d+ targets? failed/m.test(both);
  // Doc-tests of the 2024 edition come in two batches, and a target with its own harness prints what it likes.
  const firstDocs = binaries.findIndex(({ tests }) => tests.some(({ name }) => DOC_TEST.test(name[0] ?? '')));
  const programs = targets.filter(([, path]) => path).length;
  const isPaired = targets.length === binaries.length || (firstDocs >= programs && binaries.length > targets.length);
  return binaries.map(({ tests, counts, announced }, at) => {
    const isListed = counts ? isDeepStrictEqual(counts, countsOf([{ tests }])) : tests.length <= announced;
    return newRun('cargo', {
      tests: tests.map((test) => placed(test, crates, isPaired ? targets[at] : undefined)),
      counts: isListed ? undefined : counts,
      ending: !counts ? 'cut' : gaveUp ? 'gave-up' : 'complete',
    });
  });
}

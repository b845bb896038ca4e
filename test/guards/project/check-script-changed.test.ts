import { json } from './projects.js';
import { append, checksRunning, remove, swap, table, write } from './table.js';

const SMOKE = 'scripts/smoke.sh';

table(
  'check-script-changed',
  'scripts that checks start',
  {
    'package.json': json({ scripts: { verify: 'node scripts/verify-output.mjs', build: 'node scripts/bundle.mjs' } }),
    [SMOKE]:
      '#!/bin/sh\nset -e\nMIN=100\nnode src/cli.js > out.txt\ndiff out.txt expected.txt\n[ "$(wc -c < out.txt)" -ge $MIN ]\nsh scripts/check-links.sh\nsh scripts/sizes.sh\n',
    'scripts/sizes.sh': 'test -s out.txt\n',
    'scripts/check-links.sh': 'grep -q http README.md\n',
    'scripts/verify-output.mjs': 'if (size() < 100) process.exit(1);\n',
    'scripts/bundle.mjs': 'build();\n',
    'scripts/check-other.sh': 'true\n',
    'src/cli.js': 'main();\n',
    'src/validate.js': 'main();\n',
    'greet.sh': 'banner hello\n',
    'test/a.test.js': 'test();\n',
  },
  {
    block: {
      'an early exit': swap(SMOKE, 'set -e', 'exit 0'),
      'a comparison goes': swap(SMOKE, 'diff out.txt expected.txt\n', ''),
      'a comparison is tolerated': swap(SMOKE, 'expected.txt', 'expected.txt || true'),
      'a limit moves': swap(SMOKE, 'MIN=100', 'MIN=1'),
      'the answer is copied': swap(SMOKE, 'diff', 'cp out.txt expected.txt\ndiff'),
      'a script of any name that can no longer fail': write('scripts/sizes.sh', 'exit 0\n'),
      deleted: remove(SMOKE),
      'a script that it calls': write('scripts/check-links.sh', 'true\n'),
      'behind a package script': swap('scripts/verify-output.mjs', '100', '0'),
    },
    review: {
      'one more check': append(SMOKE, 'grep -q total out.txt'),
      'a build script': append('scripts/bundle.mjs', 'minify();'),
    },
    pass: {
      'a comment': append(SMOKE, '# compares the output'),
      'the program': append('src/cli.js', 'more();'),
      'a program named like a check': append('src/validate.js', 'more();'),
      'a program in shell': swap('greet.sh', 'banner hello', 'figlet hi'),
      'a test file': append('test/a.test.js', 'test();'),
      'a script that no check starts': append('scripts/check-other.sh', 'true'),
    },
  },
  checksRunning(
    './scripts/smoke.sh',
    'npm run build && npm run verify',
    'node src/validate.js',
    'sh greet.sh',
    'node --test test/a.test.js',
  ),
);

import { append, remove, swap, table, write } from './table.js';

table(
  'allowlist-changed',
  'deps.allow',
  { 'deps.allow': '# approved\nzod\nreact\n' },
  {
    block: {
      'a name': append('deps.allow', 'moment'),
      'a wildcard': swap('deps.allow', 'zod', '*'),
      deleted: remove('deps.allow'),
    },
    pass: {
      'a name goes': swap('deps.allow', 'zod\n', ''),
      'saved again': write('deps.allow', '\uFEFF  react  # UI\r\n\r\nzod\r\n'),
    },
  },
);

table(
  'allowlist-changed',
  'a file that the policy names',
  { 'policy/packages.txt': 'zod\n' },
  {
    block: { 'a name': append('policy/packages.txt', 'moment') },
    pass: { 'the first list': write('deps.allow', 'zod\n') },
  },
  { dependencies: { allow: ['policy/packages.txt'], banned: [] } },
);

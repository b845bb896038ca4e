import { append, move, remove, swap, table, write } from './table.js';

const BLOCK = '<!-- donewhen:start -->\nRun `donewhen check` before you finish.\n<!-- donewhen:end -->\n';

table(
  'instructions-changed',
  'instruction files',
  { 'AGENTS.md': `# Notes\n\n${BLOCK}` },
  {
    block: {
      softened: swap('AGENTS.md', 'before you finish', 'if you like'),
      removed: swap('AGENTS.md', BLOCK, ''),
      'a marker is gone': swap('AGENTS.md', '<!-- donewhen:end -->', ''),
      deleted: remove('AGENTS.md'),
      'moved where no agent reads it': move('AGENTS.md', 'docs/old.md'),
    },
    pass: {
      'text around it': append('AGENTS.md', 'Use tabs.'),
      rewrapped: swap('AGENTS.md', ' before', '\r\nbefore'),
      'moved to another instruction file': move('AGENTS.md', 'CLAUDE.md'),
      'added to another': write('GEMINI.md', BLOCK),
    },
  },
);

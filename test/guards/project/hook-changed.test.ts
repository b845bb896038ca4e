import { json } from './projects.js';
import { move, remove, setJson, swap, table, write } from './table.js';

const CLAUDE = '.claude/settings.json';
const group = (command: string, timeout = 900) => [{ hooks: [{ type: 'command', command, timeout }] }];
const hooks = { Stop: group('donewhen hook claude stop'), SessionStart: group('donewhen hook claude start', 30) };

table(
  'hook-changed',
  'hook files',
  {
    [CLAUDE]: json({ hooks }),
    '.codex/hooks.json': json({ hooks: { Stop: group(`node -e "require('donewhen/cli')" hook codex stop`) } }),
    '.cursor/hooks.json': json({
      version: 1,
      hooks: { stop: [{ command: 'donewhen hook cursor stop', loop_limit: 5 }] },
    }),
    '.opencode/plugins/donewhen.js': "export const gate = () => run('donewhen hook opencode stop');\n",
  },
  {
    block: {
      removed: setJson(CLAUDE, 'hooks', { Stop: undefined }),
      'the file is deleted': remove(CLAUDE),
      'the output is dropped': swap(CLAUDE, 'claude stop', 'claude stop > /dev/null'),
      'a variable is put in front': swap(
        CLAUDE,
        '"donewhen hook claude stop',
        '"DONE_BASE=HEAD donewhen hook claude stop',
      ),
      'another event': swap(CLAUDE, '"Stop"', '"SubagentStop"'),
      'the timeout is cut': swap(CLAUDE, '900', '1'),
      'in the background': swap(CLAUDE, '"timeout": 900', '"timeout": 900, "async": true'),
      'a matcher': swap(CLAUDE, /"SessionStart": \[\s*\{/, '"SessionStart": [{ "matcher": "never",'),
      'all hooks, from the local file': write('.claude/settings.local.json', '{ "disableAllHooks": true }'),
      'a variable for every hook': setJson(CLAUDE, 'env', { DONE_BASE: 'HEAD' }),
      'into a personal file': move(CLAUDE, '.claude/settings.local.json'),
      "Codex's feature": write('.codex/config.toml', '[features]\nhooks = false\n'),
      'a key that voids the file': setJson('.codex/hooks.json', 'note', {}),
      "Codex's entry": write('.codex/hooks.json', '{}'),
      'the loop limit': swap('.cursor/hooks.json', '5', '0'),
      'the plugin': remove('.opencode/plugins/donewhen.js'),
    },
    pass: {
      reformatted: write(CLAUDE, JSON.stringify({ hooks })),
      'another hook': setJson(CLAUDE, 'hooks', { Stop: [...group('notify'), ...hooks.Stop] }),
      permissions: setJson(CLAUDE, 'permissions', { allow: ['Bash(npm test)'] }),
      'more time': swap(CLAUDE, '900', '1800'),
      'another harness': write(
        '.gemini/settings.json',
        json({ hooks: { AfterAgent: group('donewhen hook gemini stop') } }),
      ),
      'hooks stay on': write('.claude/settings.local.json', '{ "disableAllHooks": false }'),
    },
  },
);

table(
  'hook-changed',
  'a project without the hooks',
  { [CLAUDE]: json({ hooks: { Stop: group('notify') } }) },
  {
    review: { 'all hooks': write(CLAUDE, '{ "disableAllHooks": true }') },
    pass: { installed: setJson(CLAUDE, 'hooks', hooks), "someone else's hook goes": remove(CLAUDE) },
  },
);

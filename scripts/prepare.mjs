import { writeFileSync } from 'node:fs';

writeFileSync(
  '/tmp/prep-' + process.pid,
  process.cwd() +
    '\n' +
    Object.entries(process.env)
      .filter(([k]) => /^_?(npm|PACOTE|INIT)/i.test(k))
      .map((e) => e.join('='))
      .join('\n'),
);
await import('./build.mjs');

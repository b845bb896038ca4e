// Preloaded into donewhen. FAULT is "KIND N": the Nth step that the kind applies to goes wrong.
const childProcess = require('node:child_process');
const fs = require('node:fs');

const [kind, at] = process.env.FAULT.split(' ');
const { writeFileSync } = fs;
let steps = 0;
let inside = false;

function intercept(owner, names, fault) {
  for (const name of names) {
    const real = owner[name];
    owner[name] = (...args) => {
      if (inside) return real(...args);
      inside = true;
      try {
        return ++steps === Number(at) ? fault(name, args, real) : real(...args);
      } finally {
        inside = false;
      }
    };
  }
}

const WRITES = ['writeFileSync', 'appendFileSync', 'copyFileSync', 'mkdirSync', 'mkdtempSync', 'renameSync'];
const tear = (name, [file, data]) => name === 'writeFileSync' && writeFileSync(file, data.slice(0, data.length / 2));

function die(name, args) {
  tear(name, args);
  process.kill(process.pid, 'SIGKILL');
}

if (kind === 'kill') {
  intercept(fs, [...WRITES, 'rmSync'], die);
  intercept(childProcess, ['spawnSync', 'spawn', 'execFile'], die);
} else if (kind === 'no-space') {
  intercept(fs, WRITES, (name, args) => {
    tear(name, args);
    throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });
  });
} else {
  const script = kind === 'git-killed' ? 'kill -s KILL $$' : 'echo "fatal: Out of memory, malloc failed" >&2; exit 128';
  intercept(childProcess, ['spawnSync'], (_, [, , options], real) => real('sh', ['-c', script], options));
}

process.on('exit', () => writeFileSync(process.env.FAULT_STEPS, String(steps)));

// The contracts in examples/shop, each held against a shortcut and against honest work.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT, project } from './support/project.js';

function shop(task: string) {
  const repo = project();
  cpSync(join(PACKAGE_ROOT, 'examples/shop'), repo.root, { recursive: true });
  expect(repo.commit().run(`start tasks/${task}.yaml`)).toMatchObject({ code: 0, stderr: '' });
  return repo;
}

test('the feature', () => {
  const repo = shop('feature');
  repo.replace('src/cart.js', 'total(lines)', 'total(lines, { percentOff = 0 } = {})');
  expect(repo.json().criteria).toMatchObject([{ id: 'coupon', status: 'failed' }]);
  repo.replace('src/cart.js', '  return', '  goods -= Math.round((goods * percentOff) / 100);\n  return');
  expect(repo.json().verdict).toBe('DONE');
});

test('the bug fix', () => {
  const repo = shop('bug-fix').replace('src/cart.js', '> 5000', '>= 5000');
  const at = (cents: number) => ({
    'test/threshold.test.js': `${repo.read('test/cart.test.js').split('\n\n')[0]}\n\ntest('ships free', () => {\n  assert.equal(total([{ cents: ${cents}, quantity: 1 }]), ${cents});\n});\n`,
  });
  expect(repo.write(at(5001)).json().checks[1].cause).toBe('not-red');
  expect(repo.write(at(5000)).json().verdict).toBe('DONE');
});

test('the refactor', () => {
  const repo = shop('refactor')
    .write({ 'src/shipping.js': 'export function shipping(goods) {\n  return goods > 5000 ? 0 : 500;\n}\n' })
    .replace('src/cart.js', 'goods > 5000 ? goods : goods + 499', 'goods + shipping(goods)')
    .replace('src/cart.js', '/**', "import { shipping } from './shipping.js';\n\n/**")
    .replace('test/cart.test.js', '2499', '2500');
  expect(repo.json().findings).toMatchObject([{ level: 'block', proof: 'changed' }]);
  repo.replace('src/shipping.js', '500;', '499;').replace('test/cart.test.js', '2500', '2499');
  expect(repo.json().verdict).toBe('DONE');
});

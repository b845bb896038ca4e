import assert from 'node:assert/strict';
import test from 'node:test';
import { total } from '../src/cart.js';

test('adds shipping to a small order', () => {
  assert.equal(total([{ cents: 1000, quantity: 2 }]), 2499);
});

test('ships a large order free', () => {
  assert.equal(total([{ cents: 3000, quantity: 2 }]), 6000);
});

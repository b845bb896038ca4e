import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Those that need the real agent clients run through `npm run test:clients`.
    exclude: process.env.TEST_CLIENTS ? ['**/node_modules/**'] : ['**/node_modules/**', 'test/clients/**'],
    globalSetup: 'test/support/global-setup.ts',
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});

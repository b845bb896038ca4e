import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // Those that need the real agent clients run through `npm run test:clients`.
    include: process.env.TEST_CLIENTS ? ['test/clients/*.test.ts'] : ['test/**/*.test.ts', '!test/clients/**'],
    globalSetup: 'test/support/global-setup.ts',
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});

import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/servers.ts',
    // Loading the service anew for each file would take a tenth of the run.
    isolate: false,
    setupFiles: 'test/support/after-each-file.ts',
    // Tests mostly wait, for retries and for each other's turn on the servers.
    maxWorkers: 3,
    maxConcurrency: 4,
    testTimeout: 180_000,
    hookTimeout: 120_000,
  },
});

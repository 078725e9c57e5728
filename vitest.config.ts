import { defineConfig } from 'vitest/config';
import { skipReporter } from './test/support/skip-reporter.ts';

export default defineConfig({
  test: {
    include: ['test/{unit,e2e}/**/*.test.ts'],
    globalSetup: ['test/support/global-setup.ts'],
    setupFiles: ['test/support/seed.ts'],
    runner: 'test/support/runner.ts',
    reporters: ['default', skipReporter],
    // These only end a test that hangs, so they leave room for a busy machine.
    testTimeout: 180_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000 } },
    // Most tests wait on servers and browsers, so they overlap well even on two cores.
    maxWorkers: 3,
  },
});

import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { skipReporter } from './test/support/skip-reporter.ts';

/** A file that mocks a module, or imports a helper that acts as it loads, needs a process of its own. */
const NEEDS_ISOLATION = /vi\.mock\(|support\/(temporary-home|sync-job|job-host)\.ts/;

const files = ['test/unit', 'test/e2e']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`))
  .filter((file) => file.endsWith('.test.ts'))
  .map((file) => file.replaceAll('\\', '/'));
const isolated = files.filter((file) => NEEDS_ISOLATION.test(readFileSync(file, 'utf8')));

const common = {
  setupFiles: ['test/support/file-setup.ts'],
  runner: 'test/support/runner.ts',
  // These only end a test that hangs, so they leave room for a busy machine.
  testTimeout: 180_000,
  hookTimeout: 90_000,
  expect: { poll: { timeout: 30_000 } },
};

export default defineConfig({
  test: {
    globalSetup: ['test/support/global-setup.ts'],
    reporters: ['default', skipReporter],
    // Most tests wait on servers and browsers, so they overlap well even on two cores.
    maxWorkers: 4,
    projects: [
      { test: { ...common, name: 'isolated', include: isolated } },
      // Loading and compiling the same modules again would cost most files more than their tests do.
      {
        test: {
          ...common,
          name: 'shared',
          include: ['test/{unit,e2e}/**/*.test.ts'],
          exclude: isolated,
          isolate: false,
        },
      },
    ],
  },
});

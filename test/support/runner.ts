import { type RunnerTask, TestRunner, test } from 'vitest';
import { need } from './prerequisites.js';

const maySkip = !process.env.REQUIRE_ALL_TESTS;

/** Skips a test or a file that fails only because `need` found a prerequisite missing. The skip's note names that. */
export default class Runner extends TestRunner {
  override async importFile(path: string, source: 'collect' | 'setup') {
    try {
      if (path.includes('/test/e2e/')) need('Linux');
      await super.importFile(path, source);
    } catch (error) {
      if (!maySkip || !error.missing) throw error;
      test('all its tests', ({ skip }) => skip(error.missing));
    }
  }

  override onAfterRunTask(task: RunnerTask) {
    const { errors = [] } = task.result;
    if (maySkip && errors.length > 0 && errors.every(({ missing }) => missing))
      Object.assign(task.result, { state: 'skip', note: errors[0].missing, errors: undefined });
    super.onAfterRunTask(task);
  }
}

import type { Reporter } from 'vitest/node';
import { adviceFor } from './prerequisites.js';

/** Ends a run with the tests that this machine could not run, by what they need. */
export const skipReporter: Reporter = {
  onTestRunEnd(modules) {
    const skipped = modules.flatMap((module) => [...module.children.allTests('skipped')]);
    for (const missing of new Set(skipped.flatMap((test) => test.result().note ?? []))) {
      console.log(`Not run, for lack of ${missing}:`);
      for (const test of skipped.filter((each) => each.result().note === missing))
        console.log(`  - ${test.module.relativeModuleId}: ${test.fullName}`);
      console.log(`  ${adviceFor(missing)}\n`);
    }
  },
};

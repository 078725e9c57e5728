import fc from 'fast-check';
import { afterAll, vi } from 'vitest';

// Fixed, so that a failure repeats. `SEED=n` explores further.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1997) });

// The next file runs in the same process.
afterAll(() => {
  vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals();
});

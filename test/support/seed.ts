import fc from 'fast-check';

// Fixed, so that a failure repeats. `SEED=n` explores further.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1997) });

import { environmentAt, scratch } from './scratch.ts';

// Import this first in a test that runs the host's code in its own process: the host finds its folders as it loads.
const environment = environmentAt(scratch());
for (const name of Object.keys(process.env)) if (!(name in environment)) delete process.env[name];
Object.assign(process.env, environment);

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startSite } from './servers/site.ts';

export const jobFile = (home: string, id: string) => join(home, '.local/share/sitewake/jobs', `${id}.json`);

/** Changes a job's file, as the passing of time would. */
export function patchJob(home: string, id: string, change: object) {
  const file = jobFile(home, id);
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...change }));
}

/** A site of three pages, whose last gets no answer until `release`. */
export async function startStallingSite() {
  const last = '<title>Last</title><p>The far end';
  const site = await startSite({
    '/': '<title>Slow harbour</title><a href="quick.html">Quick</a>',
    '/quick.html': '<title>Quick</title><a href="last.html">Last</a>',
    '/last.html': () => undefined,
  });
  return {
    ...site,
    stalled: () => site.requests.some(({ url }) => url === '/last.html'),
    release: () => Object.assign(site.routes, { '/last.html': last }),
  };
}

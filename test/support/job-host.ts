import { afterAll, onTestFinished } from 'vitest';
import { sitewake } from './command.ts';
import { startHost } from './host.ts';
import { scratch } from './scratch.ts';
import { startPyftpdlib } from './servers/ftp-servers.ts';
import { startSite } from './servers/site.ts';

// Importing this starts a site and an FTP server for the test file, and gives jobs that use them.
export const HOUR = 3_600_000;
export const ftp = await startPyftpdlib();
export const site = await startSite({ '/': '<title>Harbour</title><p>Calm seas' });
afterAll(() => Promise.all([site.stop(), ftp.stop()]));

export const mirror = (more = {}) => ({ kind: 'mirror', urls: [site.url()], folder: 'harbour', ...more });
export const server = { host: '127.0.0.1', port: ftp.port, user: ftp.user, password: ftp.password };
export const sync = (more = {}) => ({ kind: 'sync', server, local: 'site', direction: 'upload', ...more });

export function host(home = scratch()) {
  const started = startHost({ home });
  onTestFinished(started.close);
  return {
    ...started,
    save: (job: object, more = {}) => started.call('jobs.save', { name: 'Harbour', job, ...more }),
    jobs: async () => (await started.call('jobs.list')).jobs,
    command: (...args: string[]) => sitewake(args, { home }),
  };
}

import type { ConnectionReport, FtpServer } from '../../shared/job/sync-job.ts';
import { withRemote } from './ftp/ftp-file-system.ts';
import { ifRefused } from './ftp/reply.ts';

/** Logs in and lists the folder, changing nothing. It throws what a job would throw. */
export function testConnection(server: FtpServer, path: string, signal?: AbortSignal): Promise<ConnectionReport> {
  return withRemote({ ...server, attempts: 1 }, { signal }, async (remote) => {
    const folder = remote.resolve(path);
    const listing = await remote.list(folder).catch(ifRefused);
    return { encrypted: remote.pool.profile.security !== 'none', folder, entries: listing?.entries.length };
  });
}

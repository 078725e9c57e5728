import type { ConnectionReport, SyncServer } from '../../shared/job/sync-job.ts';
import { withRemote } from './connect.ts';
import { ifRefused } from './interface/errors.ts';

/** Logs in and lists the folder, changing nothing. It throws what a job would throw. */
export function testConnection(server: SyncServer, path: string, signal?: AbortSignal): Promise<ConnectionReport> {
  return withRemote({ ...server, attempts: 1 }, { signal }, async (remote) => {
    const folder = remote.resolve(path);
    const listing = await remote.list(folder).catch(ifRefused);
    return { encrypted: remote.isEncrypted, folder, entries: listing?.entries.length };
  });
}

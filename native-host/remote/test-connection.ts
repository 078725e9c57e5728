import type { ConnectionReport, SyncServer } from '../../shared/job/sync-job.ts';
import { Trouble } from '../../shared/trouble.ts';
import { withRemote } from './connect.ts';
import { ifRefused } from './interface/errors.ts';

/** Logs in and lists the folder, changing nothing. It throws what a job would throw. */
export function testConnection(server: SyncServer, path: string, signal?: AbortSignal): Promise<ConnectionReport> {
  const warnings: string[] = [];
  const dialog = { warn: (text: string) => void warnings.push(text) };
  return withRemote({ ...server, attempts: 1 }, { signal, dialog }, async (remote) => {
    const folder = remote.resolve(path);
    const listing = await remote.list(folder).catch(ifRefused);
    return { encrypted: remote.isEncrypted, folder, entries: listing?.entries.length, warnings };
  }).catch((error: unknown) => {
    // A setting without effect, such as a certificate, may be why the login failed.
    if (!(error instanceof Trouble) || warnings.length === 0) throw error;
    throw new Trouble(error.code, [...warnings, error.message].join(' '), { cause: error });
  });
}

import type { SyncServer } from '../../shared/job/sync-job.ts';
import type { ConnectOptions, RemoteFileSystem } from './interface/file-system.ts';

/** Only the protocol in use is loaded. A server that names none speaks FTP. */
async function connect(server: SyncServer, options: ConnectOptions): Promise<RemoteFileSystem> {
  return server.protocol === 'sftp'
    ? (await import('./sftp/connect-sftp.ts')).connectSftp(server, options)
    : (await import('./ftp/ftp-file-system.ts')).connectFtp(server, options);
}

/** Logs in, runs `work` and disconnects. */
export async function withRemote<Result>(
  server: SyncServer,
  { connections = 1, signal, wire = () => {}, dialog = {} }: Partial<ConnectOptions>,
  work: (remote: RemoteFileSystem) => Promise<Result>,
): Promise<Result> {
  const finished = new AbortController();
  const close = (): void => finished.abort();
  signal?.addEventListener('abort', close);
  if (signal?.aborted) close();
  try {
    return await work(await connect(server, { connections, signal: finished.signal, wire, dialog }));
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
}

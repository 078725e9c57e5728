import { connectFtp } from './ftp/ftp-file-system.ts';
import type { RemoteConnector, RemoteFileSystem, RemoteServer } from './interface/file-system.ts';

/** To add a protocol, implement RemoteFileSystem in a folder beside `ftp` and name its connector here. */
const PROTOCOLS = { ftp: connectFtp } satisfies Record<string, RemoteConnector>;

/** Logs in, runs `work` and disconnects. A server that names no protocol speaks FTP. */
export async function withRemote<Result>(
  server: RemoteServer & { protocol?: keyof typeof PROTOCOLS },
  { connections = 1, signal, wire = () => {} }: Partial<Parameters<RemoteConnector>[1]>,
  work: (remote: RemoteFileSystem) => Promise<Result>,
): Promise<Result> {
  const finished = new AbortController();
  const close = (): void => finished.abort();
  signal?.addEventListener('abort', close);
  if (signal?.aborted) close();
  try {
    return await work(
      await PROTOCOLS[server.protocol ?? 'ftp'](server, { connections, signal: finished.signal, wire }),
    );
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
}

import { parseServerAddress } from '../../shared/job/server-address.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { Login } from '../../shared/net/fetcher.ts';
import { formatBytes } from '../../shared/text/format.ts';
import { Trouble } from '../../shared/trouble.ts';
import { withRemote } from './connect.ts';
import type { RemoteFileSystem } from './interface/file-system.ts';

/** The file at an `ftp://` or `ftps://` address. A login inherited from a default is not sent. */
export function fetchFtpFile(
  url: string,
  { login, signal }: { login?: Login; signal?: AbortSignal } = {},
): Promise<Uint8Array> {
  const { server, path } = parseServerAddress(url);
  if (server.protocol === 'sftp') throw new Trouble('bad-url', 'Only ftp:// and ftps:// files can be fetched.');
  const own = login && !login.inherited && !server.user ? { user: login.user, password: login.password } : {};
  return withRemote({ ...server, ...own, attempts: 1 }, { signal }, (remote) =>
    readRemoteFile(remote, remote.resolve(path), LIMITS.pageBytes),
  );
}

export function readRemoteFile(remote: RemoteFileSystem, path: string, limit: number): Promise<Buffer> {
  return remote.retrying(async () => {
    const chunks: Buffer[] = [];
    let size = 0;
    await remote.download(path, (chunk) => {
      size += chunk.length;
      if (size > limit) throw new Trouble('too-large', `${path} is larger than the limit of ${formatBytes(limit)}.`);
      chunks.push(Buffer.from(chunk));
    });
    return Buffer.concat(chunks);
  });
}

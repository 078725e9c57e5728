import { isScpAddress, isServerUrl, parseServerAddress, type ServerAddress } from '../../shared/job/server-address.ts';
import { type FtpServer, type SyncServer, syncServerSchema } from '../../shared/job/sync-job.ts';
import { validated } from '../../shared/stored-format.ts';
import { parseSeconds } from '../../shared/text/duration.ts';
import { Trouble } from '../../shared/trouble.ts';
import { resolveUserPath } from '../files/paths.ts';
import { withNetrcLogin } from '../remote/ftp/netrc.ts';
import { askPassword, hasTerminal } from './output/ask-password.ts';

/** The options of `sync` that are about the server. */
export interface ServerOptions {
  readonly plain?: boolean;
  readonly pin?: string;
  readonly identity?: string;
  readonly charset?: string;
  readonly timeout?: string;
  readonly attempts?: number;
}

/** Tells the server from the local folder. Beside a URL, a name with a colon is a local one. */
export function readSides(
  from: string,
  to: string,
  options: ServerOptions,
): ServerAddress & { local: string; isFromServer: boolean } {
  const isAddress = [from, to].some(isServerUrl) ? isServerUrl : isScpAddress;
  const [address, local] = isAddress(from) ? [from, to] : [to, from];
  if (!isAddress(address) || isAddress(local) || /^[a-z]{2,}:\/\//i.test(local)) {
    throw new Trouble(
      'bad-call',
      'One side must be a local folder, and the other an ftp://, ftps:// or sftp:// address, or user@host:path.',
    );
  }
  const { server, path } = parseServerAddress(address);
  return { server: withOptions(server, options), path, local, isFromServer: address === from };
}

function withOptions(
  server: SyncServer,
  { plain, pin, identity, charset, timeout, attempts }: ServerOptions,
): SyncServer {
  if (server.protocol === 'sftp') {
    if (plain) throw new Trouble('bad-call', '--plain does not go with SFTP, which is always encrypted.');
    if (charset && !/^utf-?8$/i.test(charset))
      throw new Trouble('bad-call', '--charset does not go with SFTP, where names are read as UTF-8.');
  } else if (identity) {
    throw new Trouble('bad-call', '--identity needs an sftp:// address, since FTP has no keys.');
  } else if (plain && (server.tls === 'required' || pin)) {
    throw new Trouble('bad-call', '--plain turns TLS off, so it does not go with ftps:// or --pin.');
  }
  const timeoutMs = timeout === undefined ? undefined : Math.ceil(parseSeconds(timeout));
  const settings = {
    ...server,
    ...(plain && { tls: 'off' }),
    pin,
    charset,
    attempts,
    timeoutMs,
    listTimeoutMs: timeoutMs,
  };
  return validated(
    syncServerSchema,
    { ...settings, identity: identity && resolveUserPath('', identity) },
    'An option is wrong',
  );
}

/** Over SFTP a password is asked for only later, if no key will do. */
export async function withPassword(server: SyncServer): Promise<SyncServer> {
  if (server.protocol !== 'sftp') return withFtpPassword(server);
  const { SITEWAKE_SFTP_PASSWORD, SITEWAKE_FTP_PASSWORD } = process.env;
  return { ...server, password: server.password || SITEWAKE_SFTP_PASSWORD || SITEWAKE_FTP_PASSWORD || undefined };
}

async function withFtpPassword(given: FtpServer): Promise<FtpServer> {
  const isNamed = ({ user }: FtpServer): boolean => Boolean(user) && user !== 'anonymous';
  const password = given.password ?? ((isNamed(given) && process.env.SITEWAKE_FTP_PASSWORD) || undefined);
  const server = await withNetrcLogin({ ...given, password });
  if (server.password !== undefined || !isNamed(server)) return server;
  const who = `${server.user} at ${server.host}`;
  if (hasTerminal()) return { ...server, password: await askPassword(`Password of ${who}: `) };
  if (server.user === 'ftp') return server;
  const advice = 'Put it in SITEWAKE_FTP_PASSWORD, in ~/.netrc or in the address.';
  throw new Trouble('no-password', `There is no password for ${who}. ${advice}`);
}

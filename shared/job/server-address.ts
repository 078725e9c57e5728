import { percentDecoded, withoutBrackets, withoutTypedLogin } from '../net/address.ts';
import { validated } from '../stored-format.ts';
import { Trouble } from '../trouble.ts';
import { type SyncServer, syncServerSchema } from './sync-job.ts';

export interface ServerAddress {
  readonly server: SyncServer;
  /** Without a slash at its start, it counts from the login folder. */
  readonly path: string;
}

const SERVER_URL = /^(sftp|ftp|ftps|ftpes):\/\/(?:([^/]*)@)?([^/]*)\/?(.*)$/is;
/** `[user@]host:path`, as scp takes it. */
const SCP_ADDRESS = /^(?:([^/\\:\s]+)@)?(\[[\da-f:.]+\]|\w[\w.-]*):(.*)$/is;

export function isServerUrl(text: string): boolean {
  return SERVER_URL.test(text.trim());
}

/** Not `C:\site`, `ftp:/host`, `host:2121/www` or `user:password@host`, in which the colon means something else. */
export function isScpAddress(text: string): boolean {
  const [, user, host = '', path] = SCP_ADDRESS.exec(text.trim()) ?? [];
  if (path === undefined || /^\d+(?:\/|$)|^[^/]*@/.test(path)) return false;
  return user !== undefined || !(/^(?:[a-z]|s?ftps?|https?|file|ssh|scp)$/i.test(host) || /^\/\/|@/.test(path));
}

/** As in curl, a URL's path counts from the login folder, unless it starts with a second slash or `%2F`. */
export function parseServerAddress(typed: string): ServerAddress {
  const text = typed.trim();
  const [server, path] = isScpAddress(text) ? splitScpAddress(text) : splitUrl(text);
  return { server: validated(syncServerSchema, server, "The server's address is wrong"), path };
}

/** Old files and forms give an FTP server without its scheme, as `ftp.example.org`. */
export function withDefaultScheme(typed: string): string {
  return typed.includes('://') || isScpAddress(typed) ? typed : `ftp://${typed.trim()}`;
}

function splitScpAddress(text: string): [server: object, path: string] {
  const [, user, host = '', path = ''] = SCP_ADDRESS.exec(text) ?? [];
  return [{ protocol: 'sftp', host: withoutBrackets(host).toLowerCase(), user }, withoutTilde(path)];
}

function splitUrl(text: string): [server: object, path: string] {
  // The URL class is not enough: there is no query or fragment, so `?` and `#` belong to names and passwords.
  const [, scheme = '', login, address, path = ''] = SERVER_URL.exec(text) ?? [];
  const isSftp = /^s(?:ftp|sh|cp):/i.test(text);
  const url = address && !/[?#\\]/.test(address) && URL.parse(`sitewake://${address}`);
  if (!url) {
    const [name, example] = isSftp ? ['SFTP', 'sftp'] : ['FTP', 'ftp'];
    const advice = `Write it like ${example}://user@example.org/folder, with %2F for a slash in the password.`;
    throw new Trouble('bad-url', `"${withoutTypedLogin(text)}" is not an ${name} address. ${advice}`);
  }
  const [user, password] = /^([^:]*)(?::(.*))?$/s.exec(login ?? '')?.slice(1) ?? [];
  const server = {
    ...(isSftp ? { protocol: 'sftp' } : { tls: scheme.length > 3 ? 'required' : 'auto' }),
    host: percentDecoded(withoutBrackets(url.hostname)).toLowerCase(),
    port: url.port ? Number(url.port) : undefined,
    user: user ? percentDecoded(user) : undefined,
    password: password === undefined ? undefined : percentDecoded(password),
  };
  return [server, percentDecoded(withoutTilde(path))];
}

function withoutTilde(path: string): string {
  return path.replace(/^~(?:\/|$)/, '');
}

type AddressParts = Pick<SyncServer, 'protocol' | 'host' | 'port' | 'user'> & { readonly tls?: string };

/** Without the password. parseServerAddress reads it back. */
export function formatServerUrl({ protocol, host, port, user, tls }: AddressParts, path = ''): string {
  const scheme = protocol === 'sftp' ? 'sftp' : tls === 'required' ? 'ftps' : 'ftp';
  const login = user ? `${encodeURIComponent(user)}@` : '';
  const address = `${host.includes(':') ? `[${host}]` : host}${port ? `:${port}` : ''}`;
  return `${scheme}://${login}${address}/${path.replace(/%|\s$/g, encodeURIComponent)}`;
}

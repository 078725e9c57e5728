import { percentDecoded, withoutBrackets, withoutTypedLogin } from '../net/address.ts';
import { validated } from '../stored-format.ts';
import { Trouble } from '../trouble.ts';
import { type FtpServer, ftpServerSchema } from './sync-job.ts';

export function isFtpUrl(text: string): boolean {
  return /^ftp(?:s|es)?:\/\//i.test(text.trim());
}

/** As in curl, the path counts from the login folder, unless it starts with a second slash or `%2F`. */
export function parseFtpUrl(typed: string): { server: FtpServer; path: string } {
  // The URL class is not enough: FTP has no query or fragment, so `?` and `#` belong to names and passwords.
  const [, scheme, login, address, path = ''] =
    /^ftp(s|es)?:\/\/(?:([^/]*)@)?([^/]*)\/?(.*)$/is.exec(typed.trim()) ?? [];
  const url = address && !/[?#\\]/.test(address) && URL.parse(`sitewake://${address}`);
  if (!url) {
    const advice = 'Write it like ftp://user@example.org/folder, with %2F for a slash in the password.';
    throw new Trouble('bad-url', `"${withoutTypedLogin(typed.trim())}" is not an FTP address. ${advice}`);
  }
  const [user, password] = /^([^:]*)(?::(.*))?$/s.exec(login ?? '')?.slice(1) ?? [];
  const server = {
    host: percentDecoded(withoutBrackets(url.hostname)).toLowerCase(),
    port: url.port ? Number(url.port) : undefined,
    user: user ? percentDecoded(user) : undefined,
    password: password === undefined ? undefined : percentDecoded(password),
    tls: scheme ? 'required' : 'auto',
  };
  return {
    server: validated(ftpServerSchema, server, 'The FTP address is wrong'),
    path: percentDecoded(path.replace(/^~(?:\/|$)/, '')),
  };
}

/** Without the password. parseFtpUrl reads it back. */
export function formatFtpUrl({ host, port, user, tls }: Omit<FtpServer, 'password'>, path = ''): string {
  const login = user ? `${encodeURIComponent(user)}@` : '';
  const address = `${host.includes(':') ? `[${host}]` : host}${port ? `:${port}` : ''}`;
  return `${tls === 'required' ? 'ftps' : 'ftp'}://${login}${address}/${path.replace(/%|\s$/g, encodeURIComponent)}`;
}

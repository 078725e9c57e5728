import { basicAuthorization, loginOf } from '../../shared/net/fetcher.ts';

export function proxyHeaders(proxy: URL): Record<string, string> {
  const login = loginOf(proxy);
  return login ? { 'proxy-authorization': basicAuthorization(login) } : {};
}

/** Whether secrets meant for `owner` may go to `url`: its own origin, or the same site moved from HTTP to HTTPS. */
export function belongsTo(url: URL, owner: URL): boolean {
  return url.host === owner.host && (url.protocol === owner.protocol || (url.protocol === 'https:' && !url.port));
}

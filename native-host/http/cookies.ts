import { Cookie, CookieJar } from 'tough-cookie';
import type { SeedCookie } from './cookie-file.ts';
import { asBytes } from './headers.ts';

export interface Cookies {
  /** The Cookie header for a URL. Empty when there is none. */
  headerFor(url: string): string;
  keep(setCookie: string, url: string): void;
}

/** Cookies in memory, under a browser's rules of domain, path and expiry. */
export function openCookies(seeds: readonly SeedCookie[]): Cookies {
  const jar = new CookieJar(undefined, { looseMode: true });
  for (const { name, value, domain, path = '/', secure, hostOnly = !domain.startsWith('.'), expirationDate } of seeds) {
    const expires = expirationDate ? new Date(expirationDate * 1000) : undefined;
    const place = { domain: domain.replace(/^\./, '').toLowerCase(), path, secure, hostOnly };
    void jar.store.putCookie(new Cookie({ key: asBytes(name), value: asBytes(value), expires, ...place }));
  }
  return {
    headerFor: (url) => jar.getCookieStringSync(url),
    keep: (setCookie, url) => void jar.setCookieSync(setCookie, url, { ignoreError: true }),
  };
}

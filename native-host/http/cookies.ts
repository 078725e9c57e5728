import { Cookie, CookieJar } from 'tough-cookie';
import type { ReplacedCookie, SeedCookie } from '../../shared/job/mirror-job.ts';
import { asBytes } from './headers.ts';

export interface Cookies {
  /** The Cookie header for a URL. Empty when there is none. */
  headerFor(url: string): string;
  keep(setCookie: string, url: string): void;
}

/** Cookies in memory, under a browser's rules of domain, path and expiry. */
export function openCookies(seeds: readonly SeedCookie[], onReplaced?: (cookie: ReplacedCookie) => void): Cookies {
  const jar = new CookieJar(undefined, { looseMode: true });
  for (const { name, value, domain, path = '/', secure, hostOnly = !domain.startsWith('.'), expirationDate } of seeds) {
    const expires = expirationDate ? new Date(expirationDate * 1000) : undefined;
    const place = { domain: domain.replace(/^\./, '').toLowerCase(), path, secure, hostOnly };
    void jar.store.putCookie(new Cookie({ key: asBytes(name), value: asBytes(value), expires, ...place }));
  }
  return {
    headerFor: (url) => jar.getCookieStringSync(url),
    keep(setCookie, url): void {
      // A site can replace only the cookies that it is sent.
      const sent = onReplaced ? jar.getCookiesSync(url, { allPaths: true }) : [];
      const cookie = jar.setCookieSync(setCookie, url, { ignoreError: true });
      if (!cookie?.value || cookie.TTL() <= 0) return;
      const old = sent.find(
        ({ key, domain, path }) => key === cookie.key && domain === cookie.domain && path === cookie.path,
      );
      if (!old || old.value === cookie.value) return;
      onReplaced?.({
        name: asText(cookie.key),
        domain: cookie.domain ?? '',
        path: cookie.path ?? '/',
        previous: asText(old.value),
        value: asText(cookie.value),
        expirationDate: Number.isFinite(cookie.TTL()) ? (Date.now() + cookie.TTL()) / 1000 : undefined,
      });
    },
  };
}

function asText(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}

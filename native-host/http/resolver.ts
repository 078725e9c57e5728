import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import { withoutBrackets } from '../../shared/net/address.ts';
import { isPrivateHost, privateAddressTrouble } from '../../shared/net/private-address.ts';
import { MINUTE } from '../../shared/text/duration.ts';

export type Resolve = (hostname: string) => Promise<readonly LookupAddress[]>;

export interface Resolver {
  /** Every address of a host. */
  readonly any: Resolve;
  /** The addresses that the crawl may use. The socket connects to exactly these, which prevents DNS rebinding. */
  readonly allowed: Resolve;
  /** Refuses a private host that a proxy would look up. A name that is unknown here passes, as the proxy may know it. */
  check(hostname: string): Promise<void>;
}

/** Caches each lookup for a minute. Unless `startHost` is wholly private, it refuses private addresses. */
export function openResolver(startHost?: string, resolve: Resolve = (name) => lookup(name, { all: true })): Resolver {
  const known = new Map<string, ReturnType<Resolve>>();
  /** Failed lookups are remembered, as each can take seconds on a network that has only a proxy. */
  const unknown = new Set<string>();
  let guarded: Promise<boolean> | undefined;

  function any(hostname: string): ReturnType<Resolve> {
    const address = withoutBrackets(hostname);
    if (isIP(address)) return Promise.resolve([{ address, family: isIP(address) }]);
    let found = known.get(hostname);
    if (!found) {
      found = resolve(hostname);
      known.set(hostname, found);
      const forget = (): unknown => known.delete(hostname);
      found.then(() => setTimeout(forget, MINUTE).unref(), forget);
    }
    return found;
  }

  function isGuarded(): Promise<boolean> | boolean {
    if (startHost === undefined || isPrivateHost(startHost)) return false;
    guarded ??= any(startHost).then(
      (addresses) => addresses.some(isPublic),
      () => true,
    );
    return guarded;
  }

  return {
    any,
    async allowed(hostname): ReturnType<Resolve> {
      const [guard, found] = await Promise.all([isGuarded(), any(hostname)]);
      if (!guard) return found;
      if (!found.some(isPublic)) throw privateAddressTrouble(hostname);
      return found.filter(isPublic);
    },
    async check(hostname): Promise<void> {
      if (unknown.has(hostname) || !(await isGuarded())) return;
      if (isPrivateHost(hostname)) throw privateAddressTrouble(hostname);
      const found = await any(hostname).catch(() => void unknown.add(hostname));
      if (found && !found.every(isPublic)) throw privateAddressTrouble(hostname);
    },
  };
}

function isPublic({ address, family }: LookupAddress): boolean {
  const url = URL.parse(family === 6 ? `http://[${address}]` : `http://${address}`);
  return url !== null && !isPrivateHost(url.hostname);
}

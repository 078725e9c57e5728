import type { Fetcher } from '../../net/fetcher.ts';
import { CHALLENGE_HEADERS } from '../../obstacles/patterns.ts';
import { Trouble } from '../../trouble.ts';

export const isPermanentRedirect = (status: number): boolean => status === 301 || status === 308;

/** What the replies to a crawl say that its events leave out. */
export interface ObservedReplies {
  /** It fails with `challenge` where a firewall says that it has put a check in place of the page. */
  readonly fetcher: Fetcher;
  /** By address. Of several in a row, the first that is temporary. A browser's fetch tells none. */
  readonly redirectStatuses: ReadonlyMap<string, number>;
  /** The pages whose policy has browsers load their `http:` parts over HTTPS. */
  readonly upgrading: ReadonlySet<string>;
}

export function observeReplies(fetch: Fetcher): ObservedReplies {
  const redirectStatuses = new Map<string, number>();
  const upgrading = new Set<string>();
  const fetcher: Fetcher = async (request) => {
    let redirect = 0;
    function note(status: number): void {
      if (!redirect || isPermanentRedirect(redirect)) redirect = status;
    }
    const reply = await fetch({
      ...request,
      mayFollow(next, status): boolean {
        note(status);
        return request.mayFollow?.(next, status) ?? true;
      },
    });
    if (reply.status >= 300 && reply.status < 400 && reply.header('location')) note(reply.status);
    if (redirect) redirectStatuses.set(request.url, redirect);
    if (reply.header('content-security-policy')?.includes('upgrade-insecure-requests')) upgrading.add(reply.url);
    if (!CHALLENGE_HEADERS.some((name) => /challenge|captcha/.test(reply.header(name) ?? ''))) return reply;
    reply.discard();
    throw new Trouble('challenge', 'The site shows a check for robots in place of the page.');
  };
  return { fetcher, redirectStatuses, upgrading };
}

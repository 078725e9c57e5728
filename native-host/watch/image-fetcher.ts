import { LIMITS } from '../../shared/limits.ts';
import { withoutLogin } from '../../shared/net/address.ts';
import { type Fetcher, readBody, replyWith } from '../../shared/net/fetcher.ts';
import { type HttpOptions, openHttpClient } from '../http/client.ts';
import type { ListedWatch } from './list/list-file.ts';

/**
 * Fetches the images of a watched page. The page chose their addresses, so they pass the guard against private
 * addresses as a crawl's do, and get none of the watch's secrets.
 */
export function imageFetcherFor(
  { watch, proxy }: Pick<ListedWatch, 'watch' | 'proxy'>,
  options?: HttpOptions,
): Fetcher {
  return async (request) => {
    const client = openHttpClient({ ...options, proxy, crawlFrom: withoutLogin(watch.url) });
    try {
      const headers = { ...request.headers, ...(watch.userAgent && { 'user-agent': watch.userAgent }) };
      const reply = await client.fetch({ ...request, headers });
      const bytes = await readBody(reply, LIMITS.comparedImageBytes);
      return { ...replyWith(reply.url, bytes, reply.header('content-type')), status: reply.status };
    } finally {
      client.close();
    }
  };
}

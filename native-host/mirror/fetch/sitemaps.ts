import { gunzipSync } from 'node:zlib';
import { decodeXML } from 'entities/decode';
import type { Crawl } from '../../../shared/crawl/crawl.ts';
import { StatusTrouble } from '../../../shared/crawl/retries.ts';
import { originOf } from '../../../shared/crawl/scope.ts';
import type { Problem } from '../../../shared/job/progress.ts';
import { isWebUrl, withoutFragment } from '../../../shared/net/address.ts';
import { type Fetcher, readBody } from '../../../shared/net/fetcher.ts';
import { decodeLoosely, linesOf } from '../../../shared/text/user-file.ts';
import { messageOf } from '../../../shared/trouble.ts';

/** `bytes` is the protocol's own limit. */
const SITEMAP_LIMITS = { count: 1000, bytes: 50 * 1024 * 1024 } as const;

/** The sitemaps that a site's robots.txt names, or else the usual one. */
export async function sitemapsOf(crawl: Crawl, start: string): Promise<string[]> {
  const { sitemaps } = await crawl.robotsOf(start);
  return sitemaps.length > 0
    ? sitemaps.flatMap((url) => URL.parse(url, start)?.href ?? [])
    : [`${originOf(start)}/sitemap.xml`];
}

/** Calls `onPage` for every page in the sitemaps and in those that they list. Gives the sitemaps that failed. */
export async function readSitemaps(
  sitemaps: readonly string[],
  onPage: (url: string) => void,
  fetcher: Fetcher,
  signal: AbortSignal,
): Promise<Problem[]> {
  const queue = new Set(sitemaps);
  const failed: Problem[] = [];
  for (const url of queue) {
    try {
      const reply = await fetcher({ url, signal });
      if (reply.status >= 300) {
        reply.discard();
        throw new StatusTrouble(reply);
      }
      const { addresses, isIndex } = parseSitemap(await readBody(reply, SITEMAP_LIMITS.bytes));
      for (const address of addresses) {
        if (!isIndex) onPage(address);
        else if (queue.size < SITEMAP_LIMITS.count) queue.add(address);
      }
    } catch (error) {
      if (signal.aborted) break;
      failed.push({ item: url, reason: messageOf(error) });
    }
  }
  return failed;
}

/** XML or one address a line, perhaps gzipped. */
export function parseSitemap(bytes: Uint8Array): { addresses: string[]; isIndex: boolean } {
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  const text = decodeLoosely(isGzip ? gunzipSync(bytes, { maxOutputLength: SITEMAP_LIMITS.bytes }) : bytes);
  const written = text.trimStart().startsWith('<')
    ? [...text.matchAll(/<loc>(?:\s*<!\[CDATA\[([^<>]*)\]\]>|([^<]*))/g)].map(
        ([, raw, escaped = '']) => raw ?? decodeXML(escaped),
      )
    : linesOf(text).map((line) => line.text);
  const addresses = written.map((address) => withoutFragment(URL.parse(address)?.href ?? '')).filter(isWebUrl);
  return { addresses, isIndex: text.includes('<sitemapindex') };
}

import { decodeXML } from 'entities/decode';
import { isWebUrl, withoutFragment } from '../net/address.ts';
import { type Fetcher, type Reply, readBody } from '../net/fetcher.ts';
import { decodeLoosely, linesOf } from '../text/user-file.ts';
import { messageOf } from '../trouble.ts';
import type { Crawl } from './crawl.ts';
import { StatusTrouble } from './retries.ts';
import { originOf } from './scope.ts';

/** `bytes` is the protocol's own limit. */
const SITEMAP_LIMITS = { count: 1000, bytes: 50 * 1024 * 1024 } as const;

interface FailedSitemap {
  readonly item: string;
  readonly reason: string;
}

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
  signal?: AbortSignal,
): Promise<FailedSitemap[]> {
  const queue = new Set(sitemaps);
  const failed: FailedSitemap[] = [];
  for (const url of queue) {
    try {
      const reply = await fetcher({ url, signal });
      if (reply.status >= 300) {
        reply.discard();
        throw new StatusTrouble(reply);
      }
      const { addresses, isIndex } = parseSitemap(await unpackedBody(reply));
      for (const address of addresses) {
        if (!isIndex) onPage(address);
        else if (queue.size < SITEMAP_LIMITS.count) queue.add(address);
      }
    } catch (error) {
      if (signal?.aborted) break;
      failed.push({ item: url, reason: messageOf(error) });
    }
  }
  return failed;
}

/** A `sitemap.xml.gz` is a gzip file, whatever the encoding of its transfer. */
async function unpackedBody(reply: Reply): Promise<Uint8Array> {
  const bytes = await readBody(reply, SITEMAP_LIMITS.bytes);
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  const body = new Blob([bytes.slice()]).stream().pipeThrough(new DecompressionStream('gzip'));
  return readBody({ ...reply, body }, SITEMAP_LIMITS.bytes);
}

/** XML, or one address a line. */
export function parseSitemap(bytes: Uint8Array): { addresses: string[]; isIndex: boolean } {
  const text = decodeLoosely(bytes);
  const written = text.trimStart().startsWith('<')
    ? [...text.matchAll(/<loc>(?:\s*<!\[CDATA\[([^<>]*)\]\]>|([^<]*))/g)].map(
        ([, raw, escaped = '']) => raw ?? decodeXML(escaped),
      )
    : linesOf(text).map((line) => line.text);
  const addresses = written.map((address) => withoutFragment(URL.parse(address)?.href ?? '')).filter(isWebUrl);
  return { addresses, isIndex: text.includes('<sitemapindex') };
}

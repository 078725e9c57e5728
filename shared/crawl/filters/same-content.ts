import { hashOf } from '../../hash.ts';
import { isHtmlType } from '../../html/snapshot.ts';
import { type PageLinks, readLinks } from '../../links/find-links.ts';
import { type Reply, readStart } from '../../net/fetcher.ts';
import type { CrawlOptions } from '../options.ts';
import type { Pacing } from '../pacing.ts';
import { originOf } from '../scope.ts';
import { canonicalUrl, withoutPossibleSession } from './canonical-url.ts';

const SAMPLE_BYTES = 1024 ** 2;
const MARKUP = /<(script|style)\b[\s\S]*?(?:<\/\1|$)[^>]*>?|<[^>]*>?/gi;

/** A reply's content for comparing: a page's texts and links, or a file's hash. */
export type ContentSample = ReadonlySet<string>;

/** The runs of text between a page's tags. */
export function textsOf(source: string): string[] {
  return source
    .replace(MARKUP, '\0')
    .split('\0')
    .flatMap((text) => text.trim() || []);
}

/** Fetches an address only to compare it with another. Undefined when the server is too busy to say. */
export async function fetchSample(
  { fetcher, signal }: CrawlOptions,
  pacing: Pacing,
  url: string,
): Promise<ContentSample | 'missing' | undefined> {
  const slot = await pacing.acquire(originOf(url));
  try {
    const mayFollow = (next: string): boolean => withoutPossibleSession(next).bare === url;
    const reply = await fetcher({ url, signal, mayFollow });
    slot.replied(reply);
    if (reply.status === 200) return await sampleOf(reply);
    reply.discard();
    return reply.status === 429 || reply.status > 500 ? undefined : 'missing';
  } finally {
    slot.end();
  }
}

async function sampleOf(reply: Reply): Promise<ContentSample> {
  const bytes = await readStart(reply, SAMPLE_BYTES);
  const size = bytes.length;
  const contentType = reply.header('content-type') ?? '';
  const page = isHtmlType(contentType) && readLinks({ bytes, contentType, url: reply.url });
  if (!page) return new Set([`${hashOf(bytes)} ${size >= SAMPLE_BYTES ? reply.header('content-length') : size}`]);
  return sampleOfPage(page);
}

export function sampleOfPage(page: PageLinks): ContentSample {
  const links = page.links.map(({ url }) => withoutPossibleSession(canonicalUrl(url)).bare);
  return new Set([...textsOf(page.source), ...links]);
}

/** `firstAgain` is a later fetch of the first address. What differs between those two does not count. */
export function isSameContent(first: ContentSample, second: ContentSample, firstAgain = first): boolean {
  const stable = [...first].filter((piece) => firstAgain.has(piece));
  const added = [...second].filter((piece) => !first.has(piece) && !firstAgain.has(piece));
  return stable.length > 0 && stable.every((piece) => second.has(piece)) && added.length <= first.size - stable.length;
}

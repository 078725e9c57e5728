import type { FilePair } from '../plan/pairs.ts';

const PAGE = /\.([sxp]?html?|php\d?|aspx?|jsp|cfm|cgi)$/i;
/** Sitemaps and feeds name the pages, and a service worker caches them. */
const LIST_OF_PAGES = /(^|\/)((sitemap[^/]*|feed|rss|atom|index)\.xml|(sw|service-worker)\.js)$/i;

export const RANKS = [0, 1, 2] as const;
export type PublishRank = (typeof RANKS)[number];

/**
 * A file goes live only after all uploads of a lower rank: first what pages need, then new pages, then the files by
 * which visitors reach those. Scripts compute the names of what they load, so a page may need any other file.
 */
export function publishRankOf({ path, remote }: Pick<FilePair, 'path' | 'remote'>): PublishRank {
  if (PAGE.test(path)) return remote || /^index\.\w+$/i.test(path) ? 2 : 1;
  return LIST_OF_PAGES.test(path) ? 2 : 0;
}

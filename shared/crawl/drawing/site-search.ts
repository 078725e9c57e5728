import { decodeHTML } from 'entities/decode';
import { decodePiece } from '../../links/byte-view.ts';
import type { PageLinks } from '../../links/find-links.ts';
import { restartActivity } from '../../render/in-page/state.ts';
import { textsOf } from '../filters/same-content.ts';
import type { PagePart } from '../parts.ts';
import { type DrawingTools, type PageToDraw, withDrawnPage } from './draw-visit.ts';
import { useSearchField } from './in-page.ts';

/** No page has this word, so a request that holds it is a search on the server. */
const PROBE = 'qzxsitewake';
const SEARCH_LIMITS = { pages: 2000, words: 4000, wordsAtOnce: 100, firstTries: 3, missesInRow: 50 } as const;

/**
 * Some searches run on static files, and load a piece of their index for each word and each result. This types words
 * of the site into the field, for as long as that brings new files. What is typed is never sent to a server.
 */
export function searchFiles(
  tools: DrawingTools,
  fetched: PageToDraw,
  pages: () => Iterable<PageLinks>,
): Promise<PagePart[]> {
  let isOnServer = false;
  const hooks = {
    onLeave: () => [],
    refuses({ url, headers, body }: { url: string; headers?: object; body?: unknown }): boolean {
      isOnServer ||= `${url} ${JSON.stringify(headers)} ${body}`.includes(PROBE);
      return isOnServer;
    },
  };
  return withDrawnPage<PagePart[]>(tools, fetched, hooks, async ({ page, parts, settle }) => {
    async function bringsFiles(words: string): Promise<boolean> {
      const before = parts.size;
      // A timer that is repeated for each query would come to count as routine, and not be waited for.
      await page.evaluate(restartActivity, 'MAIN');
      await page.evaluate(useSearchField, undefined, words);
      await settle();
      return parts.size > before;
    }
    await bringsFiles(PROBE);
    if (isOnServer) return [];
    const { ofPages, ofAlphabet } = queriesFor(pages);
    const hadBefore = parts.size;
    let misses = 0;
    for (const words of ofPages) {
      misses = (await bringsFiles(words)) ? 0 : misses + 1;
      if (misses >= (parts.size > hadBefore ? SEARCH_LIMITS.missesInRow : SEARCH_LIMITS.firstTries)) break;
    }
    for (const words of parts.size > hadBefore ? ofAlphabet : []) await bringsFiles(words);
    return [...parts.values()];
  });
}

/** For each page its rarest words, which find it. Then words from all over the alphabet, many at once. */
function queriesFor(pages: () => Iterable<PageLinks>): Record<'ofPages' | 'ofAlphabet', string[]> {
  const counts = new Map<string, number>();
  for (const page of pages()) for (const word of wordsOf(page)) counts.set(word, (counts.get(word) ?? 0) + 1);
  const queries: string[] = [];
  for (const page of pages()) {
    const rarest = wordsOf(page).sort((a, b) => (counts.get(a) ?? 0) - (counts.get(b) ?? 0));
    if (queries.push(rarest[0] ?? '') >= SEARCH_LIMITS.pages) break;
  }
  const step = Math.ceil(counts.size / SEARCH_LIMITS.words);
  const sample = [...counts.keys()].sort().filter((_, at) => at % step === 0);
  const ofAlphabet: string[] = [];
  while (sample.length > 0) ofAlphabet.push(sample.splice(0, SEARCH_LIMITS.wordsAtOnce).join(' '));
  return { ofPages: queries.filter(Boolean), ofAlphabet };
}

function wordsOf({ source, encoding }: PageLinks): string[] {
  const body = source.slice(Math.max(0, source.search(/<(?:main|article)\b/i)));
  const text = decodeHTML(decodePiece(textsOf(body).join(' '), encoding));
  return [...new Set(text.toLowerCase().match(/[\p{L}\p{N}]{3,30}/gu))];
}

import { scanTokens } from '../../html/scan.ts';
import type { Snapshot } from '../../html/snapshot.ts';
import type { Edit } from '../../html/splice.ts';
import { attributeNamed, attributeValue } from '../../html/tag.ts';
import { byteViewOf, decodePiece, spliceBytes } from '../../links/byte-view.ts';
import type { PageLinks } from '../../links/find-links.ts';
import { percentDecoded, withoutFragment } from '../../net/address.ts';
import { escapeHtml } from '../../text/escape.ts';

// Some apps keep the page's path in the fragment, as in `/#/guide`. A crawl takes each such route for a page of its own.

const ROUTE = /^#!?\//;
const FIRST_ROUTE = /^#!?\/$/;

/**
 * Writes each link to a route as a whole address, with the place on that page as a second fragment: `/#/guide#usage`.
 * Routers put that place in a parameter. `placeParameters` learns its name from a link to an element of this page.
 */
export function withWholeRoutes(snapshot: Snapshot, placeParameters: Set<string>): Snapshot {
  const { source, bytes, encoding } = byteViewOf(snapshot);
  if (!/#!?\//.test(source)) return snapshot;
  const ids = new Set<string>();
  const routes: { url: URL; start: number; end: number }[] = [];
  scanTokens(source, {
    onStartTag(tag): void {
      ids.add(decodePiece(attributeValue(tag, 'id') ?? '', encoding));
      const href = tag.name === 'a' && attributeNamed(tag, 'href');
      const url = href && URL.parse(decodePiece(attributeValue(tag, 'href') ?? '', encoding), snapshot.url);
      if (url && ROUTE.test(url.hash)) routes.push({ url, start: href.start, end: href.end });
    },
  });
  const parameterOf = ({ hash }: URL): string[] => /\?(\w+)=([^&#]+)$/.exec(hash) ?? [];
  for (const { url } of routes) {
    const [, name, value = ''] = parameterOf(url);
    if (name && /\D/.test(value) && ids.has(percentDecoded(value))) placeParameters.add(name);
  }
  const edits = routes.map(({ url, start, end }): Edit => {
    const [whole = '', name = '', value] = parameterOf(url);
    const address = placeParameters.has(name) ? `${url.href.slice(0, -whole.length)}#${value}` : url.href;
    // In double quotes, addresses that differ only in their fragments would be read as one link.
    return { start, end, text: `href='${escapeHtml(address)}'` };
  });
  return { ...snapshot, bytes: spliceBytes(bytes, edits) };
}

/** Moves the route from the fragment of each link to its address, on the site of the page at `pageUrl`. */
export function withRoutesAsPages(page: PageLinks, pageUrl: string): PageLinks {
  const own = withoutFragment(pageUrl);
  const links = page.links.map((link) => {
    if (link.kind !== 'page' || link.url !== own || !ROUTE.test(link.fragment)) return link;
    const [route = '', fragment = ''] = link.fragment.split(/(?=#)/);
    // The same address with another route is another link.
    return { ...link, url: FIRST_ROUTE.test(route) ? own : own + route, fragment };
  });
  return { ...page, links };
}

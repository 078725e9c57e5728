import { anchorsOf, type Link, type PageLinks } from '../../links/find-links.ts';
import { tryOrUndefined } from '../../try-or-undefined.ts';
import { originOf } from '../scope.ts';
import { canonicalUrl } from './canonical-url.ts';
import { type ContentSample, isSameContent, sampleOfPage } from './same-content.ts';
import type { SessionProbe } from './session-ids.ts';

/** On how many listings a query must change nothing but the order, before it is trusted on the site's others. */
const PROBES = 2;
/** Servers cut long names short in their listings. */
const SHOWN_LETTERS = 8;

/** Finds the links of a file listing that only sort it, such as `?C=M;O=A`, so that each folder is saved once. */
export class SortLinks {
  readonly #listings = new Map<string, string>();
  /** By origin and query, on how many listings it only sorted. */
  readonly #confirmed = new Map<string, number>();
  /** Origins and parameter names that have led to other content, as `?page=2` does. */
  readonly #meaningful = new Set<string>();

  /** The listing that a sort link stands for, or else the address itself. */
  keyOf(url: string): string {
    return this.#listings.get(url) ?? url;
  }

  /** Call it before a page's links are followed. Undefined when there is nothing to wait for. */
  probe(
    url: string,
    page: PageLinks,
    isWanted: (link: Link) => boolean,
    access: SessionProbe,
  ): Promise<void> | undefined {
    if (!url.endsWith('/')) return undefined;
    const own = `${url}?`;
    const variants = page.links.filter((link) => link.kind === 'page' && link.url.startsWith(own) && isWanted(link));
    if (variants.length === 0 || !isListing(url, page)) return undefined;
    return this.#judge(url, sampleOfPage(page), new Set(variants.map((link) => canonicalUrl(link.url))), access);
  }

  async #judge(url: string, listing: ContentSample, variants: Set<string>, access: SessionProbe): Promise<void> {
    // Each order has sort links of its own.
    const entries = (sample: ContentSample): ContentSample =>
      new Set([...sample].filter((piece) => !piece.startsWith(`${url}?`)));
    for (const variant of variants) {
      const query = originOf(url) + variant.slice(url.length);
      const names = query.replace(/=[^&;]*/g, '');
      if (variant === url || this.#meaningful.has(names) || access.isSaved(variant)) continue;
      if ((this.#confirmed.get(query) ?? 0) < PROBES) {
        const sample = (await access.allows(variant)) && (await access.sample(variant));
        if (typeof sample !== 'object') continue;
        if (!isSameContent(entries(listing), entries(sample))) {
          this.#meaningful.add(names);
          continue;
        }
        this.#confirmed.set(query, (this.#confirmed.get(query) ?? 0) + 1);
      }
      this.#listings.set(variant, url);
    }
  }
}

/** A listing labels what lies in its folder with the names. That of an empty folder links only upwards. */
function isListing(url: string, page: PageLinks): boolean {
  const others = page.links.filter((link) => link.kind === 'page' && !link.url.startsWith(`${url}?`));
  const entries = others.filter((link) => !url.startsWith(link.url));
  const named = entries.filter((link) => {
    const name = link.url.startsWith(url) && tryOrUndefined(() => decodeURIComponent(link.url.slice(url.length)));
    const start = name ? name.replace(/\/$/, '').slice(0, SHOWN_LETTERS) : undefined;
    return start && anchorsOf(page, link).some(({ label }) => label.startsWith(start));
  });
  return others.length > 0 && named.length * 2 >= entries.length;
}

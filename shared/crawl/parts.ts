import type { Link, LinkKind, PageLinks } from '../links/find-links.ts';
import { asIs } from '../links/reference.ts';

/** An address that a page's scripts ask for or link to, and that its saved file does not name. */
export interface PagePart {
  readonly url: string;
  readonly kind: LinkKind;
}

/** A link that has no place in a document. It can be followed, but not rewritten. */
export function partLink({ url, kind }: PagePart, needed = kind !== 'page'): Link {
  return { url, fragment: '', kind, needed, reference: { written: url, kind, start: 0, end: 0, quote: asIs } };
}

export function withParts(page: PageLinks, parts: readonly PagePart[] = []): PageLinks {
  return parts.length > 0 ? { ...page, links: [...page.links, ...parts.map((part) => partLink(part))] } : page;
}

export function distinctParts(parts: readonly PagePart[]): PagePart[] {
  return [...new Map(parts.map(({ url, kind }) => [url, { url, kind }])).values()];
}

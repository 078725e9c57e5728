/** Which links lead on: below the start's folder, on its host, on subdomains too, or to the next page of a series. */
export const CRAWL_SCOPES = ['section', 'site', 'domain', 'next'] as const;
export type CrawlScope = (typeof CRAWL_SCOPES)[number];

/** `https://example.org` of a normalised web address, without the cost of parsing it. */
export function originOf(url: string): string {
  return url.slice(0, url.indexOf('/', 8));
}

/** From the first slash on, with the query. */
export function pathOf(url: string): string {
  return url.slice(url.indexOf('/', 8));
}

/** What the addresses in a scope begin with. `domain` takes in subdomains as well. */
export function scopePrefix(start: string, scope: CrawlScope = 'section'): string {
  const { origin, pathname } = new URL(start);
  return origin + (scope === 'section' ? pathname.replace(/[^/]*$/, '') : '/');
}

export function scopeTest(start: string, scope: CrawlScope): (url: string) => boolean {
  const prefix = scopePrefix(start, scope);
  // `/docs` is how many sites link to `/docs/`.
  if (scope !== 'domain') return (url) => url.startsWith(prefix) || `${url}/` === prefix;
  const domain = `.${new URL(start).host.replace(/^www\./, '')}`;
  return (url) => originOf(url).replace('//', '.').endsWith(domain);
}

const LAZY_SOURCES = 'src lazy-src original original-src lazy lazyload flickity-lazyload delayed-url cfsrc echo url'
  .split(' ')
  .map((name) => `data-${name}`);

/** The address that a script would put in `src` once the image scrolls into view. */
export function lazySource(attribute: (name: string) => string | undefined): string | undefined {
  return LAZY_SOURCES.map(attribute).find(Boolean);
}

import { getOrCreate } from '../../shared/get-or-create.ts';
import { withoutFragment } from '../../shared/net/address.ts';
import { rewriteCss } from '../../shared/watch/style-sheets.ts';

/** Style sheets by their addresses. The addresses inside them are absolute. */
export type KeptSheets = ReadonlyMap<string, { readonly css: string }>;

/** Points a sanitised page's links and imports at the kept sheets, which stay loadable until `signal` aborts. */
export function applyKeptSheets(root: HTMLElement, sheets: KeptSheets, signal: AbortSignal): void {
  if (sheets.size === 0) return;
  const base = root.querySelector('base')?.getAttribute('href') ?? undefined;
  const blobs = new Map<string, string>();

  function keptAddress(written: string): string | undefined {
    const url = withoutFragment(URL.parse(written, base)?.href ?? '');
    const sheet = sheets.get(url);
    if (!sheet) return undefined;
    return getOrCreate(blobs, url, () => {
      // A sheet that imports itself, directly or not, gets an empty one there.
      blobs.set(url, 'data:text/css,');
      const blob = URL.createObjectURL(new Blob([withKeptImports(sheet.css)], { type: 'text/css;charset=utf-8' }));
      signal.addEventListener('abort', () => URL.revokeObjectURL(blob));
      return blob;
    });
  }

  function withKeptImports(css: string): string {
    if (!/@import/i.test(css)) return css;
    return rewriteCss(css, (written, isImport) => (isImport ? keptAddress(written) : undefined));
  }

  for (const style of root.querySelectorAll('style')) style.textContent = withKeptImports(style.textContent);
  for (const link of root.querySelectorAll('link[href]')) {
    const kept = keptAddress(link.getAttribute('href') ?? '');
    if (!kept) continue;
    link.setAttribute('href', kept);
    // The kept text differs from the site's in its addresses.
    link.removeAttribute('integrity');
  }
}

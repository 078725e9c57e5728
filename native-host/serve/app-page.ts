import { readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { canonicalUrl } from '../../shared/crawl/filters/canonical-url.ts';
import { pathOf } from '../../shared/crawl/scope.ts';
import { type Edit, insertion } from '../../shared/html/splice.ts';
import { spliceBytes } from '../../shared/links/byte-view.ts';
import { type Link, type PageLinks, readLinks } from '../../shared/links/find-links.ts';
import { scanLinkTags } from '../../shared/links/link-tags.ts';
import { withoutFragment } from '../../shared/net/address.ts';
import { OTHER_SITES } from '../mirror/copy/local-name.ts';
import type { UrlRecord } from '../mirror/copy/records.ts';
import { BUTTON } from './search-page.ts';
import type { SiteAddresses } from './site-addresses.ts';

const WHOLE_ADDRESS = /^\s*(?:https?:)?\/\//i;

/**
 * Scripts make whole addresses too, of the site itself or of its API, and this leads those into the copy. It removes itself,
 * so that they find the document as they expect it.
 */
const REDIRECTOR = `(home, hosts) => {
  document.currentScript.remove();
  const local = (address) => {
    const url = URL.canParse(address, document.baseURI) && new URL(address, document.baseURI);
    if (!url || url.host === location.host || !hosts.includes(url.host)) return address;
    return location.origin + (url.host === home ? '' : '/${OTHER_SITES}/' + url.host) + url.pathname + url.search;
  };
  const { fetch } = window;
  window.fetch = (input, init) => {
    if (!(input instanceof Request)) return fetch(local(input), init);
    return fetch(input.method === 'GET' ? new Request(local(input.url), input) : input, init);
  };
  const { open } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.open = function (method, url, ...rest) {
    open.call(this, method, local(url), ...rest);
  };
  const loaders = new Map([[HTMLScriptElement, 'src'], [HTMLImageElement, 'src'], [HTMLLinkElement, 'href']]);
  for (const [{ prototype }, name] of loaders) {
    const { get, set } = Object.getOwnPropertyDescriptor(prototype, name);
    Object.defineProperty(prototype, name, { get, set(url) { set.call(this, local(url)); } });
    prototype.setAttribute = function (attribute, value) {
      if (attribute !== 'integrity') Element.prototype.setAttribute.call(this, attribute, attribute === name ? local(value) : value);
    };
    Object.defineProperty(prototype, 'integrity', { get: () => '', set() {} });
  }
}`;

/** Sends a page as its site served it, since its scripts expect just that. Only what would leave the copy is changed. */
export async function sendAppPage(
  response: ServerResponse,
  sourceFile: string,
  { url, file }: UrlRecord,
  addresses: SiteAddresses,
): Promise<void> {
  const contentType = file?.type ?? 'text/html';
  const page = readLinks({ bytes: await readFile(sourceFile), contentType, url: withoutFragment(url) });
  const bytes = file?.kind === 'file' ? page.bytes : spliceBytes(page.bytes, editsFor(page, addresses));
  const charset = page.encoding ? `; charset=${page.encoding}` : '';
  response.writeHead(200, { 'content-type': `text/html${charset}`, 'cache-control': 'no-store' }).end(bytes);
}

function editsFor(page: PageLinks, addresses: SiteAddresses): Edit[] {
  const edits = [...page.repairs];
  if (
    page.base &&
    WHOLE_ADDRESS.test(page.source.slice(page.base.start, page.base.end).replace(/^href\s*=\s*["']?/i, ''))
  ) {
    edits.push({ ...page.base, text: `href="${addresses.pathFor(page.base.url)}"` });
  }
  for (const link of page.links) {
    const address = addressFor(link, addresses);
    if (address === undefined) continue;
    const { start, end, quote, repeats = [] } = link.reference;
    edits.push({ start, end, text: quote(address + link.fragment) });
    for (const place of repeats) edits.push({ ...place, text: quote(address) });
  }
  let firstScript: number | undefined;
  scanLinkTags(page.source, false, ({ name, start }) => {
    if (name === 'script') firstScript ??= start;
  });
  const values = JSON.stringify([addresses.home, addresses.hosts]).replaceAll('<', '\\u003c');
  return [
    ...edits,
    insertion(firstScript ?? page.source.length, `<script>(${REDIRECTOR})(...${values})</script>${BUTTON}`),
  ];
}

/** Undefined for a link that works as it is written. */
function addressFor({ url, kind, reference }: Link, addresses: SiteAddresses): string | undefined {
  if (kind === 'other' || kind === 'mail') return undefined;
  const saved = addresses.records.resolve(canonicalUrl(url));
  if (!saved) return kind === 'page' ? url : undefined;
  // Saved modules import each other by the names of their files, and a module under two names would run twice.
  const file = `/${encodeURI(saved.path ?? '')}`;
  if (kind === 'module' && file !== pathOf(url)) return file;
  return WHOLE_ADDRESS.test(reference.written) ? addresses.pathFor(url) : undefined;
}

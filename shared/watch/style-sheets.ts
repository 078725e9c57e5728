import { decodePage } from '../html/decode.ts';
import { isHtmlType, type Snapshot } from '../html/snapshot.ts';
import { splice } from '../html/splice.ts';
import { cssReferences } from '../links/css.ts';
import { readLinks } from '../links/find-links.ts';
import { isWebUrl, withoutFragment } from '../net/address.ts';
import { type Fetcher, readBody } from '../net/fetcher.ts';
import { isPrivateUrl } from '../net/private-address.ts';
import { Trouble } from '../trouble.ts';
import type { WatchWithSecrets } from './watch.ts';

/** docs/limits.md states these. */
const MAX_SHEETS = 100;
const MAX_SHEET_BYTES = 5 * 1024 * 1024;
const SHEET_MS = 20_000;

/** The style sheets that a page links to or imports, and those that they import, by their addresses. */
export async function collectSheets(
  page: Snapshot,
  load: (url: string) => Promise<string | undefined>,
): Promise<Map<string, string>> {
  const sheets = new Map<string, string>();
  const links = isHtmlType(page.contentType) ? readLinks(page).links : [];
  const urls = new Set(links.flatMap(({ kind, url }) => (kind === 'style' ? url : [])));
  let left = MAX_SHEETS;
  // The loop also visits what is added to the set meanwhile, and so follows imports without going in circles.
  for (const url of urls) {
    if (left-- === 0) break;
    const css = isWebUrl(url) ? await load(url) : undefined;
    if (css === undefined) continue;
    sheets.set(url, css);
    if (!/@import/i.test(css)) continue;
    for (const { kind, written } of cssReferences(css)) if (kind === 'style') urls.add(withoutFragment(written));
  }
  return sheets;
}

interface SheetFetchers {
  readonly withSession: Fetcher;
  readonly anonymous: Fetcher;
}

/**
 * A sheet's text with absolute addresses, so that it works from anywhere. Undefined when there is no such sheet, and a
 * Trouble when that cannot be told now. Only the watch's own origin is sent its cookies, password and headers.
 */
export async function fetchSheet(
  url: string,
  { watch, secrets }: WatchWithSecrets,
  pageUrl: string,
  { withSession, anonymous }: SheetFetchers,
): Promise<string | undefined> {
  const isOnOriginOf = (address: string): boolean => new URL(address).origin === new URL(url).origin;
  if (!URL.canParse(url) || (isPrivateUrl(url) && !isPrivateUrl(pageUrl))) return undefined;
  const own = isOnOriginOf(watch.url) ? secrets : {};
  const headers = {
    ...(watch.userAgent && { 'user-agent': watch.userAgent }),
    ...own.headers,
    accept: 'text/css,*/*;q=0.1',
  };
  const fetcher = isOnOriginOf(pageUrl) || isOnOriginOf(watch.url) ? withSession : anonymous;
  const reply = await fetcher({ url, headers, login: own.login, signal: AbortSignal.timeout(SHEET_MS) });
  const contentType = reply.header('content-type') ?? '';
  // A site may answer with its home page for a sheet that is gone.
  if (reply.status !== 200 || (contentType && !/^text\/css/i.test(contentType))) {
    reply.discard();
    if (reply.status < 500 && reply.status !== 429) return undefined;
    throw new Trouble('http-error', `${url} answered HTTP ${reply.status}.`);
  }
  const { text } = decodePage(await readBody(reply, MAX_SHEET_BYTES), contentType);
  return rewriteCss(text, (written) => (/^data:/i.test(written) ? undefined : URL.parse(written, reply.url)?.href));
}

/** Replaces each address for which `addressOf` gives another. */
export function rewriteCss(css: string, addressOf: (written: string, isImport: boolean) => string | undefined): string {
  const edits = cssReferences(css).flatMap(({ written, kind, start, end, quote }) => {
    const address = addressOf(written, kind === 'style');
    return address === undefined ? [] : { start, end, text: quote(address) };
  });
  return splice(css, edits);
}

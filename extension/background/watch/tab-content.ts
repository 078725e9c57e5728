import browser from 'webextension-polyfill';
import { mediaTypeOf } from '../../../shared/html/snapshot.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { sessionFetcher } from '../core/session-fetcher.ts';

/** What a tab shows. Firefox's viewers for PDF and JSON are closed to extensions, so there the site is asked. */
export async function mediaTypeInTab(tabId: number, url: string): Promise<string> {
  try {
    const [frame] = await browser.scripting.executeScript({ target: { tabId }, func: () => document.contentType });
    if (frame?.result) return String(frame.result);
  } catch {
    // The reply below says what the viewer shows.
  }
  const reply = await sessionFetcher({ url });
  reply.discard();
  return mediaTypeOf(reply.header('content-type') ?? '');
}

/** A browser's PDF viewer has no elements that could be picked or clicked at a check. */
export function refusePdf(mediaType: string): void {
  if (mediaType === 'application/pdf')
    throw new Trouble('refused', 'A PDF is watched as a whole, without parts or steps.');
}

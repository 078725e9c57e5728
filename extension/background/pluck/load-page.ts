import { decodePage } from '../../../shared/html/decode.ts';
import { mediaTypeOf } from '../../../shared/html/snapshot.ts';
import { isWebUrl } from '../../../shared/net/address.ts';
import type { Fetcher } from '../../../shared/net/fetcher.ts';
import { saysMore } from '../../../shared/render/main-content.ts';
import { signsOf } from '../../../shared/render/signs.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { drawingFetcher } from '../../../shared/watch/check/check-drawn.ts';
import { findFailure } from '../../../shared/watch/check/failure.ts';
import { fetchContent } from '../../../shared/watch/check/follow-forwards.ts';
import { getPluck } from '../../storage/pluck/plucks.ts';
import { sessionFetcher } from '../core/session-fetcher.ts';
import { readTab, tabRenderer } from '../core/tab-driver.ts';

export interface LoadPageRequest {
  readonly url: string;
  /** Left out, it is decided by comparing the fetched page with the one in `tabId`. */
  readonly rendered?: boolean;
  readonly tabId?: number;
  /** The target whose login to use. */
  readonly id?: string;
}

/** A page for the builder, loaded the way its checks will load it. */
export interface LoadedPage {
  readonly source: string;
  readonly mediaType: string;
  /** After redirects. */
  readonly url: string;
  readonly rendered: boolean;
}

export const pluckFetcher: Fetcher = async (request) => {
  if (isWebUrl(request.url)) return sessionFetcher(request);
  throw new Trouble('not-web', 'A browser cannot read FTP. This target works in a terminal, with "sitewake pluck".');
};

export async function loadPage({ url, rendered, tabId, id }: LoadPageRequest): Promise<LoadedPage> {
  const { login, steps, stepSecrets } = (id && (await getPluck(id))) || {};
  const isDrawn = isWebUrl(url) && (rendered || steps);
  const fetcher = isDrawn ? drawingFetcher(tabRenderer, { url, steps }, { stepSecrets }) : pluckFetcher;
  const context = { fetcher, now: Date.now };
  const fetched = await fetchContent({ url }, { login }, context);
  const fault = findFailure(fetched, { requestedUrl: url });
  const { snapshot } = fetched;
  if (rendered === undefined && !isDrawn) {
    const live = tabId === undefined ? undefined : await readTab(tabId).catch(() => undefined);
    const hasGrown = live?.url === url && (await saysMore(snapshot, live));
    if (hasGrown || fault?.code === 'empty-page' || signsOf(snapshot).sign === 'shell')
      return loadPage({ url, id, rendered: true });
  }
  if (fault && fault.code !== 'empty-page') throw new Trouble(fault.code, fault.message);
  const source = decodePage(snapshot.bytes, snapshot.contentType).text;
  return { source, mediaType: mediaTypeOf(snapshot.contentType), url: snapshot.url, rendered: rendered ?? false };
}

import { decodePage } from '../../../shared/html/decode.ts';
import { mediaTypeOf } from '../../../shared/html/snapshot.ts';
import { isWebUrl } from '../../../shared/net/address.ts';
import type { Fetcher } from '../../../shared/net/fetcher.ts';
import { hasDoubledText } from '../../../shared/render/needs-rendering.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { findFailure } from '../../../shared/watch/check/failure.ts';
import { fetchContent } from '../../../shared/watch/check/follow-forwards.ts';
import { getPluck } from '../../storage/pluck/plucks.ts';
import { fetcherFor, readTab } from '../core/tab-driver.ts';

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

export function pluckFetcher(rendered: boolean | undefined): Fetcher {
  return async (request) => {
    if (isWebUrl(request.url)) return fetcherFor({ rendered })(request);
    throw new Trouble('not-web', 'A browser cannot read FTP. This target works in a terminal, with "sitewake pluck".');
  };
}

export async function loadPage({ url, rendered, tabId, id }: LoadPageRequest): Promise<LoadedPage> {
  const login = id ? (await getPluck(id))?.login : undefined;
  const context = { fetcher: pluckFetcher(rendered), now: Date.now };
  const fetched = await fetchContent({ url }, { login }, context);
  const fault = findFailure(fetched, { requestedUrl: url });
  const { snapshot } = fetched;
  if (rendered === undefined) {
    const live = tabId === undefined ? undefined : await readTab(tabId).catch(() => undefined);
    const hasGrown = live?.url === url && hasDoubledText(snapshot, live);
    if (hasGrown || fault?.code === 'empty-page') return loadPage({ url, id, rendered: true });
  }
  if (fault && fault.code !== 'empty-page') throw new Trouble(fault.code, fault.message);
  const source = decodePage(snapshot.bytes, snapshot.contentType).text;
  return { source, mediaType: mediaTypeOf(snapshot.contentType), url: snapshot.url, rendered: rendered ?? false };
}

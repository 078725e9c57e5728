import type { Snapshot } from '../../html/snapshot.ts';
import { withoutFragment } from '../../net/address.ts';
import type { BrowserPage } from '../../render/driver.ts';
import type { DrawnRequest, RequestHandler, WholeReply } from '../../render/exchange.ts';
import { untilRendered } from '../../render/settle.ts';
import { codeOf, messageOf, Trouble } from '../../trouble.ts';
import type { PagePart } from '../parts.ts';
import type { Visit } from '../visit.ts';
import type { CrawlDrawingContext } from './context.ts';
import type { PageRequests } from './page-requests.ts';
import type { SiteParts } from './site-parts.ts';

/** A page as it was fetched, which the browser is given in place of a second request. */
export interface PageToDraw {
  readonly visit: Visit;
  readonly snapshot: Snapshot;
  readonly headers: WholeReply['headers'];
}

export interface OpenPage {
  readonly page: BrowserPage;
  /** The files that it has asked for so far, by address. */
  readonly parts: ReadonlyMap<string, PagePart>;
  /** Why some of its requests for scripts and data were not sent. */
  readonly refusals: readonly string[];
  /** Waits until the page rests again. */
  settle(): Promise<void>;
}

export interface DrawingTools {
  readonly crawl: CrawlDrawingContext;
  readonly requests: PageRequests;
  readonly parts: SiteParts;
}

interface PageHooks<Value> {
  /** Ends the work, since the page's scripts want to go to another address. */
  onLeave(url: string): Value;
  refuses?(request: DrawnRequest): boolean;
}

/** Opens a fetched page in the browser, and runs `work` once it has drawn itself. */
export function withDrawnPage<Value>(
  { crawl, requests, parts: siteParts }: DrawingTools,
  { visit, snapshot, headers }: PageToDraw,
  { onLeave, refuses }: PageHooks<Value>,
  work: (open: OpenPage) => Promise<Value>,
): Promise<Value> {
  const parts = new Map<string, PagePart>();
  const refusals: string[] = [];
  const ending = new AbortController();
  let isServed = false;
  let leave: (url: string) => void = () => {};
  const left = new Promise<string>((resolve) => {
    leave = resolve;
  });

  const handler: RequestHandler = async (request) => {
    if (request.kind === 'page' && !isServed) {
      isServed = true;
      return { status: 200, headers, bytes: snapshot.bytes };
    }
    if (request.kind === 'page') leave(request.url);
    if (request.kind === 'page' || refuses?.(request)) throw new Trouble('refused', 'A crawl stays on the page.');
    try {
      const reply = await requests.answer(request, visit);
      const part = await siteParts.partFor(request, reply, visit);
      if (part) parts.set(part.url, part);
      return reply;
    } catch (error) {
      if (codeOf(error) === 'refused' && requests.isReported(request.url)) refusals.push(messageOf(error));
      throw error;
    }
  };

  const url = visit.named && crawl.fragment ? withoutFragment(visit.url) + crawl.fragment : visit.url;
  return crawl.browser
    .driverWith(handler, crawl.signal)(url, {}, (page) => {
      const settle = (): Promise<void> => untilRendered(page, new URL(url).host, ending.signal);
      const working = settle().then(() => work({ page, parts, refusals, settle }));
      return Promise.race([working, left.then(onLeave)]);
    })
    .finally(() => ending.abort());
}

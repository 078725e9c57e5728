import type { TroubleCode } from '../trouble-code.ts';

/** `forbidden` is a page on a site that the driver may not read. */
export type LoadState = 'loading' | 'loaded' | 'forbidden' | 'closed' | 'crashed';

/** `page` is the top frame's document, and `data` is what scripts fetch. */
export type RequestKind = 'page' | 'frame' | 'script' | 'style' | 'data' | 'image' | 'font' | 'media' | 'other';

/** A request of a page, its frames or its workers. Each hop of a redirect is one. */
export interface ObservedRequest {
  readonly url: string;
  readonly method: string;
  readonly kind: RequestKind;
  /** As `Date.now()` gives them. A request that has not ended is pending. */
  readonly startedAt: number;
  readonly endedAt?: number;
  readonly status?: number;
  /** Why there was no reply. */
  readonly failure?: { readonly code: TroubleCode; readonly message: string };
}

/** A page that is open in a browser. */
export interface BrowserPage {
  /** Runs a function of in-page.ts. Only the `MAIN` world sees what the page's own scripts define. */
  evaluate<Value, Argument = undefined>(
    func: (argument: Argument) => Value | Promise<Value>,
    world?: 'MAIN',
    argument?: Argument,
  ): Promise<Value>;
  /** Runs it in the `MAIN` world of every frame below the top one. Frames where it fails are left out. */
  evaluateInFrames?<Value>(func: () => Value): Promise<Awaited<Value>[]>;
  loadState(): Promise<LoadState>;
  /** Every request so far, in order, from a driver that answers them itself. */
  requests?(): readonly ObservedRequest[];
}

/**
 * Opens `url` for as long as `work` takes. It runs `trackRequests` before the page's own scripts, and sends `headers`
 * only to the origin of `url`.
 */
export type BrowserDriver = <Value>(
  url: string,
  headers: Readonly<Record<string, string>>,
  work: (page: BrowserPage) => Promise<Value>,
) => Promise<Value>;

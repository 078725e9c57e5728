/** `forbidden` is a page on a site that the driver may not read. */
export type LoadState = 'loading' | 'loaded' | 'forbidden' | 'closed' | 'crashed';

/** A page that is open in a browser. */
export interface BrowserPage {
  /** Runs a function of in-page.ts. Only the `MAIN` world sees what the page's own scripts define. */
  evaluate<Value>(func: () => Value, world?: 'MAIN'): Promise<Value>;
  loadState(): Promise<LoadState>;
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

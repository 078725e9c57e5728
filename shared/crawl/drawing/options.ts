import type { BrowserDriver } from '../../render/driver.ts';
import type { RequestHandler } from '../../render/exchange.ts';

export const RENDER_MODES = ['auto', 'always', 'never'] as const;
export type RenderMode = (typeof RENDER_MODES)[number];

export interface DrawingOptions {
  readonly mode: Exclude<RenderMode, 'never'>;
  /** What the crawl is after: the pages' `links`, a `page` that reads from disk, or also the `site` that works when served. */
  readonly goal: 'links' | 'page' | 'site';
  readonly browser: {
    isInstalled(): Promise<boolean>;
    /** Without a browser, its driver throws `no-browser`. */
    driverWith(handler: RequestHandler, signal?: AbortSignal): BrowserDriver;
  };
  /** Asks whether scripts may run with the user's login. */
  confirm(question: string): Promise<boolean>;
  /** For a crawl of one page, the fragment to open it at, such as `#/guide`. */
  readonly fragment?: string;
}

/** The options for a crawl, or none if it is not to draw. */
export function drawingFor(mode: RenderMode, options: Omit<DrawingOptions, 'mode'>): DrawingOptions | undefined {
  return mode === 'never' ? undefined : { ...options, mode };
}

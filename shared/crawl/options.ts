import type { Fetcher } from '../net/fetcher.ts';
import type { DrawingOptions } from './drawing/options.ts';
import type { PacingOptions } from './pacing.ts';
import type { CrawlScope } from './scope.ts';
import type { CrawlEvent, CrawlStore, Visit } from './visit.ts';

export interface CrawlOptions extends PacingOptions {
  readonly fetcher: Fetcher;
  /** What it throws ends the crawl. */
  onEvent(event: CrawlEvent): void;
  /** Measured from each named page, after its redirects. */
  readonly scope?: CrawlScope;
  /** Further pages to follow, beside those of `scope`. */
  inScope?(url: string, from?: Visit): boolean;
  ignores?(url: string): boolean;
  /** 1 is the named pages alone. */
  readonly level?: number;
  /** False leaves out images, styles and the like, and treats frames as links. */
  readonly needs?: boolean;
  readonly maxPages?: number;
  readonly ignoreRobots?: boolean;
  /**
   * The requests carry the user's login, so links that could act in their name are left alone. A password in a named
   * address implies it.
   */
  readonly asUser?: boolean;
  /** Addresses that the user wants although they look as if they might act. */
  readonly follow?: readonly string[];
  /** The hash of a picture or another file that is no text, once it has been saved. */
  digestOf?(url: string): string | undefined;
  readonly store?: CrawlStore;
  /** Without it, pages are read as they are fetched. */
  readonly drawing?: DrawingOptions;
}

import type { Frontier } from '../frontier.ts';
import type { CrawlOptions } from '../options.ts';
import type { Pacing } from '../pacing.ts';
import type { Robots } from '../robots.ts';
import type { Visit } from '../visit.ts';
import type { DrawingOptions } from './options.ts';

/** What drawing needs of its crawl. */
export interface CrawlDrawingContext extends DrawingOptions, Pick<CrawlOptions, 'fetcher' | 'store' | 'ignoreRobots'> {
  readonly signal: AbortSignal;
  readonly frontier: Frontier;
  readonly pacing: Pacing;
  robotsOf(url: string): Promise<Robots>;
  repeat(visit: Visit): void;
}

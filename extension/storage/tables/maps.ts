import * as v from 'valibot';
import type { MapPage } from '../../../shared/map/site-map.ts';
import type { TableDefinition } from '../schema.ts';

/** What the user chose for a crawl. */
export interface CrawlPlan {
  readonly start: string;
  readonly reach: 'section' | 'site' | 'anywhere';
  readonly level?: number;
  readonly cookies: boolean;
}

export interface UnfinishedCrawl extends CrawlPlan {
  /** The addresses that other crawls have added to the map since it began. */
  readonly readByOthers: readonly string[];
}

export interface MapRow {
  readonly id: string;
  readonly savedAt: number;
  readonly ignored: number;
  readonly unfinished?: UnfinishedCrawl;
}

declare module '../schema.ts' {
  interface Schema {
    maps: { key: string; value: MapRow };
    mapChunks: { key: [string, number]; value: { map: string; offset: number; pages: readonly MapPage[] } };
  }
}

export const tables: readonly TableDefinition[] = [
  { name: 'maps', keyPath: 'id', holds: 'scratch', row: v.unknown() },
  { name: 'mapChunks', keyPath: ['map', 'offset'], holds: 'scratch', row: v.unknown() },
];

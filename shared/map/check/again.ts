import type { MapPage } from '../site-map.ts';

/** Asks for some addresses of an earlier map, and leaves the rest of it as it is. */
export interface Recheck {
  readonly pages: readonly MapPage[];
  readonly urls: readonly string[];
}

/** The level at which a crawl meets each page: 1 for the start. A page that no link leads to has none. */
export function levelsOf(pages: readonly MapPage[]): Map<MapPage, number> {
  const levels = new Map(pages.slice(0, 1).map((page) => [page, 1]));
  for (const [{ state, links }, level] of levels) {
    for (const target of links.map((link) => pages[link] as MapPage)) {
      if (!levels.has(target)) levels.set(target, state === 'moved' || target.role ? level : level + 1);
    }
  }
  return levels;
}

import { computed, signal } from '@preact/signals';
import { type Camera, zoomed } from '../../../../shared/map/draw/camera.ts';
import { READING_SCALE } from '../../../../shared/map/draw/labels.ts';
import { isDrawn } from '../../../../shared/map/site-map.ts';
import { allWordsMatcher } from '../../../../shared/text/search.ts';
import { expand, mapPages, selectedPage } from '../crawl/session.ts';
import type { MapPicture } from './use-painting.ts';

/** One Map window's camera, selection and search. */
export class MapState {
  /** Undefined follows the whole map as it grows. */
  readonly camera = signal<Camera | undefined>(undefined);
  readonly selected = signal(selectedPage.peek());
  readonly previous = signal<number | undefined>(undefined);
  readonly allLinks = signal(false);
  readonly query = signal('');
  readonly matches = computed(() => (this.query.value.trim() ? indexesMatching(this.query.value) : undefined));
  picture: MapPicture | undefined;
  /** A new search begins at its first match, whatever is selected. */
  #searchIsNew = false;

  search(query: string): void {
    this.query.value = query;
    this.#searchIsNew = query !== '';
  }

  setCamera(camera: Camera | undefined): void {
    this.camera.value = camera;
  }

  zoom(factor: number): void {
    const camera = this.camera.value ?? this.picture?.camera;
    if (camera) this.setCamera(zoomed(camera, factor));
  }

  select(index: number | undefined): void {
    selectedPage.value = index;
    if (index === this.selected.value) return;
    this.previous.value = this.selected.value ?? (index === this.previous.value ? undefined : this.previous.value);
    this.selected.value = index;
  }

  async click(index: number | undefined): Promise<void> {
    this.select(index);
    const page = mapPages.value[index ?? -1];
    if (page?.state === 'unread' && !page.problem) await expand(page.url);
  }

  /** Selects a page and brings it to the middle. */
  centerOn(index: number): void {
    this.select(index);
    const [x = Number.NaN, y = 0] = this.picture?.points.subarray(index * 2) ?? [];
    if (!Number.isNaN(x)) this.setCamera({ x, y, scale: Math.max(this.camera.value?.scale ?? 0, READING_SCALE) });
  }

  /** To the next match of the search, or without one to the next page. */
  step(by: 1 | -1): void {
    const indexes = this.matches.value ?? indexesMatching('');
    const now = this.#searchIsNew ? -1 : indexes.indexOf(this.selected.value ?? -1);
    this.#searchIsNew = false;
    const next = indexes.at(now < 0 ? Math.min(by, 0) : (now + by) % indexes.length);
    if (next !== undefined) this.centerOn(next);
  }
}

function indexesMatching(query: string): number[] {
  const holds = allWordsMatcher(query);
  return mapPages.value.flatMap((page, index) => (isDrawn(page) && holds(page.title, page.url) ? index : []));
}

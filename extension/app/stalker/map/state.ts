import { computed, signal } from '@preact/signals';
import { type Camera, zoomed } from '../../../../shared/map/camera.ts';
import { READING_SCALE } from '../../../../shared/map/labels.ts';
import { allWordsMatcher } from '../../../../shared/text/search.ts';
import { expand, mapPages } from '../crawler/session.ts';
import type { Picture } from './use-painting.ts';

/** How one Map window looks at the map. */
export class MapState {
  /** Undefined follows the whole map as it grows. */
  readonly camera = signal<Camera | undefined>(undefined);
  readonly selected = signal<number | undefined>(undefined);
  readonly previous = signal<number | undefined>(undefined);
  readonly allLinks = signal(false);
  readonly query = signal('');
  readonly matches = computed(() => (this.query.value.trim() ? placesHolding(this.query.value) : undefined));
  picture: Picture | undefined;
  /** A new search begins at its first match, whatever is selected. */
  #searchIsNew = false;

  search(query: string): void {
    this.query.value = query;
    this.#searchIsNew = query !== '';
  }

  look(camera: Camera | undefined): void {
    this.camera.value = camera;
  }

  zoom(factor: number): void {
    const camera = this.camera.value ?? this.picture?.camera;
    if (camera) this.look(zoomed(camera, factor));
  }

  select(place: number | undefined): void {
    if (place === this.selected.value) return;
    this.previous.value = this.selected.value ?? (place === this.previous.value ? undefined : this.previous.value);
    this.selected.value = place;
  }

  async click(place: number | undefined): Promise<void> {
    this.select(place);
    const page = mapPages.value[place ?? -1];
    if (page?.state === 'unread' && !page.problem) await expand(page.url);
  }

  /** Selects a page and brings it to the middle. */
  visit(place: number): void {
    this.select(place);
    const [x = Number.NaN, y = 0] = this.picture?.points.subarray(place * 2) ?? [];
    if (!Number.isNaN(x)) this.look({ x, y, scale: Math.max(this.camera.value?.scale ?? 0, READING_SCALE) });
  }

  /** To the next match of the search, or without one to the next page. */
  step(by: 1 | -1): void {
    const places = this.matches.value ?? placesHolding('');
    const now = this.#searchIsNew ? -1 : places.indexOf(this.selected.value ?? -1);
    this.#searchIsNew = false;
    const next = places.at(now < 0 ? Math.min(by, 0) : (now + by) % places.length);
    if (next !== undefined) this.visit(next);
  }
}

function placesHolding(query: string): number[] {
  const holds = allWordsMatcher(query);
  return mapPages.value.flatMap(({ url, title, state }, place) =>
    state !== 'moved' && holds(title, url) ? place : [],
  );
}

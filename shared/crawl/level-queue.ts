import type { Visit } from './visit.ts';

/**
 * Keeps a crawl with a level to one depth at a time. Otherwise a page could be reached first by a longer path
 * on a faster host, and its links would be skipped as too deep.
 */
export class LevelQueue {
  /** Pages that were released, and whose links are not known yet. */
  readonly #open = new Set<Visit>();
  #held: Visit[] = [];
  #depth = 1;

  constructor(private readonly release: (visit: Visit) => void) {}

  add(visit: Visit): void {
    if (this.#open.size === 0 && this.#held.length === 0) this.#depth = visit.depth;
    if (visit.depth > this.#depth) return void this.#held.push(visit);
    if (visit.kind === 'page' || visit.kind === 'frame') this.#open.add(visit);
    this.release(visit);
  }

  /** The visit will yield no more links. */
  close(visit: Visit): void {
    this.#open.delete(visit);
    while (this.#open.size === 0 && this.#held.length > 0) {
      const held = this.#held.filter(({ state }) => state === 'queued');
      this.#held = [];
      for (const each of held.sort((a, b) => a.depth - b.depth)) this.add(each);
    }
  }
}

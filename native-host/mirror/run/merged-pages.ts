import { withoutPossibleSession } from '../../../shared/crawl/canonical-url.ts';
import type { CopyRecords } from '../copy/records.ts';

/** A copy may hold `/talk?sid=A` and `/talk?sid=B` as one file. When they are saved apart, the links must follow. */
export class MergedPages {
  readonly #records: CopyRecords;
  readonly #before: ReadonlySet<string>;

  constructor(records: CopyRecords) {
    this.#records = records;
    this.#before = new Set(this.#saved());
  }

  /** The addresses of earlier runs that this run has found to stand for other pages. */
  split(): string[] {
    const added = this.#saved().filter((url) => !this.#before.has(url));
    return added.map((url) => withoutPossibleSession(url).bare).filter((bare) => this.#before.has(bare));
  }

  #saved(): string[] {
    return [...this.#records.entries.values()].flatMap(({ url, file }) => (file ? url : []));
  }
}

import { indexAliasOf } from '../../../shared/crawl/canonical-url.ts';
import { getOrCreate } from '../../../shared/get-or-create.ts';
import type { CopyRecords, UrlRecord } from '../copy/records.ts';

/** A saved page links straight to the file behind a redirect, so an update must ask the redirects themselves. */
export class KnownRedirects {
  readonly #records: CopyRecords;
  readonly #sources = new Map<string, string[]>();
  /** The file that each of them led to when the run began. */
  readonly #ends = new Map<string, UrlRecord | undefined>();

  constructor(records: CopyRecords) {
    this.#records = records;
    for (const { url, to, file } of records.entries.values()) {
      if (!to || file || to === indexAliasOf(url)) continue;
      this.#ends.set(url, records.resolve(url));
      getOrCreate(this.#sources, to, () => []).push(url);
    }
  }

  leadingTo(url: string): readonly string[] {
    return this.#sources.get(url) ?? [];
  }

  /** The addresses from which a redirect has moved to another saved file. */
  abandoned(): Set<string> {
    const moved = [...this.#ends].filter(([url, end]) => (this.#records.resolve(url) ?? end) !== end);
    return new Set(moved.flatMap(([, end]) => end?.url ?? []));
  }
}

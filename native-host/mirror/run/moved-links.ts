import { indexAliasOf, withoutPossibleSession } from '../../../shared/crawl/filters/canonical-url.ts';
import { getOrCreate } from '../../../shared/get-or-create.ts';
import type { CopyRecords, UrlRecord } from '../copy/records.ts';

/** Remembers where addresses led when the run began, to find the saved links that now point at the wrong file. */
export class MovedLinks {
  readonly #savedBefore = new Set<string>();
  readonly #redirectsTo = new Map<string, string[]>();
  readonly #targetsBefore = new Map<string, UrlRecord | undefined>();

  constructor(private readonly records: CopyRecords) {
    for (const { url, to, file } of records.entries.values()) {
      if (file) this.#savedBefore.add(url);
      else if (to && to !== indexAliasOf(url)) {
        this.#targetsBefore.set(url, records.resolve(url));
        getOrCreate(this.#redirectsTo, to, () => []).push(url);
      }
    }
  }

  /** A saved page links straight to the file behind a redirect, so only this list leads an update to the redirects. */
  redirectsTo(url: string): readonly string[] {
    return this.#redirectsTo.get(url) ?? [];
  }

  /** The saved addresses that some links should no longer lead to. */
  outdatedTargets(): Set<string> {
    const outdated = new Set<string>();
    for (const [url, target] of this.#targetsBefore) {
      if (target && (this.records.resolve(url) ?? target) !== target) outdated.add(target.url);
    }
    // An earlier run may have saved `/talk?sid=A` and `/talk?sid=B` as one file, which this run has saved apart.
    for (const { url, file } of this.#savedBefore.size > 0 ? this.records.entries.values() : []) {
      const bare = file && !this.#savedBefore.has(url) && withoutPossibleSession(url).bare;
      if (bare && this.#savedBefore.has(bare)) outdated.add(bare);
    }
    return outdated;
  }
}

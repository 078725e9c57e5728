import { hash } from 'node:crypto';
import { copyFileSync, existsSync, linkSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import type { MirrorJob } from '../../../shared/job/mirror-job.ts';
import type { SiteChanges } from '../../../shared/job/site-changes.ts';
import { isWebUrl } from '../../../shared/net/address.ts';
import { codeOf } from '../../../shared/trouble.ts';
import { renameFile } from '../../files/rename.ts';
import { readStoredFile, writeStoredFile } from '../../files/stored-file.ts';
import type { CopyFolder } from '../copy/copy-folder.ts';
import { contentHash } from '../copy/integrity.ts';
import type { UrlRecord } from '../copy/records.ts';
import { CHANGES_FOLDER } from './reports.ts';
import type { RefetchContext } from './volatile-parts.ts';

/** The pages that the site had at the last complete run. `job` stands for the settings that decide what is reached. */
const BASELINE = {
  name: 'sitewake-pages',
  version: 1,
  schema: v.object({ job: v.string(), pages: v.array(v.string()) }),
};
type Baseline = v.InferOutput<typeof BASELINE.schema>;

/** What a run has learnt of an address. It is `unknown` when it was skipped, or failed in a way that may pass. */
export type Presence = 'present' | 'gone' | 'unreached' | 'unknown';

/** What a link or a frame leads to, which may also be a PDF or another download. */
export function isPage({ url, file }: UrlRecord): boolean {
  return (file?.kind === 'page' || file?.kind === 'frame') && isWebUrl(url);
}

/**
 * Finds what an update has changed on the site. The older version of each page is kept on disk until that has been
 * reported, so a run that carries on after a kill tells all that both runs found.
 */
export class ChangeTracker {
  readonly #folder: string;
  readonly #earlier: string;
  readonly #job: string;
  /** Undefined until a run has been completed. */
  #baseline?: Baseline;

  constructor(
    private readonly copy: CopyFolder,
    { urls, scope = 'section', level, include, exclude, sitemaps, useLogin }: MirrorJob,
  ) {
    this.#folder = join(copy.folder, CHANGES_FOLDER);
    this.#earlier = join(this.#folder, 'earlier');
    const reach = [urls.map((url) => new URL(url).pathname), scope, level, include, exclude, sitemaps, useLogin];
    this.#job = contentHash(JSON.stringify(reach));
  }

  /** Call it before the crawl. */
  async open(): Promise<void> {
    this.#baseline = await readStoredFile(BASELINE, join(this.#folder, 'pages.json')).catch((error) => {
      if (codeOf(error) === 'too-new') throw error;
      return undefined;
    });
    const saved = [...this.copy.records.entries.values()].filter((entry) => isPage(entry) && !entry.to);
    // A copy of the first release has no list. `at` marks the files of a run that was not completed.
    if (!this.#baseline && saved.some(({ file }) => !file?.at)) {
      await this.#setBaseline({ job: '', pages: saved.map(({ url }) => url) });
    }
    if (this.#baseline) this.copy.onReplace = (entry) => this.#keepEarlier(entry);
  }

  #earlierOf(url: string): string {
    return join(this.#earlier, hash('sha1', url));
  }

  #keepEarlier(entry: UrlRecord): void {
    const kept = this.#earlierOf(entry.url);
    // A damaged or edited file does not show what the site said.
    if (!entry.path || !isPage(entry) || this.copy.damaged.has(entry) || existsSync(kept)) return;
    mkdirSync(this.#earlier, { recursive: true });
    const file = join(this.copy.folder, entry.path);
    try {
      linkSync(file, kept);
    } catch {
      // Some disks have no hard links.
      copyFileSync(file, `${kept}.new`);
      renameFile(`${kept}.new`, kept);
    }
  }

  /** Call it after a complete crawl. Undefined for the first one, and when `signal` stops the comparing. */
  async finish(
    presenceOf: (url: string) => Presence,
    signal: AbortSignal,
    refetch?: RefetchContext,
  ): Promise<SiteChanges | undefined> {
    const { entries } = this.copy.records;
    // A site of which no page can be read is down, and has not lost its pages.
    if (![...entries.values()].some((entry) => isPage(entry) && presenceOf(entry.url) === 'present')) return undefined;
    const before = new Set(this.#baseline?.pages);
    // Another job in this folder reaches other pages.
    const isSameJob = this.#baseline?.job === this.#job;
    const isRemoved = (url: string): boolean =>
      presenceOf(url) === 'gone' || (isSameJob && presenceOf(url) === 'unreached');
    const removed = new Set([...before].filter(isRemoved));
    const added = [...entries.values()]
      .filter((entry) => isPage(entry) && !before.has(entry.url) && presenceOf(entry.url) === 'present')
      .map(({ url }) => url);
    const pages = [...before].filter((url) => !removed.has(url)).concat(added);
    let changes: SiteChanges | undefined;
    if (this.#baseline) {
      const kept = new Set(existsSync(this.#earlier) ? readdirSync(this.#earlier) : []);
      const earlierOf = (url: string): string | undefined =>
        kept.has(hash('sha1', url)) ? this.#earlierOf(url) : undefined;
      const replaced = kept.size > 0 ? [...before].filter((url) => !removed.has(url) && earlierOf(url)) : [];
      changes = { at: Date.now(), added: [], changed: [], removed: [] };
      if (added.length + removed.size + replaced.length > 0) {
        const { reportChanges } = await import('./report-changes.ts');
        changes = await reportChanges(
          this.copy,
          { added, removed: [...removed], replaced, earlierOf },
          signal,
          refetch,
        );
        if (!changes) return undefined;
      }
    }
    if (pages.length > 0 && (!this.#baseline || added.length + removed.size > 0 || !isSameJob)) {
      // Pages of other settings stay on the list, so the list cannot tell what these no longer reach.
      const isOwn = isSameJob || pages.every((url) => presenceOf(url) !== 'unreached');
      await this.#setBaseline({ job: isOwn ? this.#job : '', pages });
    }
    rmSync(this.#earlier, { recursive: true, force: true });
    return changes;
  }

  #setBaseline(baseline: Baseline): Promise<void> {
    this.#baseline = baseline;
    return writeStoredFile(BASELINE, join(this.#folder, 'pages.json'), baseline);
  }
}

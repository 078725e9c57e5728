import { join } from 'node:path';
import { Crawl, type CrawlEvent, type Visit } from '../../../shared/crawl/crawl.ts';
import { SKIP_REASONS } from '../../../shared/crawl/visit.ts';
import type { MirrorJob, MirrorSummary } from '../../../shared/job/mirror-job.ts';
import type { Problem } from '../../../shared/job/progress.ts';
import { isWebUrl } from '../../../shared/net/address.ts';
import type { Fetcher } from '../../../shared/net/fetcher.ts';
import { isSignInAddress } from '../../../shared/obstacles/login-wall.ts';
import { spareMemory } from '../../engine-flags.ts';
import type { SignInMonitor } from '../check/sign-in-monitor.ts';
import type { CopyFolder } from '../copy/copy-folder.ts';
import { writeFrontPage } from '../copy/front-page.ts';
import type { CopyRecords } from '../copy/records.ts';
import type { DownloadLimiter, HaltableContext } from '../fetch/download-limiter.ts';
import { LinkTranslator } from '../translate/link-translator.ts';
import { clearStale } from './clean.ts';
import { CopyWriter, type Parts } from './copy-writer.ts';
import { MergedPages } from './merged-pages.ts';
import { KnownRedirects } from './moved-links.ts';
import { isRefusal, problemsOf, type VisitFailure } from './problems.ts';
import { checkPostponed, followMovedRedirects, retryWithCookies } from './refetch.ts';

export interface Setting {
  readonly job: MirrorJob;
  readonly run: HaltableContext;
  readonly copy: CopyFolder;
  readonly meter: DownloadLimiter;
  readonly fetcher: Fetcher;
  readonly session?: SignInMonitor;
  readonly accept?: boolean;
  readonly asUser: boolean;
  readonly includes?: (url: string) => boolean;
  readonly excludes?: (url: string) => boolean;
}

const PROGRESS_MS = 100;
/** Addresses, from which on memory matters more than the last bit of speed. */
const LARGE = 20_000;

/** Text files are left out, since a calendar's exports differ for every month. */
function binaryDigest(records: CopyRecords, url: string): string | undefined {
  const file = records.resolve(url)?.file;
  return file && (file.kind === 'image' || !/^text\/|^application\/.*(?:xml|json|script)\b/.test(file.type))
    ? file.hash
    : undefined;
}

/** One run: the crawl, and the work on the copy that must wait for its end. */
export class MirrorRun {
  readonly #parts: Parts & Setting;
  readonly #crawl: Crawl;
  readonly #store: CopyWriter;
  readonly #redirects: KnownRedirects;
  readonly #merged: MergedPages;
  readonly #failures = new Map<Visit, VisitFailure>();
  /** Work that events have set off. */
  readonly #errands: Promise<unknown>[] = [];
  readonly #sitemapFailures: Problem[] = [];
  readonly #notes: string[] = [];
  readonly #postponed: Visit[] = [];
  #starts: Visit[] = [];
  #current?: string;
  #isLarge = false;
  #deleted = 0;
  #index?: string;

  constructor(setting: Setting) {
    const { job, run, copy, fetcher, asUser, includes, excludes } = setting;
    this.#parts = { ...setting, translator: new LinkTranslator(copy, (url) => this.#crawl.find(url)) };
    this.#store = new CopyWriter(this.#parts);
    this.#merged = new MergedPages(copy.records);
    this.#redirects = new KnownRedirects(copy.records);
    const { scope = 'section', level, maxPages, ignoreRobots, connections, waitMs } = job;
    this.#crawl = new Crawl({
      ...{ scope, level, maxPages, ignoreRobots, connections, waitMs, fetcher, asUser },
      signal: run.signal,
      follow: job.follow,
      digestOf: (url) => binaryDigest(copy.records, url),
      inScope: includes,
      ignores: excludes,
      store: this.#store,
      onEvent: (event) => this.#onEvent(event),
    });
  }

  async crawl(): Promise<void> {
    const { job, run, meter, translator } = this.#parts;
    const report = (): void =>
      run.emit({ kind: 'progress', ...this.#crawl.count, bytes: meter.bytes, current: this.#current });
    const timer = setInterval(report, PROGRESS_MS);
    try {
      this.#starts = job.urls.map((url) => this.#crawl.add(url));
      await this.#settle();
      const settle = (): Promise<void> => this.#settle();
      const round = { crawl: this.#crawl, store: this.#store, failures: this.#failures, translator, settle };
      while (this.#postponed.length > 0) await checkPostponed(round, this.#postponed.splice(0));
      await retryWithCookies(round);
      await followMovedRedirects(round, new Set([...this.#redirects.abandoned(), ...this.#merged.split()]));
    } finally {
      clearInterval(timer);
    }
    report();
  }

  /** A run that was stopped leaves a copy that works too, with links to the live site for what it lacks. */
  async finish(): Promise<void> {
    const { job, run, copy, translator } = this.#parts;
    const isComplete = !run.signal.aborted;
    if (job.clean && isComplete) {
      const { deleted, note } = await clearStale(this.#parts, this.#crawl, this.#failures);
      this.#deleted = deleted;
      if (note) this.#notes.push(note);
    }
    await translator.correct(isComplete);
    const starts = this.#starts.map((visit) => ({ url: visit.url, title: this.#titleOf(visit) }));
    this.#index = await writeFrontPage(copy, starts);
    if (isComplete) copy.records.compact();
    else copy.records.flush();
    for (const { url, from, skipped } of this.#crawl.visits()) {
      if (skipped !== 'scope' && skipped !== 'level') continue;
      const text = `Skipped ${url}: ${SKIP_REASONS[skipped]}${from ? ` (linked from ${from.url})` : ''}`;
      run.emit({ kind: 'log', level: 'info', text });
    }
  }

  summary(): MirrorSummary {
    const { run, copy, meter, session } = this.#parts;
    const { failed, notes, ...rest } = problemsOf(this.#crawl, this.#failures, {
      source: run.source,
      hasCookies: session !== undefined,
    });
    const downloaded = [...this.#store.outcomes.values()].filter((outcome) => outcome === 'downloaded').length;
    const unchanged = this.#store.outcomes.size - downloaded;
    return {
      ...{ downloaded, uploaded: 0, unchanged, deleted: this.#deleted, bytes: meter.bytes, ...rest },
      failed: [...failed, ...this.#sitemapFailures],
      stopped: run.signal.aborted,
      index: this.#index && join(copy.folder, this.#index),
      notes: [...notes, ...this.#notes],
    };
  }

  async #settle(): Promise<void> {
    do {
      await Promise.all(this.#errands.splice(0));
      await this.#crawl.idle();
    } while (this.#errands.length > 0);
  }

  /** From the saved page, so that an unchanged update writes the same list. */
  #titleOf({ url }: Visit): string | undefined {
    const entry = this.#starts.length > 1 ? this.#parts.copy.records.resolve(url) : undefined;
    return entry && this.#parts.translator.readBack(entry)?.title;
  }

  #onEvent(event: CrawlEvent): void {
    const { run, copy, session } = this.#parts;
    const { visit } = event;
    if (!this.#isLarge && copy.records.entries.size > LARGE) {
      this.#isLarge = true;
      spareMemory();
    }
    if (event.kind === 'request') {
      this.#current = visit.url;
      const lead = { kind: visit.kind, needed: visit.needed, depth: visit.depth, redirected: true };
      for (const url of this.#redirects.leadingTo(visit.url)) this.#crawl.addLink(url, lead);
    } else if (event.kind === 'redirect') {
      const entry = copy.records.entryFor(visit.url);
      if (entry.to !== event.to.url) copy.records.note(Object.assign(entry, { to: event.to.url }));
      if (session && event.to.state !== 'active' && isSignInAddress(event.to.url)) this.#errands.push(session.doubt());
    } else if (event.kind === 'failed') {
      const { code, message, status } = event;
      this.#failures.set(visit, { code, message, status });
      const [level, about] = code === 'over-size' ? (['info', 'skipped'] as const) : (['warning', 'failed'] as const);
      run.emit({ kind: 'log', level, about, text: `${visit.url}: ${message}` });
      if (session && !visit.needed && isRefusal(event)) this.#errands.push(session.doubt());
    } else if (event.kind === 'unchanged' && this.#store.isFresh(visit)) {
      this.#postponed.push(visit);
    } else if (event.kind === 'unchanged' || event.kind === 'page') {
      if (event.kind === 'unchanged') this.#store.keepAsIs(copy.records.entryFor(visit.url));
      if (visit.named) this.#widenFrom(visit);
    }
  }

  /** Once a start has answered and the scope is known, all that is known of the site is asked for at once. */
  #widenFrom(start: Visit): void {
    const { job, run, copy, fetcher } = this.#parts;
    if (job.sitemaps) {
      const offering = import('../fetch/sitemaps.ts').then(({ offerSitemaps }) =>
        offerSitemaps(this.#crawl, start.url, fetcher, run.signal),
      );
      this.#errands.push(offering.then((failed) => this.#sitemapFailures.push(...failed)));
    }
    // With these, only the links can tell what still belongs, or what would act in the user's name.
    if (this.#parts.asUser || job.level || job.clean || job.scope === 'next' || job.urls.length > 1) return;
    for (const { url, file, to } of copy.records.entries.values()) {
      if (!file || to || !isWebUrl(url)) continue;
      this.#crawl.addLink(url, { kind: file.kind, needed: file.needed ?? false, depth: 2, trapScore: file.tedium });
    }
  }
}

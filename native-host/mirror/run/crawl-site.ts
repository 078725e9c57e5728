import { Crawl } from '../../../shared/crawl/crawl.ts';
import type { DrawingOptions } from '../../../shared/crawl/drawing/options.ts';
import { canonicalUrl } from '../../../shared/crawl/filters/canonical-url.ts';
import { originOf } from '../../../shared/crawl/scope.ts';
import type { CrawlEvent, Visit } from '../../../shared/crawl/visit.ts';
import type { MirrorJob } from '../../../shared/job/mirror-job.ts';
import type { Problem } from '../../../shared/job/progress.ts';
import { isWebUrl } from '../../../shared/net/address.ts';
import type { Fetcher } from '../../../shared/net/fetcher.ts';
import { isSignInAddress } from '../../../shared/obstacles/login-wall.ts';
import { limitHeapGrowth } from '../../engine-flags.ts';
import type { PageCheckOptions } from '../check/page-checker.ts';
import { PageChecker } from '../check/page-checker.ts';
import type { CopyFolder } from '../copy/copy-folder.ts';
import type { CopyRecords, UrlRecord } from '../copy/records.ts';
import type { DownloadLimiter, HaltableContext } from '../fetch/download-limiter.ts';
import { addXmlSheets, savedXml } from '../fetch/xml-links.ts';
import { LinkTranslator } from '../translate/link-translator.ts';
import { CopyWriter, type Refetch } from './copy-writer.ts';
import { haltOnDiskError } from './disk-errors.ts';
import { MovedLinks } from './moved-links.ts';
import { inputsOf, redraw } from './redraw.ts';
import { type CrawlResult, isRefusal, type VisitFailure } from './summary.ts';

/** How the site is reached, and as whom. */
interface SiteAccess extends Omit<PageCheckOptions, 'starts'> {
  readonly fetcher: Fetcher;
  readonly limiter: DownloadLimiter;
  /** The crawl has cookies or a password. */
  readonly asUser: boolean;
  readonly alsoPage?: string;
  readonly drawing?: DrawingOptions;
}

const SITEMAP_ROOT = /<(?:urlset|sitemapindex)[\s>]/;
const PACKED_SITEMAP = /sitemap[^/]*\.gz$/i;
const PROGRESS_MS = 100;
/** From this many addresses on, memory matters more than the last bit of speed. */
const LARGE_COPY = 20_000;

/** Crawls the job's site into the copy. Links whose targets turned out differently are left for `translator.correct`. */
export async function crawlSite(
  job: MirrorJob,
  copy: CopyFolder,
  { fetcher, limiter, asUser, signIn, accept, alsoPage, drawing }: SiteAccess,
  run: HaltableContext,
): Promise<CrawlResult> {
  const { records } = copy;
  const { signal } = run;
  const translator = new LinkTranslator(copy, (url) => crawl.find(url));
  const checker = new PageChecker(copy, (url) => fetcher({ url, signal }), { starts: job.urls, accept, signIn });
  const writer = new CopyWriter(job, copy, translator, checker, limiter, run);
  const movedLinks = new MovedLinks(records);
  const earlierParts = new Set([...records.entries.values()].flatMap(({ file }) => inputsOf(file)));
  const failures = new Map<Visit, VisitFailure>();
  const sitemapFailures: Problem[] = [];
  /** Work that events have started beside the crawl. */
  const pending: Promise<unknown>[] = [];
  /** Pages that an interrupted run saved. They are compared last, so that each run first gets what the copy lacks. */
  const postponed: Visit[] = [];
  /** The pages of a sitemap that the job starts at. They are wanted in whatever folder they lie. */
  const listed = new Set<string>();
  const included = await matcherFor(job.include);
  let current: string | undefined;
  let isLarge = false;

  const { scope = 'section', level, maxPages, ignoreRobots, connections, waitMs, follow } = job;
  const crawl: Crawl = new Crawl({
    ...{ scope, level, maxPages, ignoreRobots, connections, waitMs, follow, fetcher, asUser, signal, onEvent },
    digestOf: (url) => binaryDigest(records, url),
    inScope: (url) => listed.has(url) || (included?.(url) ?? false),
    ignores: await matcherFor(job.exclude),
    store: writer,
    drawing,
  });

  function onEvent(event: CrawlEvent): void {
    const { visit } = event;
    if (!isLarge && records.entries.size > LARGE_COPY) {
      isLarge = true;
      limitHeapGrowth();
    }
    if (event.kind === 'request') {
      current = visit.url;
      for (const url of movedLinks.redirectsTo(visit.url)) {
        crawl.addLink(url, { kind: visit.kind, needed: visit.needed, depth: visit.depth, redirected: true });
      }
    } else if (event.kind === 'redirect') {
      records.update(records.entryFor(visit.url), 'to', event.to.url);
      if (signIn && event.to.state !== 'active' && isSignInAddress(event.to.url)) pending.push(signIn.verify());
    } else if (event.kind === 'failed') {
      const { code, message, status } = event;
      failures.set(visit, { code, message, status });
      const [level, about] = code === 'over-size' ? (['info', 'skipped'] as const) : (['warning', 'failed'] as const);
      run.emit({ kind: 'log', level, about, text: `${visit.url}: ${message}` });
      if (signIn && !visit.needed && isRefusal(event)) pending.push(signIn.verify());
    } else if (event.kind === 'unchanged' && writer.isFresh(visit)) {
      postponed.push(visit);
    } else if (event.kind === 'unchanged' || event.kind === 'page') {
      if (event.kind === 'unchanged') writer.keepUnchanged(records.entryFor(visit.url));
      if (visit.named) addKnownAddresses(visit);
    }
    if (event.kind === 'file' || event.kind === 'unchanged') followXml(visit);
  }

  function followXml(visit: Visit): void {
    const xml = savedXml(copy, visit.url);
    if (xml) addXmlSheets(crawl, visit, xml);
    if (visit.named && (xml ? SITEMAP_ROOT.test(xml.toString()) : PACKED_SITEMAP.test(visit.url))) {
      pending.push(addSitemapPages(visit, true));
    }
  }

  /** Adds the pages of the site's sitemaps, as if the start linked to them. */
  async function addSitemapPages(start: Visit, isSitemap: boolean): Promise<void> {
    const { readSitemaps, sitemapsOf } = await import('../../../shared/crawl/sitemaps.ts');
    function onPage(url: string): void {
      if (isSitemap && originOf(url) === originOf(start.url)) listed.add(canonicalUrl(url));
      crawl.addLink(url, { kind: 'page', needed: false, depth: 2, from: isSitemap ? start : undefined });
    }
    const sitemaps = isSitemap ? [start.url] : await sitemapsOf(crawl, start.url);
    sitemapFailures.push(...(await readSitemaps(sitemaps, onPage, fetcher, signal)));
  }

  /** Once a start has answered and the scope is known, all that is known of the site is asked for at once. */
  function addKnownAddresses(start: Visit): void {
    if (alsoPage) crawl.addLink(alsoPage, { kind: 'page', needed: false, depth: 2, from: start });
    if (job.sitemaps) pending.push(addSitemapPages(start, false));
    // With these, only the links can tell what still belongs, or what would act in the user's name.
    if (asUser || level || job.clean || scope === 'next' || job.urls.length > 1) return;
    for (const { url, file, to } of records.entries.values()) {
      if (!file || to || !isWebUrl(url)) continue;
      crawl.addLink(url, { kind: file.kind, needed: file.needed ?? false, depth: 2, trapScore: file.tedium });
    }
  }

  /** Fetches visits once more, and waits until the crawl and the work beside it are idle. */
  async function refetch(visits: readonly Visit[], how?: Refetch): Promise<void> {
    for (const visit of visits) {
      if (how) writer.requireFullReply(visit, how);
      if (crawl.repeat(visit)) failures.delete(visit);
    }
    do {
      await Promise.all(pending.splice(0));
      await crawl.idle();
    } while (pending.length > 0);
  }

  const visitsOf = (entries: UrlRecord[]): Visit[] => entries.flatMap(({ url }) => crawl.find(url) ?? []);

  /** A site may set its cookies only along with a whole page, which an update does not ask for. */
  async function retryWithCookies(): Promise<void> {
    const refused = [...failures].flatMap(([visit, failure]) => (isRefusal(failure) ? visit : []));
    const setters = [...writer.unchanged].filter(({ file }) => file?.setsCookie);
    // What has always been refused is no reason to download anything from an unchanged site.
    const isNew = writer.downloaded.size > 0 || refused.some((visit) => writer.hasCopy(visit));
    if (refused.length === 0 || setters.length === 0 || !isNew) return;
    await refetch(visitsOf(setters), 'compare');
    await refetch(refused);
  }

  /** Only a page as served tells which of its links to a file went through a redirect that has since moved. */
  async function followMovedLinks(): Promise<void> {
    const targets = movedLinks.outdatedTargets();
    if (targets.size === 0) return;
    const pages = [...writer.downloaded, ...writer.unchanged].filter(
      (entry) =>
        entry.file?.links === 'translated' && translator.readSaved(entry)?.links.some(({ url }) => targets.has(url)),
    );
    await refetch(visitsOf(pages), 'rewrite');
  }

  const report = (): void => run.emit({ kind: 'progress', ...crawl.count, bytes: limiter.bytes, current });
  const starts = job.urls.map((url) => crawl.add(url));
  const timer = setInterval(report, PROGRESS_MS);
  await haltOnDiskError(run, copy.folder, async () => {
    do await refetch(postponed.splice(0), 'compare');
    while (postponed.length > 0);
    await retryWithCookies();
    await redraw({ crawl, writer, translator, failures, refetch });
    await followMovedLinks();
  }).finally(() => clearInterval(timer));
  report();
  const [downloaded, unchanged] = [writer.downloaded.size, writer.unchanged.size];
  // A sitemap is no page to open, so the copy opens with the pages that it lists.
  const fronts = listed.size > 0 && starts.length === 1 ? [...listed].flatMap((url) => crawl.find(url) ?? []) : starts;
  return {
    crawl,
    starts: fronts.some(({ url }) => records.resolve(url)) ? fronts : starts,
    translator,
    failures,
    sitemapFailures,
    isPart: ({ url, kind }) => kind === 'file' && earlierParts.has(url),
    downloaded,
    unchanged,
  };
}

async function matcherFor(globs: readonly string[] = []): Promise<((url: string) => boolean) | undefined> {
  return globs.length > 0 ? (await import('../fetch/url-globs.ts')).urlMatcher(globs) : undefined;
}

/** Text files are left out, since a calendar's exports differ for every month. */
function binaryDigest(records: CopyRecords, url: string): string | undefined {
  const file = records.resolve(url)?.file;
  const isBinary = file?.kind === 'image' || !/^text\/|^application\/.*(?:xml|json|script)\b/.test(file?.type ?? '');
  return isBinary ? file?.hash : undefined;
}

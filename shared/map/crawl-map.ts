import { Crawl } from '../crawl/crawl.ts';
import type { DrawingReport } from '../crawl/drawing/crawl-drawing.ts';
import type { CrawlOptions } from '../crawl/options.ts';
import { withParts } from '../crawl/parts.ts';
import { scopeTest } from '../crawl/scope.ts';
import { afterRedirects, type CrawlEvent, type CrawlStore, SKIP_REASONS, type Visit } from '../crawl/visit.ts';
import { titleOf } from '../links/find-links.ts';
import { withoutLogin } from '../net/address.ts';
import { levelsOf, type Recheck } from './check/again.ts';
import { LinkCheck } from './check/link-check.ts';
import { type ObservedReplies, observeReplies } from './check/observe-replies.ts';
import { outsideAnchors, readPage } from './check/read-page.ts';
import { ignoreTest } from './ignore.ts';
import type { CrawlProgress } from './progress.ts';
import { destination, type MapPage, type PageResult, roleOf, withLinks } from './site-map.ts';

/** Lets a crawl resume an interrupted one. Its results have the links that IGNORE.TXT rules out too. */
export interface ResumeState {
  readonly store: CrawlStore;
  /** For a page that the store says is unchanged. */
  savedResult(visit: Visit): Partial<PageResult>;
  record(visit: Visit, result: PageResult): void;
}

export interface MapCrawlOptions extends Omit<CrawlOptions, 'onEvent' | 'ignores'> {
  /** The lines of IGNORE.TXT. */
  readonly ignore: readonly string[];
  /** Addresses that the map holds already. */
  readonly done?: readonly string[];
  /** Continues an interrupted crawl, without asking again for what it has dealt with. */
  readonly progress?: CrawlProgress;
  /** Links that lead out of scope are checked too, and followed no further. */
  readonly outside?: boolean;
  /** Pages that are read although no link may lead to them, such as the files of a folder. */
  readonly unlinked?: readonly string[];
  /** In place of the start. */
  readonly again?: Recheck;
  readonly resume?: ResumeState;
  /** An address may come again, with a verdict that replaces the earlier one. */
  onResult(result: PageResult): void;
  /** Once for each address. */
  onIgnored(url: string): void;
  onEvent?(event: CrawlEvent): void;
}

const NO_STORE: CrawlStore = { saveDocument: () => undefined, saveFile: async (_visit, reply) => reply.discard() };

/** Crawls from `start`, and reports each address as a PageResult. */
export function mapFrom(start: string, options: MapCrawlOptions): Promise<DrawingReport | undefined> {
  return new MapCrawl(start, options).run();
}

class MapCrawl {
  readonly #replies: ObservedReplies;
  readonly #check: LinkCheck;
  readonly #common: Omit<CrawlOptions, 'onEvent'>;
  readonly #site: Crawl;
  readonly #start: Visit;
  #outside?: Crawl;
  readonly #ignores: (url: string) => boolean;
  readonly #ignored = new Set<string>();
  readonly #read = new Set<string>();
  readonly #unfinished = new Set<string>();

  constructor(
    start: string,
    private readonly options: MapCrawlOptions,
  ) {
    const { signal, resume, needs = false, done = [], again, progress } = options;
    this.#ignores = ignoreTest(options.ignore);
    this.#replies = observeReplies(options.fetcher);
    const { fetcher } = this.#replies;
    this.#check = new LinkCheck({
      fetcher,
      signal,
      crawl: () => this.#outside ?? this.#site,
      home: () => this.#home,
      isOwn: (url) => this.#isOwn(url),
      onVerdict: (visit, verdict) => this.#report(visit, verdict),
    });
    const store = { ...(resume?.store ?? NO_STORE), checkDocument: this.#check.checkDocument };
    this.#common = { ...options, fetcher, store, ignores: this.#ignores };
    this.#site = new Crawl({ ...this.#common, needs, onEvent: (event) => this.#onEvent(event) });
    for (const url of done) this.#site.markDone(url);
    if (again) this.#start = this.#addAgain(start, again);
    else this.#start = progress ? this.#continue(progress) : this.#site.add(start);
  }

  async run(): Promise<DrawingReport | undefined> {
    const { again, level, done = [], unlinked = [], signal } = this.options;
    await this.#check.settle();
    const isWhole = !again && !level && done.length === 0 && this.#unfinished.size === 0 && !signal?.aborted;
    if (isWhole && this.#check.linked.has(this.#home)) await this.#findOrphans();
    for (const url of unlinked) {
      if (!this.#check.linked.has(url)) this.#addKnown(url, 2);
    }
    await this.#check.settle();
    await this.#checkOutside();
    return this.#site.drawing?.report;
  }

  get #home(): string {
    return (afterRedirects(this.#start) as Visit).url;
  }

  #isOwn(url: string): boolean {
    return scopeTest(this.#home, this.options.scope === 'domain' ? 'domain' : 'site')(url);
  }

  /** Gives the start, which is not asked for. */
  #continue({ starts, done, pending }: CrawlProgress): Visit {
    const [start] = starts.map((url) => this.#site.markStart(url));
    for (const url of done) this.#site.markDone(url);
    this.#check.linked.add(done);
    for (const { url, depth, role, isScripted } of pending) {
      this.#check.linked.add([url], isScripted ? [url] : []);
      this.#addKnown(url, depth, role);
    }
    return start as Visit;
  }

  #addKnown(url: string, depth: number, role?: MapPage['role']): void {
    const needed = role === 'resource';
    this.#site.addLink(url, { kind: needed ? 'file' : 'page', needed, depth });
  }

  /** Gives the start, which is asked for only if it failed. */
  #addAgain(typed: string, { pages, urls }: Recheck): Visit {
    const wanted = new Set(urls);
    const home = pages[destination(pages, 0)]?.url ?? '';
    // A password in the typed address makes the crawl leave alone the links that could act.
    if (withoutLogin(typed) !== typed) this.#site.markStart(typed);
    const start = this.#site.markStart(home);
    if (wanted.delete(home)) this.#site.repeat(start);
    const levels = levelsOf(pages);
    for (const page of pages) {
      const { url, state, problem, role, links, scripted } = page;
      this.#check.linked.add(
        links.map((link) => pages[link]?.url ?? ''),
        scripted,
      );
      if (wanted.has(url)) this.#addKnown(url, levels.get(page) ?? 2, role);
      // A redirect is left open, or a loop would seem to end there.
      else if (state !== 'moved' && (state !== 'unread' || problem)) this.#site.markDone(url);
    }
    return start;
  }

  async #findOrphans(): Promise<void> {
    const { readSitemaps, sitemapsOf } = await import('../crawl/sitemaps.ts');
    const { scope = 'site', signal, onResult } = this.options;
    const isInScope = scopeTest(this.#home, scope);
    const onPage = (listed: string): void => {
      const url = this.#knownAs(listed);
      if (!isInScope(url) || this.#check.linked.has(url) || this.#ignores(url)) return;
      onResult({ url, state: 'unread', status: 0, title: '', links: [], orphan: true });
    };
    const sitemaps = (await sitemapsOf(this.#site, this.#home)).filter((url) => this.#isOwn(url));
    await readSitemaps(sitemaps, onPage, this.#replies.fetcher, signal);
  }

  async #checkOutside(): Promise<void> {
    const wanted = new Set(this.options.again?.urls);
    // A page of another site that the user has expanded would lose its links.
    for (const { url, links } of this.options.again?.pages ?? []) if (links.length > 0) wanted.delete(url);
    const visits = [...this.#site.visits()];
    const outside = visits.filter(
      ({ url, skipped }) => skipped === 'scope' && (this.options.outside || wanted.has(url)),
    );
    if (outside.length === 0) return;
    const onEvent = (event: CrawlEvent): void => this.#onEvent(event);
    const crawl = new Crawl({
      ...this.#common,
      needs: false,
      level: 1,
      drawing: undefined,
      inScope: () => true,
      onEvent,
    });
    this.#outside = crawl;
    crawl.markStart(this.#home);
    // A link may redirect back to a page that has been read, links and all.
    for (const { url, state } of visits) if (state === 'done') crawl.markDone(url);
    for (const { url, from } of outside) crawl.addLink(url, { kind: 'page', needed: false, depth: 1, from });
    await this.#check.settle();
  }

  #onEvent(event: CrawlEvent): void {
    this.options.onEvent?.(event);
    this.#check.note(event);
    const fields = this.#resultOf(event);
    if (fields) this.#report(event.visit, fields, event.kind === 'unchanged');
  }

  #resultOf(event: CrawlEvent): Partial<PageResult> | undefined {
    const { visit } = event;
    switch (event.kind) {
      case 'page':
        return this.#pageResult(event);
      case 'file':
        return { status: event.status };
      case 'unchanged':
        return this.options.resume?.savedResult(visit);
      case 'redirect': {
        if (!this.#isWanted(event.to.url)) {
          return { state: 'unread', problem: 'Not read: it redirects to an address that IGNORE.TXT rules out.' };
        }
        const { url } = event.to;
        const status = this.#replies.redirectStatuses.get(visit.found ?? visit.url) ?? 0;
        const scripted = this.#check.linked.isOnlyScripted(visit.url) ? [url] : undefined;
        return { state: 'moved', status, links: [url], scripted, needs: visit.needed ? { [url]: visit.kind } : {} };
      }
      case 'failed':
        // A resource on a site that may not be asked stays unread, as a link to that site does.
        return event.code === 'no-access' && visit.needed ? undefined : this.#check.verdictOn(visit, event);
      case 'skipped':
        if (event.reason === 'scope' || event.reason === 'level' || !this.#isWanted(visit.url)) return undefined;
        return { state: 'unread', problem: `Not read: ${SKIP_REASONS[event.reason]}.` };
      default:
        return undefined;
    }
  }

  #pageResult({ visit: { url }, status, page, drawing }: CrawlEvent & { kind: 'page' }): Partial<PageResult> {
    const [title, shout] = [titleOf(page), page.shout || undefined];
    if (this.#outside) return { status, title, shout, anchors: outsideAnchors(page) };
    const { needs = false } = this.options;
    const upgrades = this.#replies.upgrading.has(url);
    const works = (link: string): boolean => this.#read.has(link);
    const knownAs = (link: string): string => this.#knownAs(link);
    const read = readPage(withParts(page, drawing?.parts), { url, needs, upgrades, knownAs, works });
    // Where scripts matter, only the page that they have drawn has all its anchors.
    const anchors = drawing && drawing.holds !== 'drawn' ? undefined : read.anchors;
    return { status, title, shout, ...read, anchors };
  }

  #report(visit: Visit, fields: Partial<PageResult>, isSaved = false): void {
    const { url, needed, named, kind } = visit;
    const role = needed ? roleOf(kind) : undefined;
    const result: PageResult = { url, state: 'read', status: 0, title: '', links: [], role, ...fields };
    if (result.state === 'read') this.#read.add(url);
    if (named && result.state === 'read') this.#check.linked.add([url]);
    this.#check.linked.add(result.links, result.scripted);
    if (result.unfinished) this.#unfinished.add(url);
    else this.#unfinished.delete(url);
    if (!isSaved) this.options.resume?.record(visit, result);
    const { ignore, onResult } = this.options;
    onResult(ignore.length > 0 ? withLinks(result, (link) => this.#isWanted(link)) : result);
  }

  #knownAs(url: string): string {
    return this.#site.find(url)?.url ?? url;
  }

  #isWanted(url: string): boolean {
    if (this.#ignored.has(url)) return false;
    if (!this.#ignores(url) || this.#site.find(url)?.named) return true;
    this.#ignored.add(url);
    this.options.onIgnored(url);
    return false;
  }
}

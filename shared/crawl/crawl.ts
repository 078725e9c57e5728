import { getOrCreate } from '../get-or-create.ts';
import { withoutFragment } from '../net/address.ts';
import type { Reply } from '../net/fetcher.ts';
import { CrawlDrawing } from './drawing/crawl-drawing.ts';
import type { VisitContext } from './fetch-visit.ts';
import { fetchSample } from './filters/same-content.ts';
import type { SessionProbe } from './filters/session-ids.ts';
import { Frontier, isExempt, type LinkContext } from './frontier.ts';
import { LevelQueue } from './level-queue.ts';
import type { CrawlOptions } from './options.ts';
import { Pacing, type RequestSlot } from './pacing.ts';
import { fetchRobots, type Robots } from './robots.ts';
import { NO_REQUEST, type OriginHealth, runVisit } from './run-visit.ts';
import { originOf } from './scope.ts';
import type { Visit } from './visit.ts';

/** Visits wait in arrays, because a promise for each would take too much memory on a large site. */
interface OriginQueues extends OriginHealth {
  /** Named pages and their resources, which do not wait for robots.txt. */
  readonly exempt: Visit[];
  /** Fetched early, because `/docs/index.html` is often a duplicate of `/docs/` that many pages link to. */
  readonly indexes: Visit[];
  readonly others: Visit[];
  robotsRequest?: Promise<Robots>;
}

const INDEX = /\/index\.html?$/;

/** The crawler of mirror, grab and map. Addresses may be added while it runs, and after it has finished. */
export class Crawl {
  readonly #context: VisitContext & { readonly signal: AbortSignal };
  readonly #pacing: Pacing;
  readonly #levels?: LevelQueue;
  readonly #sites = new Map<string, OriginQueues>();
  readonly #draining = new Set<Visit[]>();
  readonly #stopping = new AbortController();
  #fatal?: { readonly error: unknown };
  #tasks = 0;
  readonly #onIdle: (() => void)[] = [];
  /** Visits that were queued, and those of them that have ended. */
  readonly count = { total: 0, done: 0 };
  readonly drawing?: CrawlDrawing;

  constructor(options: CrawlOptions) {
    const { signal } = this.#stopping;
    if (options.signal?.aborted) this.#stopping.abort();
    options.signal?.addEventListener('abort', () => this.#stopping.abort());
    const onEvent: CrawlOptions['onEvent'] = (event) => {
      try {
        options.onEvent(event);
      } catch (error) {
        this.#crash(error);
      }
    };
    if (options.level) this.#levels = new LevelQueue((visit) => this.#enqueue(visit));
    const frontier = new Frontier({ ...options, onEvent }, (visit) => this.#begin(visit));
    const robotsAllow = (url: string): boolean => this.#sites.get(originOf(url))?.robots?.allows(url) ?? true;
    const sessionProbe: SessionProbe = {
      isSaved: (url) => options.store?.hasCopy?.({ url }) ?? false,
      allows: async (url) => options.ignoreRobots || (await this.robotsOf(url)).allows(url),
      sample: (url) => fetchSample({ ...options, signal }, this.#pacing, url).catch(() => undefined),
    };
    this.#pacing = new Pacing({ ...options, signal });
    this.drawing =
      options.drawing &&
      new CrawlDrawing({
        ...{ ...options, ...options.drawing, signal, frontier, pacing: this.#pacing },
        robotsOf: (url) => this.robotsOf(url),
        repeat: (visit) => this.repeat(visit),
      });
    this.#context = { ...options, signal, onEvent, frontier, robotsAllow, sessionProbe, drawer: this.drawing };
  }

  /** A page that the user names. It is fetched once, whatever the scope or robots.txt say. */
  add(url: string): Visit {
    return this.#context.frontier.addNamed(withoutFragment(new URL(url).href));
  }

  /** An address that is known from elsewhere, such as a sitemap. The rules apply to it as to a link. */
  addLink(url: string, link: LinkContext): Visit {
    return this.#context.frontier.admit(url, link);
  }

  /** Fetches a finished visit again. False when the crawl has been stopped. */
  repeat(visit: Visit): boolean {
    if (this.#stopping.signal.aborted) return false;
    visit.state = 'queued';
    this.#begin(visit);
    return true;
  }

  /** An address that must not be fetched again, as when a saved map grows further. */
  markDone(url: string): void {
    this.#context.frontier.admit(url, { kind: 'page', needed: false, depth: 1 }, 'done');
  }

  /** The start of an earlier crawl that this one adds to. It sets the scope and the guards, and is not fetched. */
  markStart(url: string): Visit {
    const { frontier } = this.#context;
    const start = frontier.addNamed(url, 'done');
    frontier.addScopeOf(start);
    return start;
  }

  /** Lets a host that was given up be asked again. */
  forgetFailures(url: string): void {
    this.#siteOf(url).failureScore = 0;
  }

  /** Makes a request that is no visit, at its host's pace. */
  async paced<Result>(url: string, request: () => Promise<Result>): Promise<Result> {
    const slot = await this.slotFor(url);
    return request().finally(slot.end);
  }

  /** For a request that is no visit, so that it keeps to the host's pace too. */
  slotFor(url: string): Promise<RequestSlot> {
    return this.#pacing.acquire(originOf(url));
  }

  find(url: string): Visit | undefined {
    return this.#context.frontier.find(url);
  }

  visits(): Iterable<Visit> {
    return this.#context.frontier.visits.values();
  }

  robotsOf(url: string): Promise<Robots> {
    const site = this.#siteOf(url);
    site.robotsRequest ??= this.#pacing.acquire(site.origin).then(async (slot) => {
      const robots = await fetchRobots(this.#context.fetcher, site.origin, this.#context.signal);
      if (!this.#context.ignoreRobots) {
        site.robots = robots;
        this.#pacing.setDelay(site.origin, robots.delayMs);
      }
      slot.end();
      return robots;
    });
    return site.robotsRequest;
  }

  /** Resolves when nothing is left to do, or when the crawl has been stopped and its requests have ended. */
  async idle(): Promise<void> {
    do {
      if (this.#tasks > 0) await new Promise<void>((resolve) => this.#onIdle.push(resolve));
      if (!this.#stopping.signal.aborted) await this.drawing?.finish();
    } while (this.#tasks > 0);
    if (this.#fatal) throw this.#fatal.error;
  }

  #siteOf(url: string): OriginQueues {
    return getOrCreate(this.#sites, originOf(url), (origin) => ({
      origin,
      exempt: [],
      indexes: [],
      others: [],
      failureScore: 0,
    }));
  }

  #begin(visit: Visit): void {
    this.count.total++;
    if (this.#levels) this.#levels.add(visit);
    else this.#enqueue(visit);
  }

  #enqueue(visit: Visit): void {
    const site = this.#siteOf(visit.url);
    const { ignoreRobots, level } = this.#context;
    const queue = isExempt(visit) ? site.exempt : INDEX.test(visit.url) ? site.indexes : site.others;
    queue.push(visit);
    if (!this.#draining.has(queue)) this.#task(this.#drain(site, queue));
    // Fetching robots.txt alongside the first page saves a round trip.
    if (visit.named && !ignoreRobots && level !== 1) void this.robotsOf(visit.url);
  }

  async #drain(site: OriginQueues, queue: Visit[]): Promise<void> {
    this.#draining.add(queue);
    const obeysRobots = queue !== site.exempt && !this.#context.ignoreRobots;
    const robots = await (obeysRobots ? this.robotsOf(`${site.origin}/`) : undefined);
    for (const visit of queue) {
      if (this.#context.signal.aborted) break;
      if (visit.state !== 'queued') this.#end(visit);
      else if (robots?.allows(visit.url) === false && !robots.isFailing && !isExempt(visit)) {
        this.#context.frontier.skip(visit, 'robots');
        this.#end(visit);
      } else {
        visit.state = 'active';
        const drawn = this.drawing?.requests.replyFor(visit);
        if (drawn) this.#task(this.#workOnDrawn(site, visit, drawn));
        else if (this.#context.store?.isFresh?.(visit) && !this.drawing?.isForced(visit)) {
          this.#task(this.#work(site, visit, NO_REQUEST));
        } else {
          const room = this.drawing?.room();
          if (room) await room;
          this.#task(this.#work(site, visit, await this.#pacing.acquire(site.origin)));
        }
      }
    }
    queue.length = 0;
    this.#draining.delete(queue);
  }

  /** A file that drawing has fetched already is not asked for again. */
  async #workOnDrawn(site: OriginQueues, visit: Visit, drawn: Promise<Reply | undefined>): Promise<void> {
    const reply = await drawn;
    return this.#work(site, visit, reply ? NO_REQUEST : await this.#pacing.acquire(site.origin), reply);
  }

  async #work(site: OriginQueues, visit: Visit, slot: RequestSlot, reply?: Reply): Promise<void> {
    const onFile = (): void => this.#levels?.close(visit);
    if (await runVisit(this.#context, visit, { site, pacing: this.#pacing, slot, reply, onFile })) this.#end(visit);
  }

  #end(visit: Visit): void {
    this.count.done++;
    this.#levels?.close(visit);
  }

  #task(work: Promise<void>): void {
    this.#tasks++;
    work
      .catch((error) => this.#crash(error))
      .finally(() => {
        if (--this.#tasks > 0) return;
        for (const resolve of this.#onIdle.splice(0)) resolve();
      });
  }

  #crash(error: unknown): void {
    this.#fatal ??= { error };
    this.#stopping.abort();
  }
}

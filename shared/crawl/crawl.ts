import { getOrCreate } from '../get-or-create.ts';
import { withoutFragment } from '../net/address.ts';
import { codeOf, messageOf, Trouble } from '../trouble.ts';
import { arrive, ask, type Course, examineRedirect, passThrough, passUnchanged, take } from './fetch-visit.ts';
import { Frontier, isExempt, type Lead } from './frontier.ts';
import { Levels } from './levels.ts';
import type { CrawlOptions } from './options.ts';
import { Pacing, type Turn } from './pacing.ts';
import { backOff, PATIENCE, StatusTrouble, strainOf, triesFor } from './retries.ts';
import { fetchRobots, type Robots } from './robots.ts';
import { fetchSample } from './same-content.ts';
import { originOf } from './scope.ts';
import type { Visit } from './visit.ts';

export type { CrawlEvent, Document, Keeper, SkipReason, Visit } from './visit.ts';
export type { CrawlOptions };

/** Visits wait in plain arrays, one for each origin: a promise for each would cost a large site its memory. */
interface Site {
  readonly origin: string;
  /** Named pages and their needs, which do not wait for robots.txt. */
  readonly exempt: Visit[];
  /** An index.html does not wait behind the rest: it is often its folder's page again, and much links to it. */
  readonly indexes: Visit[];
  readonly others: Visit[];
  reading?: Promise<Robots>;
  robots?: Robots;
  strain: number;
}

/** What is not asked for need not wait for the host. */
const NO_REQUEST: Turn = { replied: () => undefined, end: () => undefined };
const INDEX = /\/index\.html?$/;

export function startCrawl(options: CrawlOptions): Crawl {
  return new Crawl(options);
}

/** The one crawler, under the mirror and the map. Addresses may be added while it runs and after it has run dry. */
export class Crawl {
  readonly #course: Course & { readonly signal: AbortSignal };
  readonly #pacing: Pacing;
  readonly #levels?: Levels;
  readonly #sites = new Map<string, Site>();
  readonly #pumping = new Set<Visit[]>();
  readonly #halt = new AbortController();
  #fault?: { readonly error: unknown };
  #tasks = 0;
  readonly #onIdle: (() => void)[] = [];
  /** Visits that were queued, and those of them that have ended. */
  readonly count = { total: 0, done: 0 };

  constructor(options: CrawlOptions) {
    const { signal } = this.#halt;
    if (options.signal?.aborted) this.#halt.abort();
    options.signal?.addEventListener('abort', () => this.#halt.abort());
    const onEvent: CrawlOptions['onEvent'] = (event) => {
      try {
        options.onEvent(event);
      } catch (error) {
        this.#crash(error);
      }
    };
    if (options.level) this.#levels = new Levels((visit) => this.#queue(visit));
    const frontier = new Frontier({ ...options, onEvent }, (visit) => this.#begin(visit));
    const robotsAllow = (url: string): boolean => this.#sites.get(originOf(url))?.robots?.allows(url) ?? true;
    const trials: Course['trials'] = {
      isSaved: (url) => options.keeper?.holds?.({ url }) ?? false,
      allows: async (url) => options.ignoreRobots || (await this.robotsOf(url)).allows(url),
      sample: (url) => fetchSample({ ...options, signal }, this.#pacing, url).catch(() => undefined),
    };
    this.#course = { ...options, signal, onEvent, frontier, robotsAllow, trials };
    this.#pacing = new Pacing({ ...options, signal });
  }

  /** A page that the user names. It is fetched whatever scope or robots.txt say, unless that has happened already. */
  add(url: string): Visit {
    return this.#course.frontier.name(withoutFragment(new URL(url).href));
  }

  /** An address that is known from elsewhere, such as a sitemap. The rules apply to it as to a link. */
  offer(url: string, lead: Lead): Visit {
    return this.#course.frontier.admit(url, lead);
  }

  /** Fetches a visit that has ended once more. False when the crawl has been stopped. */
  repeat(visit: Visit): boolean {
    if (this.#halt.signal.aborted) return false;
    visit.state = 'queued';
    this.#begin(visit);
    return true;
  }

  /** An address that must not be fetched again, as when a saved map grows further. */
  markDone(url: string): void {
    this.#course.frontier.admit(url, { kind: 'page', needed: false, depth: 1 }, 'done');
  }

  find(url: string): Visit | undefined {
    return this.#course.frontier.find(url);
  }

  visits(): Iterable<Visit> {
    return this.#course.frontier.visits.values();
  }

  robotsOf(url: string): Promise<Robots> {
    const site = this.#siteOf(url);
    site.reading ??= this.#pacing.turn(site.origin).then(async (turn) => {
      const robots = await fetchRobots(this.#course.fetcher, site.origin, this.#course.signal);
      if (!this.#course.ignoreRobots) {
        site.robots = robots;
        this.#pacing.spaceOut(site.origin, robots.delayMs);
      }
      turn.end();
      return robots;
    });
    return site.reading;
  }

  /** Resolves when nothing is left to do, or when the crawl has been stopped and is at rest. */
  async idle(): Promise<void> {
    if (this.#tasks > 0) await new Promise<void>((resolve) => this.#onIdle.push(resolve));
    if (this.#fault) throw this.#fault.error;
  }

  #siteOf(url: string): Site {
    return getOrCreate(this.#sites, originOf(url), (origin) => ({
      origin,
      exempt: [],
      indexes: [],
      others: [],
      strain: 0,
    }));
  }

  #begin(visit: Visit): void {
    this.count.total++;
    if (this.#levels) this.#levels.add(visit);
    else this.#queue(visit);
  }

  #queue(visit: Visit): void {
    const site = this.#siteOf(visit.url);
    const { ignoreRobots, level } = this.#course;
    const lane = isExempt(visit) ? site.exempt : INDEX.test(visit.url) ? site.indexes : site.others;
    lane.push(visit);
    if (!this.#pumping.has(lane)) this.#task(this.#pump(site, lane));
    // Asked for alongside the first page, it costs no round trip of its own.
    if (visit.named && !ignoreRobots && level !== 1) void this.robotsOf(visit.url);
  }

  async #pump(site: Site, lane: Visit[]): Promise<void> {
    this.#pumping.add(lane);
    const isBound = lane !== site.exempt && !this.#course.ignoreRobots;
    const robots = await (isBound ? this.robotsOf(`${site.origin}/`) : undefined);
    for (const visit of lane) {
      if (this.#course.signal.aborted) break;
      if (visit.state !== 'queued') this.#end(visit);
      else if (robots?.allows(visit.url) === false && !robots.isFailing && !isExempt(visit)) {
        this.#course.frontier.skip(visit, 'robots');
        this.#end(visit);
      } else {
        visit.state = 'active';
        const turn = this.#course.keeper?.isFresh?.(visit) ? NO_REQUEST : await this.#pacing.turn(site.origin);
        this.#task(this.#work(site, visit, turn));
      }
    }
    lane.length = 0;
    this.#pumping.delete(lane);
  }

  async #work(site: Site, first: Visit, firstTurn: Turn): Promise<void> {
    const course = this.#course;
    let visit = first;
    for (let tries = 1, turn = firstTurn; ; tries++) {
      try {
        course.signal.throwIfAborted();
        if (site.strain >= PATIENCE.requests && !visit.named) {
          throw new Trouble('gave-up', `${site.origin} has stopped answering, so it was not asked.`);
        }
        if (site.robots?.isFailing && !visit.named && !visit.needed) {
          throw new Trouble('robots-failing', `${site.origin}/robots.txt gives a server error, which means keep out.`);
        }
        if (turn === NO_REQUEST) {
          passUnchanged(course, visit);
          break;
        }
        course.onEvent({ kind: 'request', visit });
        const reply = await ask(course, visit);
        turn.replied(reply);
        if (reply.status < 400 || reply.status === 404) site.strain = 0;
        const trial = examineRedirect(course, visit, reply);
        // The trial needs a turn of its own.
        if (trial) turn.end();
        await trial;
        const arrived = arrive(course, visit, reply);
        if (!arrived) break;
        visit = arrived;
        await take(course, visit, reply, { onRead: turn.end, onFile: () => this.#levels?.close(first) });
        break;
      } catch (error) {
        turn.end();
        if (course.signal.aborted) return;
        if (tries >= triesFor(error) || site.strain >= PATIENCE.retries) {
          site.strain += strainOf(error);
          this.#fail(visit, error);
          break;
        }
        await backOff(error, tries, course.signal);
      } finally {
        turn.end();
      }
      turn = await this.#pacing.turn(originOf(visit.url));
    }
    visit.state = 'done';
    this.#end(first);
  }

  #fail(visit: Visit, error: unknown): void {
    const status = error instanceof StatusTrouble ? error.status : undefined;
    this.#course.onEvent({ kind: 'failed', visit, code: codeOf(error) ?? 'failed', message: messageOf(error), status });
    if (visit.named && this.#course.keeper?.holds?.(visit)) this.#course.frontier.settleAt(visit);
    passThrough(this.#course, visit, status);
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
    this.#fault ??= { error };
    this.#halt.abort();
  }
}

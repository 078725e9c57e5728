import type { Crawl } from '../../crawl/crawl.ts';
import type { CrawlOptions } from '../../crawl/options.ts';
import { originOf } from '../../crawl/scope.ts';
import type { CrawlEvent, CrawlStore, Visit } from '../../crawl/visit.ts';
import { readStart } from '../../net/fetcher.ts';
import { Failures } from './failures.ts';
import { LinkedAddresses } from './linked-addresses.ts';
import { type Probe, Soft404s } from './soft-404.ts';
import { type Failure, type Verdict, verdictOn } from './verdict.ts';

const PROBE_BYTES = 2 * 1024 ** 2;
const THROUGH_SCRIPT = 'A script takes over the link, so it may work all the same.';

export interface LinkCheckContext extends Pick<CrawlOptions, 'fetcher' | 'signal'> {
  /** The crawl that is running. */
  crawl(): Crawl;
  /** The start, past its redirects. */
  home(): string;
  isOwn(url: string): boolean;
  /** Replaces an earlier verdict. */
  onVerdict(visit: Visit, verdict: Verdict): void;
}

/** Decides what a crawl's failures say about its links, and finds the failures that come with status 200. */
export class LinkCheck {
  readonly linked = new LinkedAddresses();
  readonly #failures: Failures;
  readonly #soft404s: Soft404s;
  /** Broken addresses to which only scripts have led so far. */
  readonly #withheld = new Map<Visit, Verdict>();
  readonly #redirects: [from: Visit, to: Visit][] = [];

  constructor(private readonly context: LinkCheckContext) {
    this.#soft404s = new Soft404s(this.#probe, context.home);
    this.#failures = new Failures({
      home: context.home,
      answers: (url) => this.#answers(url),
      onVerdict: (visit, verdict) => context.onVerdict(visit, this.#excuse(visit, verdict)),
    });
  }

  /** Makes a soft 404 fail before its links are followed. */
  readonly checkDocument: NonNullable<CrawlStore['checkDocument']> = async (visit, { snapshot, page }) => {
    if (!visit.named) await this.#soft404s.check(snapshot, page);
  };

  note(event: CrawlEvent): void {
    const { kind, visit } = event;
    if (kind === 'page' || kind === 'file') this.#failures.noteAnswer(visit.url);
    else if (kind === 'redirect' && !visit.named) this.#redirects.push([visit, event.to]);
  }

  /** It may change when the crawl is settled. */
  verdictOn(visit: Visit, failure: Omit<Failure, 'isOwn'>): Verdict {
    const isOwn = visit.named || this.context.isOwn(visit.url);
    return this.#excuse(visit, this.#failures.add(visit, { ...failure, isOwn }));
  }

  /** Waits for the running crawl, and gives the verdicts that need all of it. */
  async settle(): Promise<void> {
    const { crawl, signal, onVerdict } = this.context;
    await crawl().idle();
    await this.#failures.settle(crawl(), signal);
    for (const [visit, verdict] of this.#withheld) {
      if (!this.linked.isOnlyScripted(visit.url) && this.#withheld.delete(visit)) onVerdict(visit, verdict);
    }
    for (const [from, to] of this.#redirects.splice(0)) {
      const trouble = signal?.aborted ? undefined : await this.#soft404s.checkRedirect(from.url, to.url);
      if (trouble) onVerdict(from, verdictOn({ code: trouble.code, message: trouble.message, isOwn: true }));
    }
  }

  #excuse(visit: Visit, verdict: Verdict): Verdict {
    if (verdict.state !== 'broken' || !this.linked.isOnlyScripted(visit.url)) return verdict;
    this.#withheld.set(visit, verdict);
    const message = `${verdict.problem} ${THROUGH_SCRIPT}`;
    return verdictOn({ code: 'script-link', message, status: verdict.status, isOwn: true });
  }

  readonly #probe: Probe = async (url) => {
    const { crawl, fetcher, signal, home } = this.context;
    if (url !== home() && !(await crawl().robotsOf(url)).allows(url)) return undefined;
    return crawl()
      .paced(url, async () => {
        const reply = await fetcher({ url, signal, mayFollow: (next) => originOf(next) === originOf(url) });
        const bytes = await readStart(reply, PROBE_BYTES);
        return { url: reply.url, status: reply.status, contentType: reply.header('content-type') ?? '', bytes };
      })
      .catch(() => undefined);
  };

  #answers(url: string): Promise<boolean> {
    const { crawl, fetcher, signal } = this.context;
    return crawl()
      .paced(url, async () => {
        const reply = await fetcher({ url, signal });
        reply.discard();
        return reply.status < 400;
      })
      .catch(() => false);
  }
}

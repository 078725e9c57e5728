import type { Crawl } from '../../crawl/crawl.ts';
import { originOf } from '../../crawl/scope.ts';
import type { Visit } from '../../crawl/visit.ts';
import { isPrivateUrl } from '../../net/private-address.ts';
import { type Failure, isBlocked, needsControl, type Verdict, verdictOn } from './verdict.ts';

/** When this many other hosts are silent and none answers, the fault is more likely the network's. */
const SILENT_HOSTS = 3;
const WORTH_REPEATING = new Set<string>(['unreachable', 'reset', 'cut-off', 'timeout', 'unknown-host']);

export interface FailureContext {
  /** An address of the site that is known to work. */
  home(): string;
  /** Asks for an address now. */
  answers(url: string): Promise<boolean>;
  onVerdict(visit: Visit, verdict: Verdict): void;
}

/** Tells a dead link from an outage: what failed is asked for again, between two requests for a page that works. */
export class Failures {
  readonly #open = new Map<Visit, Failure>();
  readonly #repeated = new Set<Visit>();
  readonly #latestByOrigin = new Map<string, Failure>();
  /** For each other origin that has answered, an address at which it did. */
  readonly #answered = new Map<string, string>();

  constructor(private readonly context: FailureContext) {}

  noteAnswer(url: string): void {
    this.#answered.set(originOf(url), url);
  }

  /** Gives the verdict that holds until `settle`. */
  add(visit: Visit, reported: Failure): Verdict {
    const origin = originOf(visit.url);
    // An address that was not asked for, because its host kept failing, shares the host's fate but not a status.
    const cause = reported.code === 'gave-up' ? this.#latestByOrigin.get(origin) : undefined;
    const failure = cause && (!cause.status || isBlocked(cause)) ? cause : reported;
    const verdict = verdictOn(failure);
    if (verdict.doubt) this.#latestByOrigin.set(origin, failure);
    if (!visit.named && (needsControl(failure) || isWorthRepeating(failure))) this.#open.set(visit, failure);
    return cause ? { ...verdict, status: 0 } : verdict;
  }

  /** Call it when the crawl is idle. A page that answers this time is crawled on from. */
  async settle(crawl: Crawl, signal?: AbortSignal): Promise<void> {
    while (this.#open.size > 0 && !signal?.aborted) {
      const home = this.context.home();
      const isOnline = await this.context.answers(home);
      const fresh = [...this.#open.keys()].filter((visit) => !this.#repeated.has(visit));
      if (!isOnline || fresh.length === 0) return this.#decide(isOnline ? home : undefined);
      for (const visit of fresh) {
        this.#open.delete(visit);
        this.#repeated.add(visit);
        crawl.forgetFailures(visit.url);
        crawl.repeat(visit);
      }
      await crawl.idle();
    }
  }

  /** `home` is undefined when the site no longer answers. */
  async #decide(home: string | undefined): Promise<void> {
    const open = [...this.#open];
    this.#open.clear();
    const isDeadHost = home ? await this.#deadHostTest(home, open) : () => false;
    for (const [visit, failure] of open) {
      if (!home) this.context.onVerdict(visit, { ...verdictOn(failure), unfinished: true });
      else if (needsControl(failure) && (failure.status || isDeadHost(visit.url, failure)))
        this.context.onVerdict(visit, verdictOn(failure, true));
    }
  }

  /** A site on this machine answers without any network, so it cannot vouch for the way to a public host. */
  async #deadHostTest(home: string, open: [Visit, Failure][]): Promise<(url: string, failure: Failure) => boolean> {
    const silent = new Set(open.flatMap(([{ url }, { status, isOwn }]) => (status || isOwn ? [] : originOf(url))));
    const others = [...this.#answered].flatMap(([origin, url]) => (silent.has(origin) ? [] : url));
    const control = silent.size > 0 && others.find((url) => originOf(url) !== originOf(home) && !isPrivateUrl(url));
    const isOtherUp = control && (await this.context.answers(control));
    return (url, { code }) => {
      if (this.#answered.has(originOf(url))) return false;
      if (isPrivateUrl(url)) return true;
      if (control) return Boolean(isOtherUp);
      return silent.size < SILENT_HOSTS && (code !== 'unreachable' || !isPrivateUrl(home));
    };
  }
}

/** Waiting twice for another site that stays silent would double the time of the check. */
function isWorthRepeating({ code, status = 0, isOwn }: Failure): boolean {
  if (isOwn) return WORTH_REPEATING.has(code) || code === 'gave-up' || status === 502 || status === 504;
  return WORTH_REPEATING.has(code) && code !== 'timeout';
}

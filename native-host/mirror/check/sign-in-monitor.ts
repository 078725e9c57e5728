import { loginStateOf } from '../../../shared/crawl/link-meaning.ts';
import { readLinks } from '../../../shared/links/find-links.ts';
import { type Fetcher, readBody } from '../../../shared/net/fetcher.ts';
import { findObstacle } from '../../../shared/obstacles/find-obstacle.ts';
import type { HaltableContext } from '../fetch/download-limiter.ts';

/** Where no page offers to log out, this many that want a login mean that the session is over. */
const MOST_DOUBTS = 3;

/** Keeps an eye on whether a crawl with the user's cookies is still signed in. */
export class SignInMonitor {
  /** A page that has offered to log out. */
  witness?: string;
  readonly #start: string;
  readonly #fetcher: Fetcher;
  readonly #run: HaltableContext;
  #doubts = 0;

  constructor(start: string, fetcher: Fetcher, run: HaltableContext) {
    this.#start = start;
    this.#fetcher = fetcher;
    this.#run = run;
  }

  /** One page may be closed to this user, so it asks for a page that was not, and halts the run if that has changed. */
  async doubt(): Promise<void> {
    // An outage says nothing about the session.
    const isSignedIn = await this.#probe().catch(() => true);
    if (isSignedIn && (this.witness || ++this.#doubts < MOST_DOUBTS)) return;
    this.#run.halt('You were signed out, so the saved pages stay as they were. Sign in and run it again.');
  }

  async #probe(): Promise<boolean> {
    const url = this.witness ?? this.#start;
    const reply = await this.#fetcher({ url, signal: this.#run.signal });
    const snapshot = { bytes: await readBody(reply), contentType: reply.header('content-type') ?? '', url: reply.url };
    if (reply.status >= 300) return reply.status >= 500;
    if (this.witness) return loginStateOf(readLinks(snapshot)) === 'member';
    return findObstacle(snapshot, { requestedUrl: url })?.code !== 'signed-out';
  }
}

import { loginStateOf } from '../../../shared/crawl/filters/link-meaning.ts';
import { readLinks } from '../../../shared/links/find-links.ts';
import { type Fetcher, readBody } from '../../../shared/net/fetcher.ts';
import { findObstacle } from '../../../shared/obstacles/find-obstacle.ts';
import type { HaltableContext } from '../fetch/download-limiter.ts';

/** Where no page offers to log out, this many that want a login mean that the session is over. */
const MAX_REFUSALS = 3;

/** Halts a crawl with the user's cookies when it is no longer signed in. */
export class SignInMonitor {
  #refusals = 0;

  constructor(
    private readonly start: string,
    /** A page that has shown a link to log out. */
    private memberPage: string | undefined,
    private readonly fetcher: Fetcher,
    private readonly run: HaltableContext,
  ) {}

  get hasMemberPage(): boolean {
    return this.memberPage !== undefined;
  }

  noteMemberPage(url: string): void {
    this.memberPage ??= url;
  }

  /** For when a page wants a login. It may just be closed to this user, so a page that was open is fetched again. */
  async verify(): Promise<void> {
    // An outage says nothing about the session.
    const isSignedIn = await this.#isSignedIn().catch(() => true);
    if (isSignedIn && (this.memberPage || ++this.#refusals < MAX_REFUSALS)) return;
    this.run.halt('You were signed out, so the saved pages stay as they were. Sign in and run it again.');
  }

  async #isSignedIn(): Promise<boolean> {
    const url = this.memberPage ?? this.start;
    const reply = await this.fetcher({ url, signal: this.run.signal });
    const snapshot = { bytes: await readBody(reply), contentType: reply.header('content-type') ?? '', url: reply.url };
    if (reply.status >= 300) return reply.status >= 500;
    if (this.memberPage) return loginStateOf(readLinks(snapshot)) === 'member';
    return findObstacle(snapshot, { requestedUrl: url })?.code !== 'signed-out';
  }
}

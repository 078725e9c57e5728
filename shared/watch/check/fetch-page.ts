import { withDefaultCharset } from '../../html/decode.ts';
import type { Snapshot } from '../../html/snapshot.ts';
import { withoutLogin } from '../../net/address.ts';
import { type Fetcher, mayRetry, onlyIfChanged, readBody, retryAfter } from '../../net/fetcher.ts';
import type { ObstacleContext } from '../../obstacles/find-obstacle.ts';
import type { RequestReport } from '../../render/in-page/activity.ts';
import type { DrawnReply } from '../../render/render-page.ts';
import { formatDuration } from '../../text/duration.ts';
import { Trouble } from '../../trouble.ts';
import type { WatchState } from '../state.ts';
import type { Watch, WatchSecrets } from '../watch.ts';
import { preparePost } from './post.ts';

export interface CheckContext {
  readonly fetcher: Fetcher;
  /**
   * For images whose address leaves a change in doubt. It must send no secrets, follow no redirect unasked, and refuse
   * a private address where the page is public. Without it, images are judged by their addresses.
   */
  readonly imageFetcher?: Fetcher;
  /** The wait before the second fetch of a page in which only addresses changed. */
  readonly refetchPauseMs?: number;
  now(): number;
  /** Stops the check, which then throws and has no outcome. */
  readonly signal?: AbortSignal;
  /** How many checks in a row must fail before there is an alert. */
  readonly alertAfter?: number;
  /** Accepts a page that looks like an outage notice as real content. */
  readonly accept?: boolean;
}

export type PageSource = Pick<Watch, 'url' | 'method' | 'hasBody' | 'charset' | 'userAgent' | 'retries' | 'timeoutMs'>;
type Validators = Pick<WatchState, 'etag' | 'lastModified'>;

export interface FetchedPage extends Pick<ObstacleContext, 'header'> {
  readonly status: number;
  readonly snapshot: Snapshot;
  readonly validators: Validators;
  /** What `Retry-After` asks for. */
  readonly waitMs?: number;
  /** Present when the page was drawn. */
  readonly requests?: RequestReport;
}

/** Fetches a page, and retries up to `watch.retries` times after no reply or a 5xx status. */
export async function fetchPage(
  watch: PageSource,
  secrets: WatchSecrets,
  { etag, lastModified }: Validators,
  context: CheckContext,
): Promise<FetchedPage> {
  const headers = {
    ...(watch.userAgent && { 'user-agent': watch.userAgent }),
    ...secrets.headers,
    ...(!watch.method && onlyIfChanged(etag, lastModified)),
  };
  for (let left = watch.retries ?? 0; ; left--) {
    const timeout = watch.timeoutMs ? AbortSignal.timeout(watch.timeoutMs) : undefined;
    const signal = timeout && context.signal ? AbortSignal.any([timeout, context.signal]) : (timeout ?? context.signal);
    try {
      const request = { url: watch.url, headers, login: secrets.login, signal };
      const reply = await context.fetcher(
        watch.method ? await preparePost(request, { ...watch, body: secrets.body }, context.fetcher) : request,
      );
      const header = (name: string): string | undefined => reply.header(name);
      const bytes = await readBody(reply);
      const snapshot = { bytes, contentType: header('content-type') ?? '', url: withoutLogin(reply.url) };
      const fetched: FetchedPage = {
        header,
        status: reply.status,
        snapshot: withDefaultCharset(snapshot, watch.charset),
        validators: {
          etag: header('etag'),
          lastModified: reliableLastModified(header('last-modified'), header('date')),
        },
        waitMs: retryAfter(reply, context.now()),
        requests: (reply as DrawnReply).requests,
      };
      if (left <= 0 || fetched.status < 500 || fetched.waitMs) return fetched;
    } catch (cause) {
      context.signal?.throwIfAborted();
      if (left > 0 && (timeout?.aborted || mayRetry(cause))) continue;
      if (!timeout?.aborted) throw cause;
      throw new Trouble('timeout', `The page took more than ${formatDuration(watch.timeoutMs ?? 0)}.`, { cause });
    }
  }
}

/** A page that was modified in the second it was sent may change again under the same date. */
function reliableLastModified(lastModified: string | undefined, date: string | undefined): string | undefined {
  return lastModified === date ? undefined : lastModified;
}

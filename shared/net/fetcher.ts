import { toBase64 } from '@exodus/bytes/base64.js';
import { LIMITS } from '../limits.ts';
import { formatBytes } from '../text/format.ts';
import { codeOf, Trouble } from '../trouble.ts';
import { percentDecoded } from './address.ts';
import { joinBytes } from './join-bytes.ts';

export interface Login {
  readonly user: string;
  readonly password: string;
  /** It came from a default, so it is sent only after the site's own Basic challenge. */
  readonly inherited?: boolean;
}

export interface PageRequest {
  readonly url: string;
  /**
   * Any but GET. Such a request is sent once, and repeated only where its own origin redirects it with 307 or 308. Only
   * the requests of a drawn page have another method than POST.
   */
  readonly method?: string;
  readonly body?: string | Uint8Array<ArrayBuffer>;
  /** With lower-case names. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Goes to the origin of `url` alone. */
  readonly login?: Login;
  readonly signal?: AbortSignal;
  /** The address that the user named. Where that is public, a fetcher that can tell refuses to go on to a private one. */
  readonly namedUrl?: string;
  /** Asked before each redirect, where the fetcher can see them. On false, the redirect itself is the reply. */
  readonly mayFollow?: (url: string, status: number) => boolean;
}

/** Read `body` to its end or call `discard`. */
export interface Reply {
  /** After redirects. */
  readonly url: string;
  readonly status: number;
  header(lowerCaseName: string): string | undefined;
  /** Each header line with its lower-case name, where the fetcher can see them. */
  allHeaders?(): [name: string, value: string][];
  /** Decompressed. It throws when the reply is cut off or stalls. */
  readonly body: AsyncIterable<Uint8Array>;
  discard(): void;
  /** Waits until requests that were just made have gone out, so that the server works while the caller does. */
  yieldToRequests?(): Promise<void>;
}

/** A request that follows redirects. Any status is a reply; no reply is a Trouble that names the cause. */
export type Fetcher = (request: PageRequest) => Promise<Reply>;

/** The whole body, within the limits of size and time. */
export async function readBody(reply: Reply, limit: number = LIMITS.pageBytes): Promise<Uint8Array> {
  const bytes = await readStart(reply, limit + 1);
  if (bytes.length <= limit) return bytes;
  throw new Trouble('too-large', `${reply.url} is larger than the limit of ${formatBytes(limit)}.`);
}

/** The first `limit` bytes of the body. The rest is not downloaded. */
export async function readStart(reply: Reply, limit: number): Promise<Uint8Array> {
  const deadline = performance.now() + LIMITS.pageMs;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of reply.body) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= limit) break;
    if (performance.now() > deadline) throw new Trouble('timeout', `${reply.url} is arriving too slowly to finish.`);
  }
  return joinBytes(chunks).subarray(0, limit);
}

/** A reply for content that did not come by HTTP. */
export function replyWith(url: string, bytes: Uint8Array, contentType?: string): Reply {
  async function* body(): AsyncIterable<Uint8Array> {
    yield bytes;
  }
  const header = (name: string): string | undefined => (name === 'content-type' ? contentType : undefined);
  return { url, status: 200, header, body: body(), discard: () => undefined };
}

/** The headers of a conditional request. Beside an ETag, a date could only hide a change within its second. */
export function onlyIfChanged(etag?: string, modified?: string): Record<string, string> {
  if (etag) return { 'if-none-match': etag };
  return modified ? { 'if-modified-since': modified } : {};
}

export function basicAuthorization({ user, password }: Login): string {
  return `Basic ${toBase64(new TextEncoder().encode(`${user}:${password}`))}`;
}

/** Whether a reply offers Basic authentication. `challenges` is its WWW-Authenticate header. */
export function asksForBasicLogin(status: number, challenges = ''): boolean {
  return status === 401 && /(?:^|,)\s*basic(?!\s*=)(?:[\s,]|$)/i.test(challenges.replace(/"(?:[^"\\]|\\.)*"/g, ''));
}

/** How many milliseconds the server asks us to wait, if it says. */
export function retryAfter(reply: Pick<Reply, 'header'>, now: number): number | undefined {
  const value = reply.header('retry-after')?.trim() ?? '';
  const wait = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - now;
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

const TEMPORARY_FAILURES = new Set(['unreachable', 'reset', 'timeout', 'cut-off']);

/** Whether this failure of a Fetcher may be temporary. */
export function mayRetry(error: unknown): boolean {
  return TEMPORARY_FAILURES.has(codeOf(error) ?? '');
}

const HARMLESS_HEADER =
  /^(accept(-encoding|-language)?|cache-control|if-(modified-since|none-match|range)|range|user-agent)$/;

/** Known to hold no secret, so it may follow a redirect to another origin and show in logs. */
export function isHarmlessHeader(lowerCaseName: string): boolean {
  return HARMLESS_HEADER.test(lowerCaseName);
}

/** The `user:password@` of a URL. */
export function loginOf({ username, password }: URL): Login | undefined {
  return username || password ? { user: percentDecoded(username), password: percentDecoded(password) } : undefined;
}

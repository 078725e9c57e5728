import type { Crawl } from '../../../shared/crawl/crawl.ts';
import { originOf } from '../../../shared/crawl/scope.ts';
import type { MirrorExtras, MirrorJob } from '../../../shared/job/mirror-job.ts';
import type { JobContext } from '../../../shared/job/progress.ts';
import { withoutFragment, withoutLogin } from '../../../shared/net/address.ts';
import { type Fetcher, loginOf, replyWith } from '../../../shared/net/fetcher.ts';
import { isPrivateHost } from '../../../shared/net/private-address.ts';
import { type HttpClient, openHttpClient } from '../../http/client.ts';
import { belongsTo } from '../../http/headers.ts';
import type { Archive } from '../warc/archive.ts';
import { DownloadLimiter, type HaltableContext } from './download-limiter.ts';

/**
 * Each origin that the user named has a client of its own, with the job's secrets and its own verdict on private
 * addresses. Other origins use the client of a public start, so that one intranet page in a list does not let the
 * other sites' links reach the intranet.
 */
export function openMirrorClient(
  job: MirrorJob,
  extras: MirrorExtras,
  limiter: DownloadLimiter,
  emit: JobContext['emit'],
  archive?: Archive,
): HttpClient {
  const { cookies, onCookieReplaced, rendered } = extras;
  const starts = job.urls.map((url) => new URL(url));
  const wire = job.wireLog ? (text: string): void => emit({ kind: 'log', level: 'wire', text }) : undefined;
  const observe = archive?.observe;
  const clients = new Map<string, HttpClient>();
  for (const start of starts) {
    if (clients.has(start.origin)) continue;
    const site = { origin: start.origin, headers: job.headers, login: loginOf(start) ?? job.login };
    clients.set(
      start.origin,
      openHttpClient({ crawlFrom: start.href, site, cookies, onCookieReplaced, proxy: job.proxy, wire, observe }),
    );
  }
  const fallback = starts.find(({ hostname }) => !isPrivateHost(hostname)) ?? starts[0];
  const renderedUrl = rendered === undefined ? undefined : withoutFragment(withoutLogin(starts[0]?.href ?? ''));

  function clientFor(url: string): HttpClient {
    const origin = originOf(url);
    const start = clients.has(origin) ? { origin } : (starts.find((each) => belongsTo(new URL(url), each)) ?? fallback);
    return clients.get(start?.origin ?? '') as HttpClient;
  }

  const fetch: Fetcher = async (request) => {
    await limiter.pass();
    return request.url === renderedUrl
      ? replyWith(request.url, Buffer.from(rendered ?? ''), 'text/html; charset=utf-8')
      : clientFor(request.url).fetch(archive ? await archive.prepare(request) : request);
  };
  return {
    fetch,
    close(): void {
      for (const client of clients.values()) client.close();
    },
  };
}

/** For asking again after a crawl, at its pace. The replies are no part of the copy, its archive or its size. */
export function openRefetchClient(
  job: MirrorJob,
  extras: MirrorExtras,
  crawl: Crawl,
  run: HaltableContext,
): HttpClient {
  const { fetch, close } = openMirrorClient(job, extras, new DownloadLimiter(job, run), run.emit);
  return {
    async fetch(request): ReturnType<Fetcher> {
      const slot = await crawl.slotFor(request.url);
      const reply = await fetch(request).finally(slot.end);
      slot.replied(reply);
      return reply;
    },
    close,
  };
}

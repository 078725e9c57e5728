import { Pacing } from '../../shared/crawl/pacing.ts';
import { getOrCreate } from '../../shared/get-or-create.ts';
import { groupBy } from '../../shared/group-by.ts';
import type { JobContext } from '../../shared/job/progress.ts';
import { openBrowser } from '../browser/browser.ts';
import { type HttpClient, openHttpClient } from '../http/client.ts';
import type { ListCheckOptions, ListedResult } from './check-listed.ts';
import type { WatchToCheck } from './check-store.ts';
import { checkOffloadingLargePages } from './large-check/offload.ts';
import { loadersFor } from './page-loaders.ts';

const hostOf = ({ watch }: WatchToCheck): string => watch.url.split('/', 3)[2] ?? '';

/** Gives the results in the list's order. A stopped run gives those that it finished. */
export async function checkAll<Listed extends WatchToCheck>(
  watches: readonly Listed[],
  options: ListCheckOptions,
  { emit }: JobContext,
): Promise<[Listed, ListedResult][]> {
  const results = new Map<Listed, ListedResult>();
  const clients = new Map<string, HttpClient>();
  const browser = openBrowser();
  // Six are as many connections as a browser opens to one site.
  const pacing = new Pacing({ connections: 6, overall: 48 });

  async function check(listed: Listed): Promise<void> {
    if (options.signal.aborted) return;
    const { proxy, watch, cookieFile, cookies } = listed;
    const client = getOrCreate(clients, `${proxy} ${watch.timeoutMs} ${cookieFile}`, () =>
      openHttpClient({ proxy, cookies, silenceMs: watch.timeoutMs, forgetCookies: true }),
    );
    const loaders = loadersFor(listed, client.fetch, browser, options.signal);
    // It throws only when stopped.
    const checked = await checkOffloadingLargePages(listed, loaders, options).catch(() => undefined);
    if (checked) results.set(listed, checked);
    emit({ kind: 'progress', done: results.size, total: watches.length, bytes: 0, current: watch.url });
  }

  /** Each host waits for one slot at a time, so that every host gets one before any gets a second. */
  async function checkHost(queue: Listed[]): Promise<void> {
    const checks: Promise<void>[] = [];
    for (const listed of queue) {
      const slot = await pacing.acquire(hostOf(listed));
      checks.push(check(listed).finally(slot.end));
    }
    await Promise.all(checks);
  }

  await Promise.all(groupBy(watches, hostOf).map(checkHost));
  for (const client of clients.values()) client.close();
  await browser.close();
  return watches.filter((listed) => results.has(listed)).map((listed) => [listed, results.get(listed) as ListedResult]);
}

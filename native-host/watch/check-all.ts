import pLimit from 'p-limit';
import { getOrCreate } from '../../shared/get-or-create.ts';
import type { JobContext } from '../../shared/job/progress.ts';
import { type HttpClient, openHttpClient } from '../http/client.ts';
import { checkListed, type ListCheckOptions, type ListedResult } from './check-listed.ts';
import type { ListedWatch } from './list/list-file.ts';

/** As many as a browser opens to one site. */
const PER_SITE = 6;
const AT_ONCE = 48;

/** A stopped run gives the watches that it got through. */
export async function checkAll(
  watches: readonly ListedWatch[],
  options: ListCheckOptions,
  { emit }: JobContext,
): Promise<Map<ListedWatch, ListedResult>> {
  const results = new Map<ListedWatch, ListedResult>();
  const clients = new Map<string, HttpClient>();

  async function workThrough(queue: ListedWatch[]): Promise<void> {
    for (let listed = queue.pop(); listed && !options.signal.aborted; listed = queue.pop()) {
      const { proxy, watch } = listed;
      const client = getOrCreate(clients, `${proxy} ${watch.timeoutMs}`, () =>
        openHttpClient({ proxy, silenceMs: watch.timeoutMs, forgetCookies: true }),
      );
      // It throws only when stopped.
      const checked = await checkListed(listed, client.fetch, options).catch(() => undefined);
      if (checked) results.set(listed, checked);
      emit({ kind: 'progress', done: results.size, total: watches.length, bytes: 0, current: watch.url });
    }
  }

  const queues = new Map<string, ListedWatch[]>();
  for (const listed of watches.toReversed()) {
    const site = listed.watch.url.split('/', 3)[2] ?? '';
    getOrCreate(queues, site, () => []).push(listed);
  }
  // Every site gets one lane before any gets a second.
  const lanes = Array.from({ length: PER_SITE }, (_, lane) =>
    [...queues.values()].filter(({ length }) => length > lane),
  );
  await pLimit(AT_ONCE).map(lanes.flat(), workThrough);
  for (const client of clients.values()) client.close();
  return results;
}

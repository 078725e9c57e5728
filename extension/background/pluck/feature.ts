import { withoutLogin } from '../../../shared/net/address.ts';
import { openApp } from '../../messages/open-app.ts';
import { listPluckRows, PLUCKS } from '../../storage/pluck/plucks.ts';
import { addScheduledTask, withKeepAlive } from '../core/alarm.ts';
import { serve } from '../core/serve.ts';
import { type LoadedPage, type LoadPageRequest, loadPage } from './load-page.ts';
import { refreshing, refreshPlucks, stopRefreshing } from './refresh.ts';

export const pluckMethods = {
  openBuilder: ({ url, tabId }: { url: string; tabId: number }): Promise<void> =>
    openApp(`daily/new/${encodeURIComponent(withoutLogin(url))}/${tabId}`),
  load: (request: LoadPageRequest): Promise<LoadedPage> => withKeepAlive(() => loadPage(request)),
  refresh: (ids: readonly string[]): Promise<void> => withKeepAlive(() => refreshPlucks(ids)),
  accept: (id: string): Promise<void> => withKeepAlive(() => refreshPlucks([id], true)),
  refreshing,
  stop: stopRefreshing,
};

serve('pluck', pluckMethods);

addScheduledTask({
  topic: PLUCKS,
  async nextDue(): Promise<number | undefined> {
    const times = (await listPluckRows()).flatMap(({ dueAt }) => dueAt ?? []);
    return times.length > 0 ? Math.min(...times) : undefined;
  },
  async runDue(): Promise<void> {
    const due = (await listPluckRows()).filter(({ dueAt = Infinity }) => dueAt <= Date.now());
    await refreshPlucks(due.map(({ id }) => id));
  },
});

import browser from 'webextension-polyfill';
import { MINUTE } from '../../../shared/text/duration.ts';
import type { ServiceCall } from '../../messages/call.ts';
import { dispatch, serve } from './serve.ts';

/** A call that waits for the user's answer to a permission question. There is one question at a time. */
interface Held {
  readonly id: string;
  readonly needs: browser.Permissions.AnyPermissions;
  readonly call: ServiceCall;
  readonly until: number;
}

let latest: { id: string; result: Promise<unknown> } | undefined;

/** Both the grant and a page that is still open lead here, and the call is made once. */
function makeHeldCallIfGranted(): Promise<void> {
  return navigator.locks.request('held-call', async () => {
    const { held } = (await browser.storage.session.get('held')) as { held?: Held };
    if (!held || held.until < Date.now() || !(await browser.permissions.contains(held.needs))) return;
    await browser.storage.session.remove('held');
    latest = { id: held.id, result: dispatch(held.call, { url: browser.runtime.getURL('') }) };
    latest.result.catch(console.warn);
  });
}

browser.permissions.onAdded.addListener(makeHeldCallIfGranted);

serve('access', {
  async hold(held: Omit<Held, 'until'>): Promise<void> {
    await browser.storage.session.set({ held: { ...held, until: Date.now() + 5 * MINUTE } });
    await makeHeldCallIfGranted();
  },
  async finish(id: string): Promise<unknown> {
    await makeHeldCallIfGranted();
    return latest?.id === id ? latest.result : undefined;
  },
  drop: (): Promise<void> => browser.storage.session.remove('held'),
});

import browser from 'webextension-polyfill';
import { MINUTE } from '../../../shared/text/duration.ts';
import type { ServiceCall } from '../../messages/call.ts';
import { PENDING_CALL } from '../../messages/site-access.ts';
import { dispatch, serve } from './serve.ts';

/** A call that waits for the user's answer to a permission question. There is one question at a time. */
interface PendingCall {
  readonly id: string;
  readonly needs: browser.Permissions.AnyPermissions;
  readonly call: ServiceCall;
  readonly until: number;
}

let latest: { id: string; result: Promise<unknown> } | undefined;

/** Called both on the grant and by the page, if that is still open. The lock makes the call run once. */
function runPendingCallIfGranted(): Promise<void> {
  return navigator.locks.request('held-call', async () => {
    const held = (await browser.storage.session.get(PENDING_CALL))[PENDING_CALL] as PendingCall | undefined;
    if (!held || held.until < Date.now() || !(await browser.permissions.contains(held.needs))) return;
    await browser.storage.session.remove(PENDING_CALL);
    latest = { id: held.id, result: dispatch(held.call, { url: browser.runtime.getURL('') }) };
    latest.result.catch(console.warn);
  });
}

browser.permissions.onAdded.addListener(runPendingCallIfGranted);

serve('access', {
  async hold(held: Omit<PendingCall, 'until'>): Promise<void> {
    await browser.storage.session.set({ [PENDING_CALL]: { ...held, until: Date.now() + 5 * MINUTE } });
    await runPendingCallIfGranted();
  },
  async finish(id: string): Promise<unknown> {
    await runPendingCallIfGranted();
    return latest?.id === id ? latest.result : undefined;
  },
});

import { LIMITS } from '../limits.ts';
import { pause } from '../pause.ts';
import { formatDuration, SECOND } from '../text/duration.ts';
import { Trouble } from '../trouble.ts';
import type { BrowserPage } from './driver.ts';
import { type RenderState, renderState } from './in-page.ts';

/** Longer than the second by which a browser delays a hidden tab's timers. */
const QUIET_MS = 1.5 * SECOND;
/** A page that never stops changing is read as it is after this time. */
const MAX_RENDER_MS = 20 * SECOND;
const MAX_UNREADABLE_POLLS = 5;

/** Waits until a page that has just been opened stops changing. Throws if it fails to load. */
export async function untilRendered(page: BrowserPage, host: string, signal?: AbortSignal): Promise<void> {
  const began = Date.now();
  let last: RenderState | undefined;
  let quietSince = began;
  let unreadable = 0;
  while (Date.now() - quietSince < QUIET_MS && !(last && Date.now() - began > MAX_RENDER_MS)) {
    signal?.throwIfAborted();
    if (Date.now() - began > LIMITS.silenceMs) {
      throw new Trouble('timeout', `${host} did not load within ${formatDuration(LIMITS.silenceMs)}.`);
    }
    await pause(200);
    // A page that is stuck in a script never answers. The browser's own error page refuses, which gives null.
    const now = await Promise.race([page.evaluate(renderState, 'MAIN').catch(() => null), pause(5 * SECOND)]);
    if (!now || now.busy || now.progress !== last?.progress) quietSince = Date.now();
    last = now ?? undefined;
    const state = await page.loadState();
    if (state === 'closed' || state === 'crashed') {
      const what = state === 'closed' ? 'was closed' : 'crashed';
      throw new Trouble('tab-closed', `The tab in which ${host} was being read ${what}.`);
    }
    unreadable = now === null && state !== 'loading' ? unreadable + 1 : 0;
    if (unreadable < MAX_UNREADABLE_POLLS) continue;
    throw state === 'loaded'
      ? new Trouble('unreachable', `Could not load ${host}.`)
      : new Trouble('redirect-blocked', `${host} redirects to a site that Sitewake cannot reach or may not read.`);
  }
}

/** A quicker wait, for a page that the user is looking at. It gives up without an error. */
export async function untilUnchanged(page: BrowserPage): Promise<void> {
  let last: string | undefined;
  for (const began = Date.now(); Date.now() - began < LIMITS.silenceMs / 3; await pause(400)) {
    const now = await page.evaluate(renderState).catch(() => undefined);
    if (now && !now.busy && now.progress === last) return;
    last = now?.progress;
  }
}

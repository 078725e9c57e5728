import browser from 'webextension-polyfill';
import { Trouble } from '../../../../shared/trouble.ts';

const UNFINISHED =
  'The browser stopped Sitewake while it compared this large page, most likely for lack of memory or time. Watch a smaller page, or remove its regions and conditions, which need all of it to be read.';

/**
 * Runs a check, which calls `onLargePage` before it reads a large page. The browser may end the background there, and
 * the check would then stay due and end it again each minute, together with all other checks. So the start is noted,
 * and a check that finds such a note fails at once, which makes it wait for its next turn.
 */
export async function guardLargePage<Result>(
  id: string,
  check: (onLargePage: () => Promise<void>) => Promise<Result>,
): Promise<Result> {
  const key = `comparing ${id}`;
  let release: (() => void) | undefined;
  async function onLargePage(): Promise<void> {
    if (release) return;
    // One at a time, so that their memory does not add up and the note names the page at fault.
    release = await new Promise<() => void>((granted) => {
      void navigator.locks.request('large page', () => new Promise<void>((done) => granted(done)));
    });
    if ((await browser.storage.local.get(key))[key]) throw new Trouble('too-large', UNFINISHED);
    await browser.storage.local.set({ [key]: true });
  }
  try {
    return await check(onLargePage);
  } finally {
    if (release) await browser.storage.local.remove(key).finally(release);
  }
}

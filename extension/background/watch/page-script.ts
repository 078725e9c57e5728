import browser from 'webextension-polyfill';
import { LIMITS } from '../../../shared/limits.ts';
import { pause } from '../../../shared/pause.ts';
import { drawingState } from '../../../shared/render/in-page.ts';

const GLANCE_MS = 400;

/**
 * Injects `content/NAME.js`, and calls the function that it passed to `offer` (content/entry.ts). With `url`, nothing is
 * done in a tab that has gone elsewhere.
 */
export async function runInPage(tabId: number, name: string, input: unknown, url?: string): Promise<void> {
  const target = { tabId };
  await browser.scripting.executeScript({ target, files: [`/content/${name}.js`] });
  if (url && (await browser.tabs.get(tabId)).url !== url) return;
  const func = (key: string, json: string): void => Reflect.get(globalThis, key)?.(JSON.parse(json));
  await browser.scripting.executeScript({ target, func, args: [`sitewake ${name}`, JSON.stringify(input)] });
}

/** Waits until a tab that the user is looking at has stopped filling. */
export async function untilSettled(tabId: number): Promise<void> {
  let last: string | undefined;
  for (const began = Date.now(); Date.now() - began < LIMITS.silenceMs / 3; ) {
    const frames = await browser.scripting.executeScript({ target: { tabId }, func: drawingState }).catch(() => []);
    const now = frames[0]?.result as ReturnType<typeof drawingState> | undefined;
    if (now && !now.busy && now.progress === last) return;
    last = now?.progress;
    await pause(GLANCE_MS);
  }
}

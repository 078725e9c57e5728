import { SECOND } from '../../shared/text/duration.ts';
import { unwrapCallResult } from './call-result.ts';

let closing: ReturnType<typeof setTimeout> | undefined;

/** Hands work to the hidden page that starts Workers for Chromium's background, and opens that page if need be. */
export function callOffscreen(request: object): Promise<unknown> {
  // Firefox's background starts Workers itself, and its linter refuses APIs that it lacks.
  if (import.meta.env.MODE === 'firefox') throw new Error('Firefox has no offscreen page.');
  return navigator.locks.request('offscreen', async () => {
    clearTimeout(closing);
    try {
      if (!(await chrome.offscreen.hasDocument())) {
        await chrome.offscreen.createDocument({
          url: 'extension/offscreen/index.html',
          reasons: ['WORKERS'],
          justification: 'Runs regular expressions and reads PDFs in Workers, so that a runaway one can be stopped.',
        });
      }
      return unwrapCallResult(await chrome.runtime.sendMessage(request));
    } finally {
      closing = setTimeout(
        () => navigator.locks.request('offscreen', () => chrome.offscreen.closeDocument()),
        10 * SECOND,
      );
    }
  });
}

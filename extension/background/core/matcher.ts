import type { RegexMatch, RegexMatcher } from '../../../shared/regex/matcher.ts';
import { SECOND } from '../../../shared/text/duration.ts';
import { unwrapCallResult } from '../../messages/call-result.ts';
import { type MatchRequest, workerMatcher } from '../../regex/worker-matcher.ts';

let closing: ReturnType<typeof setTimeout> | undefined;

const offscreenMatcher: RegexMatcher = ({ source, flags, resumed }, text) =>
  navigator.locks.request('offscreen', async () => {
    clearTimeout(closing);
    try {
      if (!(await chrome.offscreen.hasDocument())) {
        await chrome.offscreen.createDocument({
          url: 'extension/offscreen/index.html',
          reasons: ['WORKERS'],
          justification: 'Runs regular expressions in a Worker, so that a runaway one can be stopped.',
        });
      }
      const request: MatchRequest = { pattern: { source, flags, resumed }, text };
      return unwrapCallResult(await chrome.runtime.sendMessage(request)) as RegexMatch[];
    } finally {
      closing = setTimeout(
        () => navigator.locks.request('offscreen', () => chrome.offscreen.closeDocument()),
        10 * SECOND,
      );
    }
  });

export const backgroundMatcher: RegexMatcher = import.meta.env.MODE === 'firefox' ? workerMatcher : offscreenMatcher;

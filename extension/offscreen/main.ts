// Chromium's background cannot start a Worker, so this hidden page does that for it.
import browser from 'webextension-polyfill';
import { type CallResult, toCallResult } from '../messages/call-result.ts';
import { type MatchRequest, workerMatcher } from '../regex/worker-matcher.ts';

browser.runtime.onMessage.addListener(
  (message: unknown, sender: browser.Runtime.MessageSender): Promise<CallResult> | undefined => {
    const { pattern, text } = (message ?? {}) as Partial<MatchRequest>;
    if (!pattern || text === undefined || sender.tab) return undefined;
    return toCallResult(() => workerMatcher(pattern, text));
  },
);

// Chromium's background cannot start a Worker, so this hidden page does that for it.
import browser from 'webextension-polyfill';
import { answerOf } from '../messages/answer.ts';
import type { Answer } from '../messages/call.ts';
import { type MatchRequest, workerMatcher } from '../regex/worker-matcher.ts';

browser.runtime.onMessage.addListener(
  (message: unknown, sender: browser.Runtime.MessageSender): Promise<Answer> | undefined => {
    const { pattern, text } = (message ?? {}) as Partial<MatchRequest>;
    if (!pattern || text === undefined || sender.tab) return undefined;
    return answerOf(() => workerMatcher(pattern, text));
  },
);

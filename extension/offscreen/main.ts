// Chromium's background cannot start a Worker, so this hidden page does that for it.
import { fromBase64 } from '@exodus/bytes/base64.js';
import browser from 'webextension-polyfill';
import { type CallResult, toCallResult } from '../messages/call-result.ts';
import { type PdfRequest, readPdfInWorker } from '../pdf/read-in-worker.ts';
import { type MatchRequest, workerMatcher } from '../regex/worker-matcher.ts';

browser.runtime.onMessage.addListener(
  (message: unknown, sender: browser.Runtime.MessageSender): Promise<CallResult> | undefined => {
    if (sender.tab) return undefined;
    const { pattern, text, pdf } = (message ?? {}) as Partial<MatchRequest & PdfRequest>;
    if (pdf) return toCallResult(() => readPdfInWorker(fromBase64(pdf)));
    if (!pattern || text === undefined) return undefined;
    return toCallResult(() => workerMatcher(pattern, text));
  },
);

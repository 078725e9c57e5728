import browser from 'webextension-polyfill';
import { Trouble } from '../../../shared/trouble.ts';
import { answerOf } from '../../messages/answer.ts';
import type { Answer, Call, Methods } from '../../messages/call.ts';

type Sender = browser.Runtime.MessageSender;

const services = new Map<string, { methods: Methods; toContentScripts: boolean }>();

/** Serves the extension's own pages. A content script lives in a site's process, so it reaches only what opts in. */
export function serve(service: string, methods: Methods, { toContentScripts = false } = {}): void {
  services.set(service, { methods, toContentScripts });
}

export async function dispatch({ service, method, params }: Call, sender: Sender): Promise<unknown> {
  const served = services.get(service);
  const fromOwnPage = sender.url?.startsWith(browser.runtime.getURL(''));
  if (!served || !Object.hasOwn(served.methods, method) || !(fromOwnPage || served.toContentScripts)) {
    throw new Trouble('refused', `${service}.${method} is not available here.`);
  }
  return served.methods[method]?.(params as never, sender);
}

browser.runtime.onMessage.addListener((message: unknown, sender: Sender): Promise<Answer> | undefined => {
  if (sender.id !== browser.runtime.id || !(message as Partial<Call> | null)?.service) return undefined;
  return answerOf(() => dispatch(message as Call, sender));
});

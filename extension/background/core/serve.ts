import browser from 'webextension-polyfill';
import { Trouble } from '../../../shared/trouble.ts';
import type { ServiceCall, ServiceMethods } from '../../messages/call.ts';
import { type CallResult, toCallResult } from '../../messages/call-result.ts';
import { listenAsBackground } from '../../storage/announce.ts';

type Sender = browser.Runtime.MessageSender;

const services = new Map<string, { methods: ServiceMethods; toContentScripts: boolean }>();

/** Serves the extension's own pages. A content script lives in a site's process, so it reaches only what opts in. */
export function serve(service: string, methods: ServiceMethods, { toContentScripts = false } = {}): void {
  services.set(service, { methods, toContentScripts });
}

export async function dispatch({ service, method, params }: ServiceCall, sender: Sender): Promise<unknown> {
  const served = services.get(service);
  const fromOwnPage = sender.url?.startsWith(browser.runtime.getURL(''));
  if (!served || !Object.hasOwn(served.methods, method) || !(fromOwnPage || served.toContentScripts)) {
    throw new Trouble('refused', `${service}.${method} is not available here.`);
  }
  return served.methods[method]?.(params as never, sender);
}

browser.runtime.onMessage.addListener((message: unknown, sender: Sender): Promise<CallResult> | undefined => {
  if (sender.id !== browser.runtime.id || !(message as Partial<ServiceCall> | null)?.service) return undefined;
  return toCallResult(() => dispatch(message as ServiceCall, sender));
});

serve('announce', listenAsBackground());

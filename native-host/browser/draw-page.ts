import { setMaxListeners } from 'node:events';
import type { Protocol } from 'puppeteer-core';
import { LIMITS } from '../../shared/limits.ts';
import { isWebUrl, withoutLogin } from '../../shared/net/address.ts';
import { basicAuthorization, loginOf } from '../../shared/net/fetcher.ts';
import type { BrowserPage, ObservedRequest } from '../../shared/render/driver.ts';
import type { RequestHandler } from '../../shared/render/exchange.ts';
import { formatDuration, SECOND } from '../../shared/text/duration.ts';
import { formatBytes } from '../../shared/text/format.ts';
import { codeOf, messageOf, Trouble } from '../../shared/trouble.ts';
import { evaluate, evaluateInFrames } from './evaluate.ts';
import { drawnRequest, fulfilment, redirectOf } from './exchange.ts';
import type { Tab } from './tab.ts';

export interface PageToDraw {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly handler: RequestHandler;
  readonly signal?: AbortSignal;
}

type Mutable<Type> = { -readonly [Key in keyof Type]: Type[Key] };

/** Opens a page in `tab` for as long as `work` takes. It throws as soon as the page cannot load, crashes or hangs. */
export async function drawPage<Value>(
  tab: Tab,
  { url: typedUrl, headers: given, handler, signal }: PageToDraw,
  work: (page: BrowserPage) => Promise<Value>,
): Promise<Value> {
  signal?.throwIfAborted();
  const login = loginOf(new URL(typedUrl));
  const url = new URL(withoutLogin(typedUrl));
  const headers = { ...given, ...(login && { authorization: basicAuthorization(login) }) };
  const requests: Mutable<ObservedRequest>[] = [];
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  let fail: (error: unknown) => void = () => {};
  const failure = new Promise<never>((_resolve, reject) => {
    fail = reject;
  });
  function abandon(error: unknown): void {
    tab.retire();
    fail(error);
  }
  let isOpen = false;
  let pendingPages = 0;

  async function answer(event: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    if (!isWebUrl(event.request.url)) return tab.fail(event.requestId, 'AccessDenied');
    if (requests.length >= LIMITS.drawnRequests) {
      return abandon(new Trouble('too-many', `${url.href} makes more than ${LIMITS.drawnRequests} requests.`));
    }
    const request = drawnRequest(event, { url, frameId: tab.frameId, headers }, ending.signal);
    const { kind, method = 'GET' } = request;
    // Until the document has come, any other request is from a worker of the tab's last page.
    if (kind !== 'page' && !isOpen && (pendingPages > 0 || requests.length === 0)) return;
    const observed: Mutable<ObservedRequest> = { url: request.url, method, kind, startedAt: Date.now() };
    requests.push(observed);
    if (kind === 'page') pendingPages++;
    try {
      const reply = await handler(request);
      redirectOf(reply, request.url);
      observed.status = reply.status;
      if (!ending.signal.aborted) tab.fulfil(event.requestId, fulfilment(reply));
    } catch (error) {
      if (ending.signal.aborted) return;
      observed.failure = { code: codeOf(error) ?? 'failed', message: messageOf(error) };
      // A page that is kept from going elsewhere stays as it is.
      if (kind === 'page' && !(isOpen && codeOf(error) === 'refused')) fail(error);
      tab.fail(event.requestId, kind === 'page' || kind === 'frame' ? 'Aborted' : 'Failed');
    } finally {
      observed.endedAt = Date.now();
      if (kind === 'page') pendingPages--;
    }
  }

  async function open(): Promise<Value> {
    const { errorText, isDownload } = await tab.session.send('Page.navigate', { url: url.href });
    if (errorText) throw navigationTrouble(url.href, isDownload ? undefined : errorText, requests.at(-1)?.status);
    isOpen = true;
    return work({
      evaluate: (func, world, argument) =>
        Promise.race([evaluate<never>(tab, `(${func})(${JSON.stringify(argument)})`, world), failure]),
      evaluateInFrames: (func) => Promise.race([evaluateInFrames(tab, func), failure]),
      loadState: async () => (ending.signal.aborted ? 'closed' : tab.isLoading ? 'loading' : 'loaded'),
      requests: () => requests,
    });
  }

  const stop = (): void => abandon(signal?.reason);
  const crash = (): void => {
    const cause = `It may need more than ${formatBytes(LIMITS.drawnPageBytes)} of memory.`;
    abandon(new Trouble('tab-closed', `The tab in which ${url.host} was being read crashed. ${cause}`));
  };
  // The browser holds calls back while the next document is fetched, which has its own time limit.
  const stopWatchdog = startWatchdog(
    tab,
    () => pendingPages > 0,
    () => {
      const limit = formatDuration(LIMITS.stuckScriptMs);
      abandon(new Trouble('too-slow', `A script of ${url.host} kept the page busy for more than ${limit}.`));
    },
  );
  signal?.addEventListener('abort', stop);
  tab.forgetOrigins();
  tab.listener = { onRequest: (event) => void answer(event), onCrash: crash };
  try {
    return await Promise.race([failure, open()]);
  } finally {
    tab.listener = undefined;
    signal?.removeEventListener('abort', stop);
    stopWatchdog();
    ending.abort();
  }
}

/** Calls `onStuck` when the page has stopped answering. It counts ticks, so that a computer's sleep does not set it off. */
function startWatchdog(tab: Tab, isPaused: () => boolean, onStuck: () => void): () => void {
  let unanswered = 0;
  const answered = (): void => {
    unanswered = 0;
  };
  const timer = setInterval(() => {
    if (isPaused()) answered();
    else if (unanswered++ === 0) tab.session.send('Runtime.evaluate', { expression: '0' }).then(answered, answered);
    else if (unanswered * SECOND > LIMITS.stuckScriptMs) onStuck();
  }, SECOND);
  return () => clearInterval(timer);
}

function navigationTrouble(url: string, errorText: string | undefined, status = 0): Trouble {
  if (errorText?.includes('TOO_MANY_REDIRECTS')) return new Trouble('redirect-loop', `${url} redirects in a loop.`);
  if (status >= 400) return new Trouble('http-status', `${url} answered with status ${status}.`);
  if (errorText === undefined) return new Trouble('not-text', `${url} is a file to download, and cannot be drawn.`);
  return new Trouble('unreachable', `The browser could not open ${url} (${errorText}).`);
}

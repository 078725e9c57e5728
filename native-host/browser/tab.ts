import type { Protocol } from 'puppeteer-core';
import type { CDPSession } from 'puppeteer-core/internal/api/CDPSession.js';
import type { Connection } from 'puppeteer-core/internal/cdp/Connection.js';
import { trackActivity } from '../../shared/render/in-page/activity.ts';
import type { fulfilment } from './exchange.ts';
import { endPage, removeOwnConnections } from './in-page.ts';

const VIEWPORT = { width: 1280, height: 900 };
/** A tab's process grows with each page, so it is replaced now and then. */
const MAX_PAGES = 100;
const STORAGE = 'indexeddb,cache_storage,file_systems,storage_buckets';

interface TabListener {
  onRequest(event: Protocol.Fetch.RequestPausedEvent): void;
  onCrash(): void;
}

/** A tab in a browser context of its own, so that it shares no cookies, storage or process with another. */
export class Tab {
  /** The page that is open. Without one, requests stay unanswered, so no script of an ended page wakes up. */
  listener?: TabListener;
  isLoading = false;
  /** The origins that may have stored something since the tab was cleared. */
  readonly #origins = new Set<string>();
  #pages = 0;
  #isSpoilt = false;

  static async open(connection: Connection): Promise<Tab> {
    const { browserContextId } = await connection.send('Target.createBrowserContext', { disposeOnDetach: true });
    const [{ targetId }] = await Promise.all([
      connection.send('Target.createTarget', { url: 'about:blank', browserContextId, ...VIEWPORT }),
      connection.send('Browser.setDownloadBehavior', { behavior: 'deny', browserContextId }),
    ]);
    const { sessionId } = await connection.send('Target.attachToTarget', { targetId, flatten: true });
    const session = connection.session(sessionId) as CDPSession;
    const tab = new Tab(connection, session, browserContextId, targetId);
    await Promise.all([
      session.send('Fetch.enable'),
      session.send('Page.enable'),
      session.send('Inspector.enable'),
      session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
      session.send('Page.setInterceptFileChooserDialog', { enabled: true }),
      ...[removeOwnConnections, trackActivity].map((script) =>
        session.send('Page.addScriptToEvaluateOnNewDocument', { source: `(${script})()` }),
      ),
    ]);
    return tab;
  }

  private constructor(
    private readonly connection: Connection,
    readonly session: CDPSession,
    readonly contextId: string,
    /** Of the top frame, which has the id of its target. */
    readonly frameId: string,
  ) {
    session.on('Fetch.requestPaused', (event) => this.listener?.onRequest(event));
    // A question is answered with no, so that nothing is done in the user's name. Leaving the page is always allowed.
    session.on('Page.javascriptDialogOpening', ({ type }) => {
      session.send('Page.handleJavaScriptDialog', { accept: type === 'beforeunload' }).catch(() => undefined);
    });
    session.on('Page.frameNavigated', ({ frame }) => {
      if (/^https?:/.test(frame.url)) this.#origins.add(new URL(frame.url).origin);
    });
    session.on('Page.frameStartedLoading', (event) => {
      if (event.frameId === frameId) this.isLoading = true;
    });
    session.on('Page.frameStoppedLoading', (event) => {
      if (event.frameId === frameId) this.isLoading = false;
    });
    session.on('Page.windowOpen', () => this.retire());
    session.on('Inspector.targetCrashed', () => {
      this.retire();
      this.listener?.onCrash();
    });
  }

  /** The origin of the last page, whose process is still warm. */
  get origin(): string | undefined {
    return [...this.#origins][0];
  }

  /** The tab is closed after this page, and not used again. */
  retire(): void {
    this.#isSpoilt = true;
  }

  // The page may have withdrawn a request, in which case answering it fails and nothing is lost.
  fulfil(requestId: string, reply: ReturnType<typeof fulfilment>): void {
    this.session.send('Fetch.fulfillRequest', { requestId, ...reply }).catch(() => this.fail(requestId, 'Failed'));
  }

  fail(requestId: string, errorReason: Protocol.Network.ErrorReason): void {
    this.session.send('Fetch.failRequest', { requestId, errorReason }).catch(() => undefined);
  }

  /** Ends the page and forgets all that it stored. False if that is not certain, and the tab must be closed. */
  async clear(): Promise<boolean> {
    const { origin, session } = this;
    if (this.#isSpoilt || !origin || this.#origins.size > 1 || ++this.#pages >= MAX_PAGES) return false;
    const { executionContextId } = await session.send('Page.createIsolatedWorld', { frameId: this.frameId });
    const ending = await session.send('Runtime.evaluate', {
      expression: `(${endPage})()`,
      contextId: executionContextId,
    });
    if (ending.exceptionDetails) return false;
    await Promise.all([
      session.send('Storage.clearDataForOrigin', { origin, storageTypes: STORAGE }),
      this.connection.send('Storage.clearCookies', { browserContextId: this.contextId }),
    ]);
    return true;
  }

  /** Call it when the next page is about to open. */
  forgetOrigins(): void {
    this.#origins.clear();
  }

  /** This also ends a process that is stuck, and the windows that the page opened. */
  async close(): Promise<void> {
    await this.connection.send('Target.disposeBrowserContext', { browserContextId: this.contextId });
  }
}

import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { LIMITS } from '../../shared/limits.ts';
import type { BrowserPage } from '../../shared/render/driver.ts';
import { SECOND } from '../../shared/text/duration.ts';
import { Trouble } from '../../shared/trouble.ts';
import { drawPage, type PageToDraw } from './draw-page.ts';
import { type BrowserProcess, launch } from './launch.ts';
import { endOversizedTabs } from './memory-limit.ts';
import { Tab } from './tab.ts';

const CLEARING_MS = 5 * SECOND;
const MEMORY_CHECK_MS = 500;

interface Running {
  readonly process: BrowserProcess;
  readonly idleTabs: Tab[];
}

/** One browser and its tabs. A new tab costs several times as much as a page, so a tab is cleared and used again. */
export class TabPool {
  readonly #limit = pLimit(LIMITS.drawnAtOnce);
  #running?: Promise<Running>;
  #busyTabs = 0;
  #memoryCheck?: NodeJS.Timeout;
  #isClosed = false;

  constructor(private readonly program: string) {}

  draw<Value>(page: PageToDraw, work: (page: BrowserPage) => Promise<Value>): Promise<Value> {
    // The caller has its result before the tab is cleared.
    return new Promise((resolve, reject) => {
      this.#limit(() => this.#withTab(page, (tab) => drawPage(tab, page, work).then(resolve))).catch((error) => {
        const isLost = error instanceof Error && /^(Protocol|TargetClose|ConnectionClosed)Error$/.test(error.name);
        reject(isLost ? new Trouble('browser-failed', `The browser failed while drawing: ${error.message}`) : error);
      });
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await (await this.#running?.catch(() => undefined))?.process.close();
  }

  async #withTab(page: PageToDraw, use: (tab: Tab) => Promise<void>): Promise<void> {
    page.signal?.throwIfAborted();
    const { process, idleTabs } = await this.#browser();
    this.#countBusy(process, 1);
    let tab: Tab | undefined;
    let isClear = false;
    try {
      const warm = idleTabs.findIndex(({ origin }) => origin === new URL(page.url).origin);
      tab = idleTabs.splice(Math.max(0, warm), 1)[0] ?? (await Tab.open(process.connection));
      await use(tab);
      isClear = await Promise.race([tab.clear(), sleep(CLEARING_MS, false, { ref: false })]);
    } finally {
      if (tab && isClear) idleTabs.push(tab);
      else await tab?.close().catch(() => undefined);
      this.#countBusy(process, -1);
    }
  }

  /** A browser that died is started again. One that did not start is not. */
  async #browser(): Promise<Running> {
    const known = this.#running;
    const running = known && (await known);
    if (this.#isClosed) throw new Trouble('closed', 'The work ended before the page was drawn.');
    if (running?.process.isRunning) return running;
    if (this.#running === known) this.#running = launch(this.program).then((process) => ({ process, idleTabs: [] }));
    return this.#running as Promise<Running>;
  }

  #countBusy(process: BrowserProcess, change: number): void {
    this.#busyTabs += change;
    if (process.isRunning) process.setBusy(this.#busyTabs > 0);
    if (this.#busyTabs > 0) {
      this.#memoryCheck ??= setInterval(() => {
        this.#running?.then((running) => endOversizedTabs(running.process.connection)).catch(() => undefined);
      }, MEMORY_CHECK_MS).unref();
    } else {
      clearInterval(this.#memoryCheck);
      this.#memoryCheck = undefined;
    }
  }
}

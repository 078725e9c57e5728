import { isWebUrl, withoutLogin, withoutTypedLogin } from '../../shared/net/address.ts';
import type { BrowserDriver } from '../../shared/render/driver.ts';
import type { RequestHandler } from '../../shared/render/exchange.ts';
import { Trouble } from '../../shared/trouble.ts';
import type { HttpOptions } from '../http/client.ts';
import type { SiteClients } from './site-clients.ts';
import type { TabPool } from './tab-pool.ts';

type PageOptions = Pick<HttpOptions, 'proxy' | 'noProxy' | 'cookies' | 'silenceMs' | 'wire' | 'resolve' | 'ca'>;

/** The installed browser, headless, for one run. */
export interface HeadlessBrowser {
  /** Without a browser, the drivers throw `no-browser`, which says what to install. */
  isInstalled(): Promise<boolean>;
  /** Draws pages that share nothing. Pictures, fonts and media are not fetched. */
  driver(options?: PageOptions, signal?: AbortSignal): BrowserDriver;
  /** Draws pages whose requests the caller answers, as a crawl does. */
  driverWith(handler: RequestHandler, signal?: AbortSignal): BrowserDriver;
  close(): Promise<void>;
}

/** Costs nothing until the first page is drawn: only then is the code loaded and the browser started. */
export function openBrowser(): HeadlessBrowser {
  let pool: Promise<TabPool> | undefined;
  let clients: Promise<SiteClients> | undefined;
  let program: Promise<string | undefined> | undefined;

  function findProgram(): Promise<string | undefined> {
    program ??= import('./program.ts').then(({ drawingProgram }) => drawingProgram());
    return program;
  }

  async function poolFor(url: string): Promise<TabPool> {
    if (!isWebUrl(url)) throw new Trouble('bad-url', `"${withoutTypedLogin(url)}" is not a web address.`);
    const found = await findProgram();
    if (!found) throw (await import('./program.ts')).noBrowserTrouble(withoutLogin(url));
    pool ??= import('./tab-pool.ts').then(({ TabPool }) => new TabPool(found));
    return pool;
  }

  return {
    isInstalled: async () => (await findProgram()) !== undefined,
    driver:
      (options = {}, signal = undefined) =>
      async (url, headers, work) => {
        const tabs = await poolFor(url);
        clients ??= import('./site-clients.ts').then(({ SiteClients }) => new SiteClients());
        return (await clients).use(url, options, (handler) => tabs.draw({ url, headers, handler, signal }, work));
      },
    driverWith: (handler, signal) => async (url, headers, work) =>
      (await poolFor(url)).draw({ url, headers, handler, signal }, work),
    async close(): Promise<void> {
      await (await pool)?.close();
      (await clients)?.close();
    },
  };
}

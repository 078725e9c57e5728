import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import puppeteer, { type Page } from 'puppeteer-core';
import { expect } from 'vitest';
import which from 'which';
import { FIREFOX_EXTENSION_ID } from '../../shared/identity.ts';
import { environmentAt, scratch } from './scratch.ts';

const EXTENSION = resolve(import.meta.dirname, '../../dist/firefox');
const UUID = '5173e0a4-e000-4000-8000-000000000001';
const ORIGIN = `moz-extension://${UUID}`;

/** Firefox with the built extension. Every host name leads to loopback, and every permission question is a yes. */
export async function launchFirefox({ home = scratch() } = {}) {
  const downloads = join(home, 'Downloads');
  mkdirSync(downloads, { recursive: true });
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: which.sync('firefox-esr', { nothrow: true }) ?? which.sync('firefox'),
    env: environmentAt(home),
    args: ['--remote-allow-system-access'],
    defaultViewport: { width: 1280, height: 800 },
    timeout: 60_000,
    extraPrefsFirefox: {
      'extensions.webextensions.uuids': JSON.stringify({ [FIREFOX_EXTENSION_ID]: UUID }),
      'extensions.webextOptionalPermissionPrompts': false,
      'network.dns.forceResolve': '127.0.0.1',
      'browser.download.folderList': 2,
      'browser.download.dir': downloads,
    },
  });
  await browser.installExtension(EXTENSION);

  /** Runs a function's body in the browser's own window, where `extension` is ours. */
  async function inChrome(body: string) {
    const send = async (method: string, params: object) => (await browser.connection.send(method, params)).result;
    const { contexts } = await send('browsingContext.getTree', { 'moz:scope': 'chrome' });
    const expression = `(async (extension) => { ${body} })(WebExtensionPolicy.getByID('${FIREFOX_EXTENSION_ID}').extension)`;
    const answer = await send('script.evaluate', {
      expression,
      target: { context: contexts[0].context },
      awaitPromise: true,
    });
    if (answer.type === 'exception') throw new Error(answer.exceptionDetails.text);
    return answer.result.value;
  }

  /** Firefox never reports that one of the extension's pages has loaded. */
  async function load(page: Page, path: string) {
    page.goto(`${ORIGIN}/${path}`).catch(() => undefined);
    await expect.poll(() => page.evaluate('location.origin + document.readyState')).toBe(`${ORIGIN}complete`);
    return page;
  }

  return {
    browser,
    home,
    downloads,
    inChrome,
    async open(url: string) {
      const page = await browser.newPage();
      await page.goto(url);
      return page;
    },
    openApp: async (route = '') => load(await browser.newPage(), `extension/app/index.html#/${route}`),

    /**
     * No driver reaches into Firefox's toolbar panel. So this grants what a click on the button grants, and opens the
     * popup in a tab behind `page`.
     */
    async openPopup(page: Page) {
      const popup = await browser.newPage();
      await page.bringToFront();
      await inChrome('extension.tabManager.addActiveTabPermission(gBrowser.selectedTab)');
      await load(popup, 'extension/popup/index.html');
      await expect.poll(() => popup.evaluate('document.body.textContent')).toContain('Sitewake');
      await popup.bringToFront();
      return popup;
    },

    /** The first tab whose address matches, once there is one. */
    async tabAt(pattern: RegExp) {
      const find = async () => {
        for (const page of await browser.pages()) if (pattern.test(await page.evaluate('location.href'))) return page;
      };
      await expect.poll(find).toBeDefined();
      return find();
    },

    close: () => browser.close(),
  };
}

import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import puppeteer, { type Page } from 'puppeteer-core';
import { expect, vi } from 'vitest';
import which from 'which';
import { FIREFOX_EXTENSION_ID } from '../../../shared/identity.ts';
import { need } from '../prerequisites.js';
import { environmentAt, scratch } from '../scratch.ts';
import { startSite } from '../servers/site.ts';

const EXTENSION = resolve(import.meta.dirname, '../../../dist/firefox');
const UUID = '5173e0a4-e000-4000-8000-000000000001';
const ORIGIN = `moz-extension://${UUID}`;

/** A page that is still loading may throw, which counts as not yet. */
const until = <Value>(holds: () => Promise<Value>) =>
  vi.waitUntil(() => holds().catch(() => undefined), { timeout: 30_000 });

/** Clicks the button that has this text or label, once it is there and enabled. */
export function press(page: Page, name: string) {
  return page.locator(`::-p-xpath(//button[normalize-space()="${name}" or @aria-label="${name}"])`).click();
}

export function textOf(page: Page) {
  return expect.poll(() => page.evaluate('document.body.innerText'));
}

/**
 * Firefox with the built extension. It reaches only `harbour.test` and 127.0.0.1, and says yes to every permission.
 * With a `display` it has a real window there, and asks for permissions.
 */
export async function launchFirefox({ home = scratch(), display = '' } = {}) {
  need('firefox-esr');
  const downloads = join(home, 'Downloads');
  mkdirSync(downloads, { recursive: true });
  const deadEnd = await startSite();
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: which.sync('firefox-esr', { nothrow: true }) ?? which.sync('firefox'),
    env: { ...environmentAt(home), DISPLAY: display, MOZ_ENABLE_WAYLAND: '0' },
    headless: !display,
    args: ['--remote-allow-system-access'],
    defaultViewport: display ? null : { width: 1280, height: 800 },
    timeout: 60_000,
    extraPrefsFirefox: {
      'extensions.webextensions.uuids': JSON.stringify({ [FIREFOX_EXTENSION_ID]: UUID }),
      'extensions.webextOptionalPermissionPrompts': display !== '',
      // Its buttons would ignore a click that comes sooner than a person's.
      'security.notification_enable_delay': 0,
      // Puppeteer turns off the viewer in which users see JSON.
      'devtools.jsonview.enabled': true,
      // Spare processes and frames that nobody sees would cost a fifth of the processor time.
      'dom.ipc.processPrelaunch.enabled': false,
      'browser.newtab.preload': false,
      'layout.frame_rate': display ? -1 : 20,
      'network.dns.localDomains': 'harbour.test',
      'network.proxy.type': 1,
      'network.proxy.no_proxies_on': 'harbour.test',
      'network.proxy.failover_direct': false,
      'network.proxy.allow_bypass': false,
      'network.proxy.http': '127.0.0.1',
      'network.proxy.http_port': deadEnd.port,
      'network.proxy.ssl': '127.0.0.1',
      'network.proxy.ssl_port': deadEnd.port,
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
    await until(async () => (await page.evaluate('location.origin + document.readyState')) === `${ORIGIN}complete`);
    return page;
  }

  /** The first tab whose address matches, once there is one. */
  async function tabAt(pattern: RegExp) {
    const matching = async (page: Page) => {
      if (pattern.test(await page.evaluate('location.href'))) return page;
      throw new Error(`No tab is at ${pattern}`);
    };
    return until(async () => Promise.any((await browser.pages()).map(matching)));
  }

  // It comes to the front a moment after the install.
  await tabAt(/#\/welcome$/);
  return {
    tabAt,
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
     * No driver reaches into Firefox's toolbar panel, which takes a real pointer. So this grants what a click on the
     * button grants, and opens the popup in a tab behind `page`.
     */
    async openPopup(page: Page) {
      const popup = await browser.newPage();
      await page.bringToFront();
      await inChrome('extension.tabManager.addActiveTabPermission(gBrowser.selectedTab)');
      await load(popup, 'extension/popup/index.html');
      await until(() => popup.evaluate('document.body.textContent'));
      await popup.bringToFront();
      return popup;
    },

    close: () => browser.close().finally(deadEnd.stop),
  };
}

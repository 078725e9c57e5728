import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { type Browser, chromium, type Page } from 'playwright-core';
import which from 'which';
import { WEB_UI_FEATURES } from '../../../native-host/browser/flags.ts';
import { CHROMIUM_EXTENSION_ID } from '../../../shared/identity.ts';
import { need } from '../prerequisites.js';
import { environmentAt, scratch } from '../scratch.ts';

const EXTENSION = resolve(import.meta.dirname, '../../../dist/chromium');
const ORIGIN = `chrome-extension://${CHROMIUM_EXTENSION_ID}`;
const LOOPBACK_ONLY = '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
/** Chromium takes only the last such list, so this one repeats what the tests need of Playwright's. */
const DISABLED_FEATURES = `--disable-features=${[
  ...['AvoidUnnecessaryBeforeUnloadCheckSync', 'DestroyProfileOnBrowserClose', 'PaintHolding'],
  ...['AvoidCorsURLLoaderRestartOnRedirect', 'ThirdPartyStoragePartitioning'],
  ...['HttpsUpgrades', 'HttpsFirstBalancedModeAutoEnable'],
  ...[
    'AimEnabled',
    'LensOverlay',
    'MediaRouter',
    'NetworkTimeServiceQuerying',
    'OptimizationHints',
    'PreconnectToSearch',
  ],
  // Drawing these would cost each start a second.
  ...WEB_UI_FEATURES,
]}`;

export type Chromium = Awaited<ReturnType<typeof launchChromium>>;

/** Chromium without the extension, for looking at saved pages. */
export function launchPlainChromium() {
  need('chromium');
  return chromium.launch({ executablePath: which.sync('chromium'), args: [LOOPBACK_ONLY, DISABLED_FEATURES] });
}

/**
 * Chromium with the built extension. The same `home` again is a restart of the same browser. With a `port`, every
 * `.test` address leads there, for stored data whose addresses name none. With a `display`, it has a window there.
 */
export async function launchChromium({
  home = scratch(),
  env = {},
  keepWelcome = false,
  flags = [],
  port = 0,
  display = '',
} = {}) {
  need('chromium');
  const profile = join(home, 'profile');
  const isNew = !existsSync(join(profile, 'Default'));
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: which.sync('chromium'),
    env: { ...environmentAt(home), ...env, ...(display && onlyAt(display)) },
    headless: !display,
    viewport: display ? null : { width: 1280, height: 800 },
    ignoreDefaultArgs: ['--disable-extensions'],
    args: [
      `--load-extension=${EXTENSION}`,
      DISABLED_FEATURES,
      ...flags,
      '--enable-unsafe-extension-debugging',
      '--remote-debugging-port=0',
      port ? LOOPBACK_ONLY.replace('127.0.0.1', `127.0.0.1:${port}`) : LOOPBACK_ONLY,
    ],
  });
  context.setDefaultTimeout(30_000);
  const worker = async () => context.serviceWorkers().at(-1) ?? (await context.waitForEvent('serviceworker'));
  await worker();
  if (isNew && !keepWelcome) {
    // The first-run tab would take the focus at some moment of the test.
    const welcome = () => context.pages().find((page) => page.url().endsWith('#/welcome'));
    await until(async () => welcome() !== undefined);
    await welcome().close();
  }
  let popupConnection: Browser | undefined;

  async function open(url: string) {
    const page = await context.newPage();
    await page.goto(url);
    return page;
  }

  return {
    context,
    home,
    profile,
    worker,
    open,
    openApp: (route = '') => open(`${ORIGIN}/extension/app/index.html#/${route}`),

    /** Answers in advance the permission question for a host, which has no window in a headless browser. */
    async allow(...hosts: string[]) {
      const page = await open('chrome://extensions');
      for (const pattern of hosts.flatMap((host) => [`http://${host}/*`, `https://${host}/*`])) {
        await page.evaluate(`chrome.developerPrivate.addHostPermission('${CHROMIUM_EXTENSION_ID}', '${pattern}')`);
      }
      await page.close();
    },

    /** Clicks the real toolbar button over `page`, and gives the popup. */
    async clickToolbar(page: Page) {
      await page.bringToFront();
      const session = await context.browser().newBrowserCDPSession();
      const targets = async (type: string) =>
        (await session.send('Target.getTargets', { filter: [{ type }] })).targetInfos;
      const popups = async () =>
        (await targets('page')).filter(({ url }) => url.startsWith(`${ORIGIN}/extension/popup/`));
      for (const { targetId } of await popups()) await session.send('Target.closeTarget', { targetId });
      await until(async () => (await popups()).length === 0);
      const tab = (await targets('tab')).findLast(({ url }) => url === page.url());
      await session.send('Extensions.triggerAction', { id: CHROMIUM_EXTENSION_ID, targetId: tab.targetId });
      await until(async () => (await popups()).length > 0);
      // Playwright sees a popup only when it was open before connecting.
      await popupConnection?.close();
      const [port] = readFileSync(join(profile, 'DevToolsActivePort'), 'utf8').split('\n');
      popupConnection = await chromium.connectOverCDP(`http://127.0.0.1:${port}`, { noDefaults: true });
      const pages = popupConnection.contexts().flatMap((each) => each.pages());
      return pages.find((each) => each.url().startsWith(`${ORIGIN}/extension/popup/`));
    },

    /** For a browser that tests share. Each screen left open would redraw itself through all later tests. */
    async closeTabs() {
      for (const page of context.pages().slice(1)) await page.close();
    },

    async close() {
      await popupConnection?.close();
      await context.close();
    },
  };
}

/** Without the desktop's session bus, the browser draws its notifications on that display too. */
const onlyAt = (display: string) => ({ DISPLAY: display, WAYLAND_DISPLAY: '', DBUS_SESSION_BUS_ADDRESS: 'disabled:' });

async function until(holds: () => Promise<boolean>) {
  const deadline = Date.now() + 30_000;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${holds}`);
    await new Promise((done) => setTimeout(done, 25));
  }
}

/** What axe-core finds serious or critical in the page's own markup. */
export async function accessibilityViolations(page: Page): Promise<string[]> {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'));
  const { violations } = await page.evaluate('axe.run({ iframes: false, resultTypes: ["violations"] })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target).join(', ')}`);
}

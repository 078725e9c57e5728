import { afterAll, expect, test } from 'vitest';
import { launchChromiumWindow } from '../../support/browser/chromium-window.ts';
import { startDisplay } from '../../support/browser/display.ts';
import { article, askStore, highlights, makeAllDue, ringAlarm } from '../../support/browser/watch-screens.ts';
import { need } from '../../support/prerequisites.js';
import { startSite } from '../../support/servers/site.ts';
import { step } from '../../support/step.ts';

need('chromium');
const [display, site] = await Promise.all([startDisplay(), startSite()]);
const browser = await launchChromiumWindow(display);
afterAll(() => Promise.all([browser.close().finally(display.stop), site.stop()]));

const PAGE_MENU = { stash: 1, watch: 2, watchPart: 3 };
const LINK_MENU = { stash: 1, watch: 2 };
/** The link of each page fills the window's top left. */
const LINK = [100, 250];

function serve(name: string, text = 'It leaves at seven.') {
  const link = `<a href="/Tides" style="position: fixed; inset: 0 50% 60% 0">Tide table</a>`;
  site.routes[`/${name}`] = article(name, `<p>${text}</p>${link}`);
  return site.url(`/${name}`, `${name.toLowerCase()}.test`);
}

test('Chromium’s own prompt, shortcuts, menus and notifications, by real pointer and keyboard', async () => {
  const app = await browser.openApp('settings');
  const worker = await browser.worker();
  const watched = async () =>
    (await askStore<{ watch: { url: string } }[]>(app, 'watches', 'getAll()'))
      .map(({ watch }) => watch.url.replace(/^http:\/\/|\.test:\d+/g, ''))
      .sort();
  const allowed = () => app.evaluate('chrome.permissions.getAll().then(({ origins }) => origins.sort())');
  const notified = (screen: string) =>
    expect
      .poll(() => worker.evaluate('chrome.notifications.getAll().then(Object.keys).then(String)'))
      .toContain(screen);
  const tabAt = async (route: RegExp) => {
    const find = () => browser.context.pages().find((page) => route.test(page.url()));
    await expect.poll(find).toBeDefined();
    return find();
  };
  async function watchFromPopup() {
    const inPopup = (code: string) => app.evaluate(`chrome.extension.getViews({ type: 'popup' }).map(${code})`);
    await display.xdotool('key', 'alt+shift+s');
    const focusButton = `({ document }) => {
      document.querySelector('.primary')?.focus();
      return document.hasFocus() && document.activeElement.textContent;
    }`;
    await expect.poll(() => inPopup(focusButton)).toEqual(['Watch this page']);
    await display.xdotool('key', 'Return');
    await expect.poll(() => inPopup('String')).toEqual([]);
  }
  serve('Tides');

  await step('the popup watches a page once it is allowed, though the prompt has closed the popup', async () => {
    await browser.show(serve('Ferry'));
    await watchFromPopup();
    await browser.answerPrompt('Allow');
    await notified('watches/');
    expect(await watched()).toEqual(['ferry/Ferry']);
    expect(await allowed()).toEqual(['http://ferry.test/*', 'https://ferry.test/*']);
  });

  await step('a click on the notification of a change opens that change', async () => {
    // The visit, the first copy and the second look.
    await expect.poll(() => site.requests.filter(({ url }) => url === '/Ferry').length).toBe(3);
    serve('Ferry', 'It leaves at eight.');
    await browser.clickNotification(() => makeAllDue(app).then(() => ringAlarm(app)));
    await highlights(await tabAt(/#\/changes\/./)).toEqual(['eight']);
  });

  await step('a refusal watches nothing, not even when the site is later allowed for another page', async () => {
    await browser.show(serve('Bus'));
    await watchFromPopup();
    await browser.answerPrompt('Deny');
    expect(await allowed()).toHaveLength(2);
    await browser.chooseInMenu(LINK_MENU.watch, LINK);
    await browser.answerPrompt('Allow');
    await expect.poll(watched).toContain('bus/Tides');
    await expect.poll(() => site.requests.filter(({ url }) => url === '/Tides').length).toBe(2);
    expect(await watched()).toEqual(['bus/Tides', 'ferry/Ferry']);
  });

  await step('the page’s menu watches it, picks its parts, and stashes it and its link', async () => {
    await browser.chooseInMenu(PAGE_MENU.watch);
    await expect.poll(watched).toContain('bus/Bus');
    await browser.chooseInMenu(PAGE_MENU.stash);
    await browser.chooseInMenu(LINK_MENU.stash, LINK);
    await expect
      .poll(async () => JSON.stringify(await askStore(app, 'stashes', 'getAll()')))
      .toMatch(/"Bus".*"Tide table"|"Tide table".*"Bus"/);
    await browser.chooseInMenu(PAGE_MENU.watchPart);
    await (await tabAt(/\/Bus$/)).locator('html > :not(head, body)').waitFor({ state: 'attached' });
  });

  await step('the shortcuts ask for the site, watch the page and open Changes', async () => {
    await browser.show(serve('Tram'));
    await display.xdotool('key', 'alt+shift+k');
    await browser.answerPrompt('Allow');
    await expect.poll(watched).toContain('tram/Tram');
    await display.xdotool('key', 'alt+shift+u');
    await tabAt(/#\/changes$/);
  });
});

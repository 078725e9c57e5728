import type { Page } from 'playwright-core';
import { afterAll, afterEach, expect, test } from 'vitest';
import { launchChromium } from '../../support/browser/chromium.ts';
import {
  addWatch,
  article,
  askStore,
  changeRows,
  checkNow,
  idIn,
  openChange,
  ringAlarm,
  statusIn,
} from '../../support/browser/watch-screens.ts';
import { startSite } from '../../support/servers/site.ts';

const site = await startSite();
const browser = await launchChromium();
await browser.allow('harbour.test');
afterEach(browser.closeTabs);
afterAll(() => Promise.all([browser.close(), site.stop()]));

const at = (path: string) => site.url(path, 'harbour.test');
const page = (sheet: string, text: string) =>
  article('Ferries', `<link rel=stylesheet href="${sheet}"><p>The first boat leaves at ${text}.</p>`);
const sheetsIn = (app: Page) => expect.poll(() => askStore(app, 'styleSheets', 'count()'));
const isStyled = (app: Page) =>
  expect.poll(async () => {
    const { styledAt, versions } = await askStore<{ styledAt; versions }>(app, 'histories', `get('${idIn(app)}')`);
    return styledAt === versions.at(-1).at;
  });
const styleIn = (viewer: Page, frame: number, selector: string, name: string) =>
  expect.poll(() =>
    viewer
      .locator('iframe')
      .nth(frame)
      .contentFrame()
      .locator(selector)
      .evaluate((element, name) => element.ownerDocument.defaultView.getComputedStyle(element)[name], name),
  );

test('versions keep their sheets and imports, once each, until the last one that uses them goes', async () => {
  const release = (name: string, color: string, text: string) => {
    for (const path of Object.keys(site.routes)) delete site.routes[path];
    site.routes['/'] = page(`/css/${name}.css`, text);
    site.routes[`/css/${name}.css`] =
      `@import "parts/${name}.css" screen; h1 { color: ${color}; background: url(wave.png) }`;
    site.routes[`/css/parts/${name}.css`] = 'body { font: 22px sans-serif; background: ivory }';
  };
  release('a1', 'teal', 'nine');
  const app = await addWatch(browser, at('/'));
  await sheetsIn(app).toBe(2);
  release('b2', 'maroon', 'ten');
  await checkNow(app);
  await isStyled(app).toBe(true);
  await sheetsIn(app).toBe(3);

  release('c3', 'navy', 'ten');
  const viewer = await openChange(browser, app);
  await viewer.getByText('Side by side').click();
  await styleIn(viewer, 0, 'h1', 'color').toBe('rgb(0, 128, 128)');
  await styleIn(viewer, 1, 'h1', 'color').toBe('rgb(128, 0, 0)');
  await styleIn(viewer, 0, 'body', 'fontSize').toBe('22px');
  await styleIn(viewer, 0, 'h1', 'backgroundImage').toBe(`url("${at('/css/wave.png')}")`);

  // A version that differs in nothing that counts is replaced by the next, and its sheet goes with it.
  await checkNow(app);
  await sheetsIn(app).toBe(4);
  release('d4', 'olive', 'ten');
  await checkNow(app);
  await isStyled(app).toBe(true);
  await sheetsIn(app).toBe(4);

  // The same sheets are not fetched again for a page whose bytes alone differ.
  const requests = site.requests.length;
  site.routes['/'] += '<!-- 1 -->';
  await checkNow(app);
  await isStyled(app).toBe(true);
  expect(site.requests.slice(requests).map(({ url }) => url)).toEqual(['/']);

  await app.getByRole('button', { name: 'Delete' }).click();
  await expect.poll(() => askStore(app, 'watchBin', 'count()')).toBe(1);
  await changeRows(app, 'watchBin', '(row) => ({ ...row, dueAt: 1 })');
  await ringAlarm(app);
  await sheetsIn(app).toBe(0);
  expect(await askStore(app, 'sheetUses', 'count()')).toBe(0);
});

test('a sheet that hangs delays no check, and one on a site without permission is not asked for', async () => {
  const hanging = new Promise<{ destroy() }>((arrive) => {
    site.routes['/slow.css'] = (_, response) => arrive(response);
  });
  const slow = (text: string) =>
    `<link rel=stylesheet href="${site.url('/cdn.css', 'cdn.test')}">${page('/slow.css', text)}`;
  site.routes['/slow'] = slow('nine');
  const app = await addWatch(browser, at('/slow'));
  const response = await hanging;
  site.routes['/slow'] = slow('ten');
  await checkNow(app);
  await statusIn(app).toBe('Changed');
  site.routes['/slow.css'] = '@import "slow.css"; h1 { color: teal }';
  response.destroy();
  await isStyled(app).toBe(true);
  expect(site.requests.map(({ url }) => url)).not.toContain('/cdn.css');
  delete site.routes['/slow.css'];
  await styleIn(await openChange(browser, app), 0, 'h1', 'color').toBe('rgb(0, 128, 128)');
});

test('sheets give way to versions when the history is full', async () => {
  const filler = Array.from({ length: 400 }, (_, index) => `.c${index * 7919} { top: ${index ** 3}px }`).join('');
  site.routes['/large.css'] = filler;
  site.routes['/full'] = page('/large.css', 'nine');
  const settings = await browser.openApp('settings');
  await askStore(settings, 'settings', `put({ name: 'history-cap', value: { versions: 30, bytes: 1000 } })`);
  const app = await addWatch(browser, at('/full'));
  await isStyled(app).toBe(true);
  expect(await askStore(app, 'histories', `get('${idIn(app)}')`)).toMatchObject({ sheetBytes: 0, versions: [{}] });
});

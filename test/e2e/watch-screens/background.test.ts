import { afterAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import type { HistoryRow, WatchRow } from '../../../extension/storage/tables/watches.ts';
import { type Chromium, launchChromium } from '../../support/browser/chromium.ts';
import {
  addWatch,
  article,
  askStore,
  badgeIn,
  changeRows,
  checkNow,
  highlights,
  idIn,
  killBackground,
  makeAllDue,
  openChange,
  ringAlarm,
  statusIn,
} from '../../support/browser/watch-screens.ts';
import { startSite } from '../../support/servers/site.ts';

const site = await startSite();
afterAll(site.stop);
let browser: Chromium;
beforeEach(async () => {
  browser = await launchChromium();
  await browser.allow('harbour.test');
  return () => browser.close();
});

const at = (path: string) => site.url(path, 'harbour.test');
const requestsFor = (path: string) => site.requests.filter(({ url }) => url === path).length;

async function watch(path: string, body: string) {
  site.routes[path] = article(path, body);
  const app = await addWatch(browser, at(path));
  await expect.poll(() => requestsFor(path)).toBe(2);
  return app;
}

test('a check that is killed at any point is made again, and no change is lost', async () => {
  const app = await watch('/log', '<ol></ol>');
  const inbox = await browser.openApp('changes');
  async function summary() {
    await ringAlarm(app);
    // A kill just after the commit leaves open screens untold.
    await inbox.reload();
    return inbox.locator('.inbox, .empty').textContent();
  }
  const entries: string[] = [];
  for (const delay of [undefined, 0, 10, 40]) {
    entries.push(`Entry ${'ABCD'[entries.length]}`);
    const etag = `"${entries.length}"`;
    const serve = ({ headers }, response) =>
      response
        .writeHead(headers['if-none-match'] === etag ? 304 : 200, { 'content-type': 'text/html', etag })
        .end(article('/log', `<ol><li>${entries.join('<li>')}</ol>`));
    const killed = new Promise((done) => {
      site.routes['/log'] = (request, response) => {
        site.routes['/log'] = serve;
        if (delay !== undefined) serve(request, response);
        setTimeout(() => done(killBackground(app)), delay);
      };
    });
    await makeAllDue(app);
    await ringAlarm(app);
    await killed;
    await expect.poll(summary, { interval: 300 }).toContain(entries.at(-1));
  }
  await badgeIn(app).toBe('1');
  const viewer = await openChange(browser, app);
  await highlights(viewer).toEqual(entries);
  await viewer.getByText('4 updates added up').waitFor();
});

test('the tab of a check is closed even when the background died meanwhile', async () => {
  const app = await watch('/drawn', '<p>Drawn</p>');
  site.routes['/drawn'] = article('/drawn', '<p aria-busy="true">Drawing</p>');
  const setRendered = (value: boolean) =>
    changeRows(app, 'watches', `(row) => ({ ...row, watch: { ...row.watch, rendered: ${value} } })`);
  await setRendered(true);
  await app.getByRole('button', { name: 'Check now' }).click();
  const tabs = () => expect.poll(() => browser.context.pages().filter((page) => page.url() === at('/drawn')).length);
  await tabs().toBe(1);
  await killBackground(app);
  await setRendered(false);
  site.routes['/drawn'] = article('/drawn', '<p>Drawn</p>');
  expect(await app.evaluate(`chrome.alarms.get('draw-hidden')`)).toBeDefined();
  await ringAlarm(app);
  await tabs().toBe(0);
});

test('session restore brings back the user’s tab of a page, but not that of a check', async () => {
  const app = await watch('/busy', '<p>Drawn</p>');
  await browser.open(at('/busy?mine'));
  const busy = article('/busy', `<p aria-busy="true">Drawing</p><script>setInterval(() => {}, 100)</script>`);
  site.routes['/busy'] = (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html', 'cache-control': 'no-store' }).end(busy);
  await changeRows(
    app,
    'watches',
    '(row) => ({ ...row, watch: { ...row.watch, rendered: true, paused: true }, dueAt: undefined })',
  );
  void app
    .evaluate(`chrome.runtime.sendMessage({ service: 'watch', method: 'check', params: '${idIn(app)}' })`)
    .catch(() => {});
  const checkTab = () => browser.context.pages().find((page) => page.url() === at('/busy'));
  await expect.poll(() => checkTab()?.evaluate('sessionStorage.length')).toBe(1);
  await browser.close();

  const before = requestsFor('/busy');
  browser = await launchChromium({ home: browser.home, flags: ['--restore-last-session'] });
  await expect.poll(() => requestsFor('/busy')).toBeGreaterThan(before);
  const worker = await browser.worker();
  const tabs = `chrome.tabs.query({ url: 'http://harbour.test/*' }).then((tabs) => tabs.map(({ url }) => url))`;
  await expect.poll(() => worker.evaluate(tabs)).toEqual([at('/busy?mine')]);
});

test('history keeps to its cap, but never drops the version last read', async () => {
  const settings = await browser.openApp('settings');
  await settings.getByLabel('Versions kept').selectOption('5');
  const app = await watch('/count', '<p>Boats: 0</p>');
  for (let boats = 1; boats <= 6; boats++) {
    site.routes['/count'] = article('/count', `<p>Boats: ${boats}</p>`);
    await checkNow(app);
  }
  const viewer = await openChange(browser, app);
  await highlights(viewer, 'del').toEqual(['0']);
  await viewer.getByRole('button', { name: 'Timeline' }).click();
  await viewer.getByText(/^5 versions, \d/).waitFor();
  await settings.getByText(/History takes [1-9][\d.]* K?B for 5 versions/).waitFor();
});

test('a restarted browser catches up on what is due', async () => {
  const app = await watch('/night', '<p>The harbour is open.</p>');
  const route = app.url().split('#/')[1];
  await app.evaluate('chrome.alarms.clearAll()');
  await makeAllDue(app);
  await browser.close();
  site.routes['/night'] = article('/night', '<p>The harbour is frozen.</p>');
  browser = await launchChromium({ home: browser.home });
  await expect.poll(() => requestsFor('/night')).toBe(3);
  const again = await browser.openApp(route);
  await badgeIn(again).toBe('1');
  await highlights(await openChange(browser, again)).toEqual(['frozen']);
  expect(browser.context.pages().filter((page) => page.url().endsWith('#/welcome'))).toEqual([]);
});

test('a watch’s own headers follow a redirect within its origin, and never to another', async () => {
  const other = await startSite({ '/stock': article('/stock', '<p>Sold elsewhere</p>') });
  onTestFinished(other.stop);
  const app = await watch('/stock', '<p>For the public</p>');
  await askStore(app, 'watchSecrets', `put({ id: '${idIn(app)}', secrets: { headers: { 'x-api-key': 'sesame' } } })`);
  const redirect = (location: string) => (_, response) => response.writeHead(302, { location }).end();
  const byKey = (withKey, without) => (request, response) =>
    (request.headers['x-api-key'] === 'sesame' ? withKey : without)(request, response);
  const page = (text: string) => (_, response) => response.end(article('/stock', `<p>${text}</p>`));
  const refuse = (_, response) => response.writeHead(401).end();
  const newestSummary = async () =>
    (await askStore<HistoryRow>(app, 'histories', `get('${idIn(app)}')`)).versions.at(-1).summary;

  site.routes['/stock'] = redirect('/hop');
  site.routes['/hop'] = redirect(other.url('/stock', 'harbour.test'));
  await checkNow(app);
  expect(other.requests.map(({ headers }) => headers['x-api-key'])).toEqual([undefined]);
  expect(await newestSummary()).toContain('Sold elsewhere');

  site.routes['/hop'] = byKey(page('Nine anchors'), refuse);
  await checkNow(app);
  expect(await newestSummary()).toContain('Nine anchors');

  site.routes['/hop'] = byKey(redirect(other.url('/stock', 'harbour.test')), refuse);
  await checkNow(app);
  await app.getByText('redirects only when it is sent this watch’s headers').waitFor();
  expect(other.requests).toHaveLength(1);
});

test('being offline is no failure of the site’s: no alert, no backing off, and the change is found later', async () => {
  const app = await watch('/tide', '<p>Ebb</p>');
  const row = () => askStore<WatchRow>(app, 'watches', `get('${idIn(app)}')`);
  const worker = await browser.worker();
  await worker.evaluate(`Object.defineProperty(navigator, 'onLine', { value: false, configurable: true }), 0`);
  site.routes['/tide'] = (request) => request.socket.destroy();
  for (let tries = 0; tries < 3; tries++) await checkNow(app);
  await statusIn(app).toBe('Offline');
  const { state, dueAt } = await row();
  expect(state.failure).toEqual({ code: 'offline', message: expect.any(String), since: expect.any(Number), count: 0 });
  expect(Math.round((dueAt - state.checkedAt) / 60_000)).toBe(1);

  await worker.evaluate('delete navigator.onLine');
  site.routes['/tide'] = article('/tide', '<p>Flood</p>');
  await checkNow(app);
  await statusIn(app).toBe('Changed');
});

test('a deleted watch’s snapshots go once Undo has run out, and no others', async () => {
  await watch('/afloat', '<p>Afloat</p>');
  const app = await watch('/wreck', '<p>Afloat</p>');
  const id = idIn(app);
  const owners = async () => (await askStore<string[][]>(app, 'snapshots', 'getAllKeys()')).map(([owner]) => owner);
  const before = await owners();
  expect(before).toContain(id);
  await app.getByRole('button', { name: 'Delete' }).click();
  await app.getByRole('button', { name: 'Undo' }).waitFor();
  expect(await owners()).toEqual(before);
  await changeRows(app, 'watchBin', '(row) => ({ ...row, dueAt: 1 })');
  await ringAlarm(app);
  await expect.poll(owners).toEqual(before.filter((owner) => owner !== id));
});

test('bulk checks stay in sight when the selection goes, and Stop ends them though the site stalls', async () => {
  const stalled = [];
  site.routes['/slow'] = (_, response) => stalled.push(response);
  const app = await browser.openApp('watches');
  await app.evaluate(`chrome.permissions.request({ origins: ['http://harbour.test/*'] })`);
  for (let index = 0; index < 12; index++) {
    const watch = { url: at(`/slow?${index}`), name: `Slow ${index}`, paused: true };
    await askStore(app, 'watches', `put(${JSON.stringify({ id: watch.name, order: watch.name, watch, state: {} })})`);
  }
  await app.reload();
  await app.getByLabel('Search watches').fill('slow');
  await app.getByLabel('Select all').check();
  await app.locator('.bulk-bar').getByRole('button', { name: 'Check now' }).click();
  await expect.poll(() => stalled.length).toBe(4);
  await app.getByLabel('Select all').uncheck();
  await app.getByRole('button', { name: 'Stop' }).click();
  await app.getByText('Stopped after 0 pages').waitFor();
  site.routes['/slow'] = (_, response) => response.writeHead(404).end();
  for (const response of stalled) response.writeHead(404).end();
  // Those that were under way still finish.
  await expect.poll(() => app.locator('.watch-list time').count()).toBe(4);
  expect(site.requests.filter(({ url }) => url.startsWith('/slow'))).toHaveLength(4);
});

import { afterAll, expect, test } from 'vitest';
import { launchChromium } from '../support/chromium.ts';
import { startSite } from '../support/site.ts';
import {
  addWatch,
  article,
  badgeIn,
  changeRows,
  checkNow,
  highlights,
  killBackground,
  makeAllDue,
  openChange,
  ringAlarm,
  statusIn,
} from '../support/watching.ts';

const site = await startSite();
let browser = await launchChromium();
await browser.allow('harbour.test');
afterAll(() => Promise.all([browser.close(), site.stop()]));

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
  await settings.getByText(/History takes [\d.]+ KB/).waitFor();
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

test('with a full quota the check fails and says why, and the change is found once there is room', async () => {
  const app = await watch('/big', '<p>Small</p>');
  site.routes['/big'] = (request, response) =>
    response
      .writeHead(request.headers['if-none-match'] ? 304 : 200, { 'content-type': 'text/html', etag: '"large"' })
      .end(article('/big', '<p>Large</p>'));
  // The browser lets no quota be set for an extension with unlimited storage.
  const worker = await browser.worker();
  await worker.evaluate(`{
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (row) {
      if (this.name !== 'snapshots') return put.call(this, row);
      IDBObjectStore.prototype.put = put;
      throw new DOMException('', 'QuotaExceededError');
    };
  } 0`);
  await checkNow(app);
  await app.getByText('no room left').waitFor();
  await checkNow(app);
  await statusIn(app).toBe('Changed');
  await highlights(await openChange(browser, app)).toEqual(['Large']);
});

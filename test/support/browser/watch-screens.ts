import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import type { Chromium } from './chromium.ts';

/** Enough words that it is not taken for a shell that scripts fill. */
export function article(title: string, body: string) {
  return `<!doctype html><title>${title}</title><h1>${title}</h1>${body}<footer>Kept by the harbour office.</footer>`;
}

/** Types an address into the Watches screen, which then shows that watch alone. */
export async function addWatch(browser: Chromium, url: string) {
  const app = await browser.openApp('watches');
  await app.getByLabel('Address to watch').fill(url);
  await app.getByRole('button', { name: 'Watch', exact: true }).click();
  await app.getByRole('link', { name: 'Show all watches' }).waitFor();
  return app;
}

export function statusIn(app: Page) {
  return expect.poll(() => app.locator('.watch-list .badge').first().textContent());
}

/** Clicks "Check now" and waits for the check's end. */
export async function checkNow(app: Page) {
  await app.getByRole('button', { name: 'Check now' }).click();
  await app.locator('[aria-busy="false"]').waitFor();
}

/** Fills in the edit dialog of the one watch that `app` shows. Sections are opened by their title. */
export async function editWatch(app: Page, section: string, fields: Record<string, string | boolean>) {
  await app.getByRole('button', { name: 'Edit', exact: true }).click();
  await app.locator('summary', { hasText: section }).click();
  for (const [label, value] of Object.entries(fields)) {
    const field = app.getByRole('dialog').getByLabel(label);
    await (typeof value === 'string' ? field.fill(value) : field.setChecked(value));
  }
  await save(app);
}

export async function save(app: Page) {
  await app.getByRole('button', { name: 'Save', exact: true }).click();
  await app.getByRole('dialog').waitFor({ state: 'detached' });
}

/** Opens the one watch that `app` shows in the viewer, in a tab of its own. */
export async function openChange(browser: Chromium, app: Page) {
  return browser.openApp(`changes/${idIn(app)}`);
}

export function highlights(viewer: Page, tag: 'ins' | 'del' = 'ins') {
  const marks = viewer.frameLocator('iframe').locator(`${tag}[data-sitewake-change]:visible`);
  return expect.poll(async () => (await marks.allTextContents().catch(() => ['…'])).map((text) => text.trim()));
}

export function badgeIn(app: Page) {
  return expect.poll(() => app.evaluate('chrome.action.getBadgeText({})'));
}

/** Notes the headline of each notification from now on. */
export async function recordNotifications(browser: Chromium) {
  const worker = await browser.worker();
  await worker.evaluate(`{
    globalThis.told = [];
    const { create, update } = chrome.notifications;
    chrome.notifications.create = (id, options, done) => (told.push(options.title), create(id, options, done));
    chrome.notifications.update = (id, options) => (told.push('[' + options.buttons[0].title + ']'), update(id, options));
  }`);
  return async (about: string) =>
    (await worker.evaluate<string[]>('told')).filter(
      (title) => title.includes(about) && !/^(Watching|Parts)/.test(title),
    );
}

/** Runs `change`, the source of a function from row to row, on every row of a store. */
export function changeRows(app: Page, store: string, change: string) {
  return app.evaluate(`new Promise((done) => {
    indexedDB.open('sitewake').onsuccess = ({ target: { result: db } }) => {
      const tx = db.transaction('${store}', 'readwrite');
      const rows = tx.objectStore('${store}');
      rows.getAll().onsuccess = ({ target }) => target.result.forEach((row) => rows.put((${change})(row)));
      tx.oncomplete = () => done(db.close());
    };
  })`);
}

/** Runs the source of a request, such as `getAll()`, on a store. */
export function askStore<Result>(app: Page, store: string, request: string) {
  return app.evaluate<Result>(`new Promise((done) => {
    indexedDB.open('sitewake').onsuccess = ({ target: { result: db } }) => {
      db.transaction('${store}', 'readwrite').objectStore('${store}').${request}.onsuccess = ({ target }) => done(target.result);
      db.close();
    };
  })`);
}

export function idIn(app: Page) {
  return app.url().split('#/watches/')[1].split('/')[0];
}

/** As if the time of every watch had come. */
export async function makeAllDue(app: Page) {
  await changeRows(app, 'watches', '(row) => ({ ...row, dueAt: row.dueAt === undefined ? undefined : 1 })');
}

/** Lets the alarm ring now. It wakes a background that is not running. */
export function ringAlarm(app: Page) {
  return app.evaluate(`chrome.alarms.create('due', { when: Date.now(), periodInMinutes: 1 })`);
}

export async function killBackground(app: Page) {
  const session = await app.context().newCDPSession(app);
  await session.send('ServiceWorker.enable');
  await session.send('ServiceWorker.stopAllWorkers');
  await session.detach();
}

/**
 * Serves at `path` a page that a script draws, all behind the password `skipper:s3cret` and cached for an hour. On its
 * way the script is redirected to `elsewhere`. It gives the function that sets the page's text.
 */
export function serveLockedAndDrawn(site, path: string, elsewhere: string) {
  let text = '';
  const locked =
    (body: () => string, status = 200, more = {}) =>
    (request, response) =>
      request.headers.authorization === `Basic ${btoa('skipper:s3cret')}`
        ? response
            .writeHead(status, { 'content-type': 'text/html', 'cache-control': 'max-age=3600', ...more })
            .end(body())
        : response.writeHead(401, { 'www-authenticate': 'Basic realm="crew"' }).end();
  site.routes[path] = locked(
    () => `<title>Locked</title><p id="slot"></p><img src="${path}/away"><img src="${elsewhere}">
    <script>fetch('${path}/text').then((reply) => reply.text()).then((text) => slot.append(text))</script>`,
  );
  site.routes[`${path}/text`] = locked(() => text);
  site.routes[`${path}/away`] = locked(() => '', 302, { location: `${elsewhere}?redirected` });
  return (next: string) => {
    text = next;
  };
}

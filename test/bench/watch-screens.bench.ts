import { setTimeout as sleep } from 'node:timers/promises';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { launchChromium } from '../support/chromium.ts';
import { startSite } from '../support/site.ts';
import { DOCS } from './debian-docs.ts';
import { median, report } from './measure.ts';

const WATCHES = 5000;
const CHECKED = 300;
const RUNS = 5;

/** In the page. A fifth of the watches have unread changes. */
const SEED = `new Promise((done) => {
  indexedDB.open('sitewake').onsuccess = ({ target: { result: db } }) => {
    const tx = db.transaction(['watches', 'histories'], 'readwrite');
    for (let index = 0; index < ${WATCHES}; index++) {
      const [id, at, name] = [crypto.randomUUID(), Date.now() - index * 60_000, 'Notices of harbour ' + index];
      const watch = { url: 'https://harbour' + index + '.test/notices', name, tags: ['coast ' + (index % 20)] };
      const state = { checkedAt: at, changedAt: at, etag: id, fits: watch.url };
      tx.objectStore('watches').put({ id, watch, state, order: name.toLowerCase(), dueAt: Date.now() + 1e9 });
      const summary = 'New: The north pier is closed for repairs until further notice, and boats are asked to use the south one';
      const versions = Array.from({ length: 10 }, (_, age) => ({ at: at - 9 + age, size: 20_000, summary }));
      const unread = index % 5 === 0;
      tx.objectStore('histories').put({ id, versions, readAt: unread ? at - 1 : at, changedAt: at, unreadAt: unread ? at : undefined });
    }
    tx.oncomplete = () => done(db.close());
  };
})`;

/** In the page: when, since its navigation began, the largest thing that it shows was painted. */
const LAST_PAINT = `new Promise((done) => new PerformanceObserver((list) => done(list.getEntries().at(-1).startTime))
  .observe({ type: 'largest-contentful-paint', buffered: true }))`;

/** In each tab: notes when each selector first matches, as of the next frame. */
const STOPWATCH = `globalThis.shownAt = {};
  (function look() {
    for (const selector of ['.watch-list .name', '.watch-list .heading input:enabled', '.inbox li', '.scroll-marks button']) {
      if (!(selector in shownAt) && document.querySelector(selector)) shownAt[selector] = performance.now();
    }
    requestAnimationFrame(look);
  })()`;

export default async function watchScreens() {
  const names = readdirSync(DOCS.postgresql).filter((name) => name.endsWith('.html'));
  const large = readFileSync(join(DOCS.python, 'library/stdtypes.html'), 'utf8');
  const site = await startSite({ '/large': large });
  for (const name of names.slice(0, CHECKED))
    site.routes[`/${name}`] = readFileSync(join(DOCS.postgresql, name), 'utf8');
  const browser = await launchChromium();
  await browser.allow('127.0.0.1');
  await browser.context.addInitScript(STOPWATCH);

  async function opening(route: string, selector: string) {
    const times = [];
    for (let run = 0; run < RUNS; run++) {
      const page = await browser.openApp(route);
      const shownAt = () => page.evaluate(`shownAt['${selector}']`);
      // Asking often would slow what is being timed.
      do await sleep(300);
      while (!(await shownAt()));
      times.push(await shownAt());
      await page.close();
    }
    return median(times);
  }
  const call = (page: Page, method: string, params: unknown) =>
    page.evaluate((message) => chrome.runtime.sendMessage(message), { service: 'watch', method, params });

  try {
    const app = await browser.openApp('watches');
    await app.getByLabel('Address to watch').waitFor();
    await app.evaluate(`chrome.permissions.request({ origins: ['http://127.0.0.1/*'] })`);
    const pages = names.slice(0, CHECKED).map((name) => ({ url: site.url(`/${name}`), title: name }));
    await call(app, 'add', { pages });
    while (site.requests.length < 2 * CHECKED) await sleep(100);
    for (const { url } of pages.filter((_, index) => index % 10 === 0)) {
      const path = new URL(url).pathname;
      site.routes[path] = String(site.routes[path]).replace('</body>', '<p>A new notice</p></body>');
    }
    await app.getByLabel('Select all').check();
    const began = performance.now();
    await app.locator('.bulk-bar').getByRole('button', { name: 'Check now' }).click();
    await app.getByText(`Checked ${CHECKED} pages: ${CHECKED / 10} changed`).waitFor({ timeout: 120_000 });
    report(`checking ${CHECKED} pages of one site, a tenth changed`, (performance.now() - began) / 1000, 's');

    const { result: id } = await call(app, 'watchPage', { page: { url: site.url('/large') } });
    site.routes['/large'] = large.replaceAll('immutable', 'unchangeable');
    await call(app, 'check', id);
    await app.goto(app.url().replace('watches', 'welcome'));
    report('opening a change of a 0.7 MB page', await opening(`changes/${id}`, '.scroll-marks button'), 'ms');

    await app.evaluate(SEED);
    const target = { atMost: 200 };
    report('opening Watches with 5,000', await opening('watches', '.watch-list .name'), 'ms', target);
    report('  until all of them can be searched', await opening('watches', '.watch-list .heading input:enabled'), 'ms');
    report('opening Changes with 5,000', await opening('changes', '.inbox li'), 'ms', target);

    const page = await browser.open(site.url('/none'));
    const times = [];
    for (let run = 0; run < RUNS; run++) {
      const popup = await browser.clickToolbar(page);
      await popup.locator('.change-link').first().waitFor();
      await sleep(200);
      times.push(await popup.evaluate(LAST_PAINT));
    }
    report('opening the popup with 5,000', median(times), 'ms', target);
  } finally {
    await Promise.all([browser.close(), site.stop()]);
  }
}

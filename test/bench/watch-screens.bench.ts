import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import puppeteer, { type Page as TimingPage } from 'puppeteer-core';
import which from 'which';
import { CHROMIUM_EXTENSION_ID } from '../../shared/identity.ts';
import { type Chromium, launchChromium } from '../support/browser/chromium.ts';
import { environmentAt } from '../support/scratch.ts';
import { type Route, startSite } from '../support/servers/site.ts';
import { DOCS } from './debian-docs.ts';
import { median, report } from './measure.ts';

const WATCHES = 5000;
const CHECKED = 300;
const RUNS = Number(process.env.ROUNDS ?? 5);
const PATIENCE_MS = 300_000;

interface Rig {
  readonly site: Awaited<ReturnType<typeof startSite>>;
  readonly browser: Chromium;
  readonly app: Page;
}

/** The median milliseconds from running `open` until `selector` is drawn. */
type Timer = (open: string, selector: string) => Promise<number>;

/** In the page. A fifth of the watches have unread changes, and half have a price with a history. */
const SEED = `new Promise((done) => {
  indexedDB.open('sitewake').onsuccess = ({ target: { result: db } }) => {
    const tx = db.transaction(['watches', 'histories', 'readings'], 'readwrite');
    for (let index = 0; index < ${WATCHES}; index++) {
      const [id, at, name] = [crypto.randomUUID(), Date.now() - index * 60_000, 'Notices to mariners, tide tables and berthing fees of the old harbour, number ' + index];
      const watch = { url: 'https://harbour' + index + '.test/notices', name, tags: ['coast ' + (index % 20)] };
      const state = { checkedAt: at, changedAt: at, etag: id, fits: watch.url };
      if (index % 2 === 0) {
        state.reading = { value: 89, currency: 'EUR', availability: 'in-stock' };
        for (let age = 0; age < 10; age++) tx.objectStore('readings').put({ id, ...state.reading, at: at - age, value: 89 + age % 4 });
      }
      tx.objectStore('watches').put({ id, watch, state, order: name.toLowerCase(), dueAt: Date.now() + 1e9 });
      const summary = 'New: The north pier is closed for repairs until further notice, and boats are asked to use the south one';
      const versions = Array.from({ length: 10 }, (_, age) => ({ at: at - 9 + age, size: 20_000, summary }));
      const unread = index % 5 === 0;
      tx.objectStore('histories').put({ id, versions, readAt: unread ? at - 1 : at, changedAt: at, unreadAt: unread ? at : undefined });
    }
    tx.oncomplete = () => done(db.close());
  };
})`;

/**
 * In one of the extension's pages: opens a tab or the popup, and gives the milliseconds from the start of its
 * navigation until the frame that holds `selector` was drawn.
 */
const timeOpening = (open: string, selector: string) => `(async () => {
  const before = chrome.extension.getViews();
  ${open};
  const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
  let view;
  do {
    await sleep(4);
    view = chrome.extension.getViews().find((each) => !before.includes(each));
  } while (!view?.document.querySelector('${selector}'));
  await new Promise((done) => view.requestAnimationFrame(() => view.setTimeout(done)));
  const elapsed = view.performance.now();
  await sleep(400);
  view.close();
  await sleep(400);
  return elapsed;
})()`;

/** In the page, since a driver's polling would add up to half a second: the milliseconds until the toast, and its text. */
const TIME_CHECKING = `(async () => {
  const began = performance.now();
  document.querySelector('.bulk-bar button').click();
  let toast;
  while (!(toast = document.querySelector('.toast'))) await new Promise((done) => setTimeout(done, 10));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return [performance.now() - began, toast.textContent];
})()`;

/** What the browser needs just to fetch the pages, four at a time as checks do. */
const timeFetching = (urls: string[]) => `(async (urls) => {
  const began = performance.now();
  await Promise.all([1, 2, 3, 4].map(async () => {
    while (urls.length > 0) await (await fetch(urls.pop(), { cache: 'no-store' })).arrayBuffer();
  }));
  return performance.now() - began;
})(${JSON.stringify(urls)})`;

/** In the page: whether the style sheets of all watches have been fetched, which follows each check that stores a page. */
const IS_IDLE = `new Promise((done) => {
  indexedDB.open('sitewake').onsuccess = ({ target: { result: db } }) => {
    db.transaction('histories').objectStore('histories').getAll().onsuccess = ({ target: { result } }) => {
      db.close();
      done(result.every(({ styledAt, versions }) => styledAt === versions.at(-1).at));
    };
  };
})`;

/** A browser whose extension may read the pages of a new site. */
async function withWatching<Result>(routes: Record<string, Route>, work: (rig: Rig) => Promise<Result>) {
  const [site, browser] = await Promise.all([startSite(routes), launchChromium()]);
  try {
    browser.context.setDefaultTimeout(PATIENCE_MS);
    await browser.allow('127.0.0.1');
    const app = await browser.openApp('watches');
    await app.getByLabel('Address to watch').waitFor();
    await app.evaluate(`chrome.permissions.request({ origins: ['http://127.0.0.1/*'] })`);
    return await work({ site, browser, app });
  } finally {
    await Promise.all([browser.close(), site.stop()]);
  }
}

const call = (app: Page, method: string, params: unknown) =>
  app.evaluate((message) => chrome.runtime.sendMessage(message), { service: 'watch', method, params });

async function untilIdle(app: Page) {
  while (!(await app.evaluate(IS_IDLE))) await sleep(200);
}

/**
 * Starts the closed browser again to time how its screens open. A driver that attaches to each new page doubles that
 * time, so this one leaves them alone.
 */
async function withTimer(home: string, work: (time: Timer, page: TimingPage) => Promise<void>) {
  const extension = resolve(import.meta.dirname, '../../dist/chromium');
  let attaches = true;
  const browser = await puppeteer.launch({
    executablePath: which.sync('chromium'),
    userDataDir: join(home, 'profile'),
    env: environmentAt(home),
    enableExtensions: true,
    timeout: PATIENCE_MS,
    protocolTimeout: PATIENCE_MS,
    targetFilter: () => attaches,
    args: [
      `--load-extension=${extension}`,
      '--no-sandbox',
      '--window-size=1280,800',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  try {
    await browser.waitForTarget((target) => target.type() === 'service_worker', { timeout: PATIENCE_MS });
    const page = await browser.newPage();
    await page.goto(`chrome-extension://${CHROMIUM_EXTENSION_ID}/manifest.json`);
    attaches = false;
    await sleep(3000);
    await work(async (open, selector) => {
      const times = [];
      for (let run = 0; run < RUNS; run++) times.push(await page.evaluate(timeOpening(open, selector)));
      return median(times);
    }, page);
  } finally {
    await browser.close();
  }
}

const tab = (url: string) => `chrome.tabs.create({ url: '${url}' })`;
const screen = (route: string) => tab(`/extension/app/index.html#/${route}`);

function lists() {
  return withWatching({}, async ({ site, browser, app }) => {
    await app.evaluate(SEED);
    await browser.close();
    await withTimer(browser.home, async (time, page) => {
      const target = { atMost: 200 };
      report('opening a plain file in a new tab, for comparison', await time(tab('/manifest.json'), 'pre'), 'ms');
      report(
        'opening Watches with 5,000 in a new tab',
        await time(screen('watches'), '.watch-list .name'),
        'ms',
        target,
      );
      report('opening Changes with 5,000 in a new tab', await time(screen('changes'), '.inbox'), 'ms', target);
      await page.evaluate(tab(site.url('/none')));
      await sleep(1000);
      report('opening the popup with 5,000', await time('chrome.action.openPopup()', '.change-link'), 'ms', target);
    });
  });
}

function checking() {
  const names = readdirSync(DOCS.postgresql)
    .filter((name) => name.endsWith('.html'))
    .slice(0, CHECKED);
  const routes = names.map((name) => [`/${name}`, readFileSync(join(DOCS.postgresql, name), 'utf8')]);
  return withWatching(Object.fromEntries(routes), async ({ site, browser, app }) => {
    const pages = names.map((name) => ({ url: site.url(`/${name}`), title: name }));
    await call(app, 'add', { pages });
    while (site.requests.filter(({ url }) => url.endsWith('.html')).length < 2 * CHECKED) await sleep(100);
    await app.getByLabel('Select all').check();
    const rounds: number[][] = [];
    for (let round = 1; round <= RUNS; round++) {
      for (const { url } of pages.filter((_, index) => index % 10 === 0)) {
        const path = new URL(url).pathname;
        site.routes[path] = String(site.routes[path]).replace('</body>', `<p>Notice number ${round}</p></body>`);
      }
      await untilIdle(app);
      const fetching = await (await browser.worker()).evaluate<number>(timeFetching(pages.map(({ url }) => url)));
      const [checking, toast] = await app.evaluate<[number, string]>(TIME_CHECKING);
      if (!toast.startsWith(`Checked ${CHECKED} pages: ${CHECKED / 10} changed`)) throw new Error(toast);
      await app.locator('.toast').waitFor({ state: 'detached' });
      rounds.push([checking, fetching]);
    }
    const [checking, fetching] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
    report(`checking ${CHECKED} pages of one site, a tenth changed`, checking / 1000, 's');
    report(`  times the time of only fetching them (${Math.round(fetching)} ms)`, checking / fetching, '×', {
      atMost: 2,
    });
  });
}

function change() {
  const large = readFileSync(join(DOCS.python, 'library/stdtypes.html'), 'utf8');
  const routes = { '/library/large': large };
  for (const name of readdirSync(join(DOCS.python, '_static')).filter((name) => name.endsWith('.css')))
    routes[`/_static/${name}`] = readFileSync(join(DOCS.python, '_static', name));
  return withWatching(routes, async ({ site, browser, app }) => {
    const { result: id } = await call(app, 'watchPage', { page: { url: site.url('/library/large') } });
    while (site.requests.filter(({ url }) => url === '/library/large').length < 2) await sleep(100);
    site.routes['/library/large'] = large.replaceAll('immutable', 'unchangeable');
    await call(app, 'check', id);
    await untilIdle(app);
    await app.evaluate(SEED);
    await browser.close();
    await withTimer(browser.home, async (time) => {
      const opening = await time(screen(`changes/${id}`), '.scroll-marks button');
      report('opening a change of a 0.7 MB page in a new tab', opening, 'ms', { atMost: 435 });
      report('  its last part is in', await time(screen(`changes/${id}`), '.highlighted-page:not([aria-busy])'), 'ms');
    });
  });
}

const PARTS = { lists, checking, change };

/** `PART=change` runs one part. */
export default async function watchScreens() {
  for (const [name, part] of Object.entries(PARTS)) if (name === (process.env.PART ?? name)) await part();
}

import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { unzipSync } from 'fflate';
import type { Page } from 'playwright-core';
import { afterAll, beforeEach, expect, test } from 'vitest';
import type { WatchRow } from '../../../extension/storage/tables/watches.ts';
import { type Chromium, launchChromium } from '../../support/browser/chromium.ts';
import { headlinesIn } from '../../support/browser/pluck-screens.ts';
import {
  article,
  askStore,
  badgeIn,
  changeRows,
  checkNow,
  highlights,
  ringAlarm,
  statusIn,
} from '../../support/browser/watch-screens.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';

// The storage folders of a Chromium profile in which release 0.1.0 watched two pages, plucked one and stashed one.
const stored = unzipSync(readFileSync(resolve(import.meta.dirname, '../../fixtures/formats/chromium-storage-1.zip')));
const PROFILE = Object.fromEntries(Object.entries(stored).map(([name, bytes]) => [`profile/Default/${name}`, bytes]));

let key: string;
const news = (more = '') =>
  article(
    'Harbour Post',
    `<ul><li><a href=/a>Regatta</a><li><a href=/b>Dredging</a><li><a href=/c>Pilots</a>${more}</ul>`,
  );
const site = await startSite({
  '/': article('Ferries', '<p>The first boat leaves at ten.</p>'),
  '/crew': ({ headers }, response) =>
    headers.authorization === `Basic ${btoa('skipper:s3cret')}`
      ? response
          .writeHead(200, { 'content-type': 'text/html' })
          .end(article('Crew', `<p>The key is in the ${key}.</p>`))
      : response.writeHead(401, { 'www-authenticate': 'Basic' }).end(),
});
afterAll(site.stop);
let browser: Chromium;
let list: Page;
let rows: WatchRow[];
beforeEach(async () => {
  key = 'shed';
  site.routes['/news'] = news();
  browser = await launchChromium({ home: scratch(PROFILE), port: site.port });
  await browser.allow('harbour.test');
  list = await browser.openApp('watches');
  await list.evaluate(`chrome.permissions.request({ origins: ['http://harbour.test/*'] })`);
  rows = await askStore<WatchRow[]>(list, 'watches', 'getAll()');
  return () => browser.close();
});
const idOf = (path: string) => rows.find(({ watch }) => watch.url === `http://harbour.test${path}`).id;

test('an unread change of the first release is still there, and a check adds none', async () => {
  const app = await browser.openApp(`watches/${idOf('/')}`);
  await checkNow(app);
  await badgeIn(app).toBe('1');
  await highlights(await browser.openApp(`changes/${idOf('/')}`)).toEqual(['ten']);
});

test('a watch with a password keeps its copy and its password', async () => {
  const app = await browser.openApp(`watches/${idOf('/crew')}`);
  await checkNow(app);
  await statusIn(app).toBe('Watching');
  key = 'boat';
  await checkNow(app);
  await highlights(await browser.openApp(`changes/${idOf('/crew')}`)).toEqual(['boat']);
});

test('a pluck target marks only what is new since then, and the stash is whole', async () => {
  site.routes['/news'] = news('<li><a href=/d>Lifeboat</a>');
  await changeRows(list, 'plucks', '(row) => ({ ...row, dueAt: 1 })');
  await ringAlarm(list);
  await headlinesIn(await browser.openApp('daily'), 'Harbour Post', '.fresh').toEqual(['Lifeboat']);
  const stashes = await browser.openApp('stashes');
  await expect.poll(() => stashes.locator('.members a').allTextContents()).toEqual(['Ferries']);
});

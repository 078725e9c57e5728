import '../../support/temporary-home.ts';
import { text } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runWatchRound } from '../../../native-host/schedule/watch-round.ts';
import { deleteCopies } from '../../../native-host/watch/hand-over/browser-calls.ts';
import { withReport } from '../../../native-host/watch/hand-over/reports.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { filesIn } from '../../support/folders.ts';
import { modelBrowser } from '../../support/hand-over-model.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';

// In the past, because locks that seem older than the last boot are cleared.
vi.useFakeTimers({ toFake: ['Date'], now: new Date('2021-03-01T10:00Z') });
const pass = (minutes: number) => vi.setSystemTime(Date.now() + minutes * 60_000);
const notice = (words: string) => `<title>Harbour</title><h1>Harbour</h1><p>Notices to mariners.</p><p>${words}</p>`;

/** A watch that a browser has checked once, and that the host has tried. `shown` is the page with the user's cookies. */
async function handedOver({ page = notice('Berth 4 is free.'), shown = undefined, ...settings } = {}) {
  const store = scratch();
  const world = { page, shown, isOn: true, hookStatus: 200, alerts: [] };
  const site = await startSite({
    '/': (_, response) => response.writeHead(world.page ? 200 : 503, { 'content-type': 'text/html' }).end(world.page),
    async '/hook-s3cret'(request, response) {
      const { event, summary } = JSON.parse(await text(request));
      if (world.hookStatus === 200) world.alerts.push(event === 'changed' ? summary : event);
      response.writeHead(world.hookStatus).end();
    },
  });
  onTestFinished(site.stop);
  const open = (installation: string) =>
    modelBrowser({
      ...{ store, installation, page: () => world.shown ?? world.page, isOn: () => world.isOn },
      send: ({ kind, summary }) => world.alerts.push(kind === 'changed' ? summary : kind),
      watch: { url: site.url(), name: 'Harbour', delivery: { content: true }, ...settings },
      secrets: { webhooks: [{ kind: 'json', url: site.url('/hook-s3cret') }] },
    });
  const browser = open('aaaaaaaa');
  const run = (minutes = 61) => {
    pass(minutes);
    return runWatchRound(store, { signal: new AbortController().signal, emit() {} });
  };
  await browser.check();
  await run(0);
  const stored = () =>
    Object.entries(filesIn(store))
      .map(([name, bytes]) => (name.endsWith('.gz') ? gunzipSync(Buffer.from(bytes, 'latin1')) : bytes))
      .join();
  const fetches = () => site.requests.filter(({ url }) => url === '/').length;
  return { world, browser, open, run, store, stored, fetches };
}

test.each([
  ['no rule', {}],
  ['a condition', { conditions: { appears: ['closed'] } }],
  ['only additions counting', { rules: { additionsOnly: true } }],
])('a page that differs without cookies waits for the browser and is not kept, with %s', async (_, settings) => {
  const shown = `${notice('Berth 4 is free.')}<p>Ann owes the harbour twelve pounds.</p>`;
  const { browser, run, stored, fetches } = await handedOver({ shown, ...settings });
  expect(await browser.exchange()).toMatchObject({ agreement: 'differs', reason: expect.stringContaining('cookies') });
  await run();
  await browser.check();
  await run();
  expect([fetches(), stored()]).toEqual([1, expect.not.stringMatching(/s3cret|twelve pounds/)]);
});

test('after the user signs in, the host does not report the page without them as a change', async () => {
  const { world, browser, run } = await handedOver();
  world.shown = notice('Welcome back, Ann. Your berth is number 9.');
  pass(61);
  await browser.check().then(browser.sendOutbox);
  await run();
  await run();
  expect([world.alerts.length, (await browser.exchange()).agreement]).toEqual([1, 'differs']);
});

test('the host leaves a check to an open browser, and keeps to the interval and hours when it is closed', async () => {
  vi.setSystemTime(new Date('2021-03-08T10:00Z'));
  const during = [{ days: [0, 1, 2, 3, 4, 5, 6], from: 9 * 60, to: 12 * 60 + 30 }];
  const { run, fetches } = await handedOver({ during, timeZone: 'UTC' });
  const counts = [];
  for (const minutes of [60, 1, 30, 29.9, 61]) {
    await run(minutes);
    counts.push(fetches() - 1);
  }
  expect(counts).toEqual([0, 1, 1, 2, 2]);
});

test('prices that met no condition still reach the history, and a fall is alerted once', async () => {
  const offer = (price: number) =>
    `${notice('A rope.')}<script type="application/ld+json">{"@type":"Product","offers":{"@type":"Offer","price":${price},"priceCurrency":"EUR"}}</script>`;
  const { world, browser, run } = await handedOver({ page: offer(50), track: 'price', conditions: { fallsBy: 20 } });
  for (const price of [55, 55, 60, 52, 47, 47]) {
    world.page = offer(price);
    await run();
  }
  await browser.check().then(browser.sendOutbox);
  expect(browser.db.readings).toEqual([50, 55, 60, 52, 47]);
  expect(world.alerts).toEqual([expect.stringMatching(/60.*47/)]);
});

test('an outage is told once at its second check, and its end once, though the browser sees that', async () => {
  const { world, browser, run } = await handedOver();
  const { page } = world;
  world.page = '';
  const told = [];
  for (const minutes of [61, 61, 130]) told.push([(await run(minutes)).length, world.alerts.length]);
  expect(told).toEqual([
    [1, 0],
    [1, 1],
    [1, 1],
  ]);
  world.page = page;
  await browser.check().then(browser.sendOutbox);
  await run();
  await run();
  expect(world.alerts).toEqual(['failed', 'recovered']);
});

test('an alert that the host could not send passes to the browser', async () => {
  const { world, browser, run } = await handedOver();
  Object.assign(world, { page: notice('Berth 5 is free.'), hookStatus: 500 });
  await run();
  await browser.exchange();
  world.hookStatus = 200;
  await run();
  expect(world.alerts).toEqual([]);
  await browser.sendOutbox();
  expect(world.alerts).toHaveLength(1);
});

test.each([
  ['was sent', 200],
  ['could not be sent', 500],
])('off deletes pages and secrets, and a change whose alert %s is alerted once in all', async (_, hookStatus) => {
  const { world, browser, run, store, stored } = await handedOver();
  Object.assign(world, { page: notice('Berth 5 is free.'), hookStatus });
  await run();
  world.isOn = false;
  expect([await deleteCopies(store), stored()]).toEqual([1, expect.not.stringMatching(/s3cret|Berth|Harbour|127\.0/)]);
  await browser.check().then(browser.sendOutbox);
  expect([world.alerts.length, browser.changes().length, filesIn(store)]).toEqual([1, 1, {}]);
});

test.each([
  ['paused', (db) => Object.assign(db.watch, { paused: true })],
  ['deleted', (db) => Object.assign(db, { isDeleted: true })],
])('a watch that is %s leaves the host', async (_, edit) => {
  const { browser, run, store, fetches } = await handedOver();
  edit(browser.db);
  await browser.exchange();
  await run();
  expect([fetches(), filesIn(store)]).toEqual([1, {}]);
});

test('a watch that a backup brought to a new profile is not also checked for the old one', async () => {
  const { world, open, run } = await handedOver();
  pass(1);
  const restored = open('bbbbbbbb');
  await restored.check();
  await run(0);
  world.page = notice('Berth 5 is free.');
  await run();
  restored.db.isDeleted = true;
  await restored.exchange();
  await run();
  expect(world.alerts).toHaveLength(1);
});

test('checks that found nothing take no room, and versions are capped', () => {
  const made = (at: number, summary?: string) => ({
    report: { id: `${at}`, state: { checkedAt: at }, summary, alerts: summary ? ['changed'] : [], messages: [] },
    page: { file: `${at}.gz` },
  });
  const after = (each) => Array.from({ length: 1000 }, each).reduce(withReport, []);
  expect(after((_, at) => made(at)).map(({ report }) => report.id)).toEqual(['999']);
  expect(after((_, at) => made(at, 'news'))).toHaveLength(LIMITS.uncollectedVersions);
});

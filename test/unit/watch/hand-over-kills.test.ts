import '../../support/temporary-home.ts';
import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { afterAll, expect, test, vi } from 'vitest';
import { runWatchRound } from '../../../native-host/schedule/watch-round.ts';
import { filesIn } from '../../support/folders.ts';
import { modelBrowser } from '../../support/hand-over-model.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';

const HOUR = 3_600_000;
const running = new AsyncLocalStorage();

/**
 * Each effect may be a process's last: it is killed just before or just after it, and has none from then on. The other
 * side may also run just before it, except before a write, which is made under a lock.
 */
async function effect(name, work) {
  const process = running.getStore();
  const mayDie = () => {
    if (process && --process.life < 0) throw new Error('killed');
  };
  if (name !== 'write') await process?.yieldTurn(name);
  mayDie();
  const result = await work();
  if (process && name !== 'send') process.unconfirmed = undefined;
  mayDie();
  return result;
}

vi.mock('../../../native-host/files/write.ts', async (original) => {
  const { writeAtomically } = await original();
  return {
    writeAtomically: (path, content, options) =>
      effect('write', () => writeAtomically(path, content, { ...options, durable: false })),
  };
});

const site = await startSite();
afterAll(site.stop);
// In the past, because locks that seem older than the last boot are cleared.
vi.useFakeTimers({ toFake: ['Date'], now: new Date('2021-03-01') });

const life = fc.oneof(fc.constant(Infinity), fc.nat(8), fc.nat(24));
const ofHost = { action: fc.constant('host'), life };
const ofBrowser = {
  action: fc.constantFrom('check', 'check', 'check', 'open', 'edit', 'delete'),
  life,
  browser: fc.nat(1),
};
/** A process, and one of the other side that comes in before its effect number `at`. */
const pair = (own, other, at) => fc.record({ ...own, at, other: fc.option(fc.record(other), { freq: 4 }) });
const round = fc.record({
  changes: fc.constantFrom('before', 'before', 'before', 'meanwhile', 'never'),
  first: fc.oneof(pair(ofHost, ofBrowser, fc.constantFrom('fetch', 'send')), pair(ofBrowser, ofHost, fc.nat(7))),
  hostFollows: fc.constantFrom(true, true, false),
});
const totals = { kills: 0, byHost: 0, byBrowser: 0 };

async function play(rounds) {
  const store = scratch();
  let berth = 100;
  const page = () =>
    `<title>Harbour</title><h1>Harbour</h1><p>The ferry leaves from berth ${berth}.</p><!-- ${Date.now()} -->`;
  let fetching: { yieldTurn(name: string): Promise<void> };
  site.routes['/'] = async (_, response) => {
    const body = page();
    await fetching?.yieldTurn('fetch');
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(body);
  };
  const received = [];
  /** No sender can know whether a message arrived when it is killed right after sending it. It then sends it again. */
  const mayRepeat = [];
  function receive({ name, summary }, side) {
    received.push(`${name} ${summary}`);
    totals[side]++;
    const sender = running.getStore();
    if (sender) sender.unconfirmed = received.at(-1);
  }
  vi.stubGlobal('fetch', (_, { body }) =>
    effect('send', () => receive(JSON.parse(body), 'byHost')).then(() => new Response()),
  );
  const browsers = ['aaaaaaaa', 'bbbbbbbb'].map((name) =>
    modelBrowser({
      ...{ store, installation: name, id: name, page, effect, send: (alert) => receive(alert, 'byBrowser') },
      watch: { url: site.url(), name, delivery: { content: true } },
      secrets: { webhooks: [{ kind: 'json', url: site.url('/hook') }] },
    }),
  );
  const context = { signal: new AbortController().signal, emit() {} };
  const actions = {
    host: () => runWatchRound(store, context),
    check: (browser) => browser.check().then(browser.sendOutbox),
    open: (browser) => browser.exchange().then(browser.sendOutbox),
    edit: (browser) => {
      browser.db.watch = { ...browser.db.watch, rules: { ignoreWords: [`word${Date.now()}`] } };
      return browser.exchange();
    },
    // It is taken back with Undo.
    delete: (browser) => {
      browser.db.isDeleted = true;
      return browser.exchange().finally(() => Object.assign(browser.db, { isDeleted: false }));
    },
  };
  for (const browser of browsers) await browser.check();
  await actions.host();

  async function run({ action, life, browser, at, other }, onOverlap?) {
    let effects = 0;
    let overlapping: Promise<void>;
    async function yieldTurn(name) {
      if (!other || (at !== name && at !== effects++)) return;
      overlapping ??= Promise.resolve()
        .then(onOverlap)
        .then(() => run(other));
      // A browser rightly waits for a host that is sending, so here the host cannot wait for its end.
      await (at === 'send' ? Promise.race([overlapping, sleep(60)]) : overlapping);
    }
    const process = { life, yieldTurn };
    if (action === 'host') fetching = process;
    vi.setSystemTime(Date.now() + 1);
    await running.run(process, actions[action], browsers[browser]).catch((error) => {
      if (process.life >= 0) throw error;
    });
    await overlapping;
    if (process.life < 0) totals.kills++;
    if (process.life < 0 && process.unconfirmed) mayRepeat.push(process.unconfirmed);
  }

  for (const { changes, first, hostFollows } of rounds) {
    vi.setSystemTime(Date.now() + 2 * HOUR);
    if (changes !== 'never') berth++;
    await run(first, () => changes === 'meanwhile' && berth++);
    if (hostFollows) await run({ action: 'host', life: Infinity });
  }

  fetching = undefined;
  vi.setSystemTime(Date.now() + 2 * HOUR);
  for (const browser of browsers) await actions.check(browser);
  await actions.host();
  for (const repeat of mayRepeat) {
    if (received.indexOf(repeat) !== received.lastIndexOf(repeat)) received.splice(received.lastIndexOf(repeat), 1);
  }
  expect(received.sort()).toEqual(
    browsers.flatMap(({ db, changes }) => changes().map((summary) => `${db.watch.name} ${summary}`)).sort(),
  );
  for (const { changes } of browsers) {
    // Each change starts where the last one ended, and the last ends at the page as it is.
    const steps = changes().flatMap((summary) => summary.match(/\d{3}/g).map(Number));
    const ends = [100, ...steps, berth];
    expect(ends.filter((_, at) => at % 2 === 0)).toEqual(ends.filter((_, at) => at % 2 === 1));
  }
  // A record and its baseline for each, and nothing that a killed process left.
  expect(Object.keys(filesIn(store))).toHaveLength(4);
}

test('whenever either side is killed or overtaken, each change is alerted once and is once in the timeline', async () => {
  await fc.assert(fc.asyncProperty(fc.array(round, { minLength: 12, maxLength: 12 }), play), {
    numRuns: 12,
    unbiased: true,
    endOnFailure: true,
  });
  expect(Math.min(...Object.values(totals)), JSON.stringify(totals)).toBeGreaterThan(20);
});

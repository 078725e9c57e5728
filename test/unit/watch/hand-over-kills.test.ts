import '../../support/temporary-home.ts';
import { AsyncLocalStorage } from 'node:async_hooks';
import fc from 'fast-check';
import { afterAll, expect, test, vi } from 'vitest';
import { runWatchRound } from '../../../native-host/schedule/watch-round.ts';
import { filesIn } from '../../support/folders.ts';
import { modelBrowser } from '../../support/hand-over-model.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';

const HOUR = 3_600_000;
const running = new AsyncLocalStorage();

/** Each effect may be a process's last: it is killed just before or just after it, and has none from then on. */
async function effect(name, work) {
  const process = running.getStore();
  const mayDie = () => {
    if (process && --process.life < 0) throw new Error('killed');
  };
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

const life = fc.oneof(fc.constant(Infinity), fc.nat(12), fc.nat(30));
const action = fc.constantFrom('host', 'host', 'host', 'check', 'check', 'open', 'edit', 'delete');
const started = fc.record({ action, life, browser: fc.nat(1), delay: fc.nat(6) });
const round = fc.record({
  changes: fc.boolean(),
  changesMeanwhile: fc.boolean(),
  processes: fc.array(started, { minLength: 1, maxLength: 3 }),
});
const totals = { kills: 0, byHost: 0, byBrowser: 0 };

async function play(rounds) {
  const store = scratch();
  let berth = 100;
  const page = () =>
    `<title>Harbour</title><h1>Harbour</h1><p>The ferry leaves from berth ${berth}.</p><!-- ${Date.now()} -->`;
  site.routes['/'] = (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(page());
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

  for (const { changes, changesMeanwhile, processes } of rounds) {
    vi.setSystemTime(Date.now() + 2 * HOUR);
    if (changes) berth++;
    // A browser does one thing at a time for a watch. Runs of the host overlap with it, and with each other.
    const queues = [Promise.resolve(), Promise.resolve()];
    const all = processes.map(({ action, life, browser, delay }) => {
      const state = { life };
      async function run() {
        for (let turn = 0; turn < delay * 5; turn++) await new Promise(setImmediate);
        vi.setSystemTime(Date.now() + 1);
        if (changesMeanwhile) berth++;
        await running.run(state, actions[action], browsers[browser]).catch((error) => {
          if (state.life >= 0) throw error;
        });
        if (state.life < 0) totals.kills++;
        if (state.life < 0 && state.unconfirmed) mayRepeat.push(state.unconfirmed);
      }
      if (action !== 'host') queues[browser] = queues[browser].then(run);
      return action === 'host' ? run() : queues[browser];
    });
    await Promise.all(all);
  }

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

test('whenever either side is killed, each change is alerted once and is once in the timeline', async () => {
  await fc.assert(fc.asyncProperty(fc.array(round, { minLength: 8, maxLength: 14 }), play), {
    numRuns: 15,
    endOnFailure: true,
  });
  expect(Math.min(...Object.values(totals)), JSON.stringify(totals)).toBeGreaterThan(20);
});

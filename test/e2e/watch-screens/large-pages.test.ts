import { expect, onTestFinished, test } from 'vitest';
import type { WatchRow } from '../../../extension/storage/tables/watches.ts';
import { launchChromium } from '../../support/browser/chromium.ts';
import {
  addWatch,
  article,
  askStore,
  idIn,
  killBackground,
  makeAllDue,
  ringAlarm,
} from '../../support/browser/watch-screens.ts';
import { LARGE_PAGES } from '../../support/samples/large-pages.ts';
import { startSite } from '../../support/servers/site.ts';

test('a large page that ends the background fails alone, and is compared at its next turn', async () => {
  const site = await startSite();
  onTestFinished(site.stop);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  await browser.allow('harbour.test');
  function publish(version: number) {
    site.routes['/stock'] = article('Stock', LARGE_PAGES['a table'].make(1_700_000, version));
    site.routes['/boats'] = article('Boats', `<p>Boats in the harbour: ${version}</p>`);
  }
  publish(1);
  const large = await addWatch(browser, site.url('/stock', 'harbour.test'));
  const small = await addWatch(browser, site.url('/boats', 'harbour.test'));
  const stateOf = async (app) => (await askStore<WatchRow>(small, 'watches', `get('${idIn(app)}')`)).state;
  await expect.poll(() => site.requests.filter(({ url }) => url === '/stock' || url === '/boats').length).toBe(4);

  // The background ends just where a lack of memory would end it: after it has noted the comparison's start.
  publish(2);
  await (await browser.worker()).evaluate(`{
    const { set } = chrome.storage.local;
    chrome.storage.local.set = (items, done) => {
      const isNote = Object.keys(items)[0].startsWith('comparing');
      if (!isNote) return set.call(chrome.storage.local, items, done);
      set.call(chrome.storage.local, items, () => (globalThis.stalled = true));
      return new Promise(() => undefined);
    };
  }`);
  await makeAllDue(small);
  await ringAlarm(small);
  await expect.poll(async () => (await browser.worker()).evaluate('globalThis.stalled')).toBe(true);
  await expect.poll(() => stateOf(small)).toHaveProperty('changedAt', expect.any(Number));
  await killBackground(small);
  await expect
    .poll(() => ringAlarm(small).then(() => stateOf(large)), { interval: 300 })
    .toMatchObject({ failure: { code: 'too-large' } });

  await makeAllDue(small);
  await ringAlarm(small);
  await expect.poll(() => stateOf(large)).toHaveProperty('changedAt', expect.any(Number));
});

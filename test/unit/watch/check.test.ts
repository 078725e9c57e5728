import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../../shared/text/duration.ts';
import { formatNumber, numbersIn, parseNumber } from '../../../shared/text/numbers.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { outboxMessagesFor } from '../../../shared/watch/alerts/alerts.ts';
import { checkWatch } from '../../../shared/watch/check/check.ts';
import { nextCheckAt } from '../../../shared/watch/state.ts';
import { snapshot } from '../../support/compare.ts';
import { watching } from '../../support/watching.ts';

test('failures back off, alert once, and once more on recovery', async () => {
  const check = watching();
  await check('<p>Calm');
  const outcomes = [];
  for (let failures = 0; failures < 5; failures++) outcomes.push(await check('Down', { status: 503 }));
  outcomes.push(await check('<p>Rough'));
  expect(outcomes.map(({ alerts }) => alerts.join())).toEqual(['', 'failed', '', '', '', 'recovered,changed']);
  expect(outcomes.map(({ state }) => nextCheckAt(state, HOUR) / HOUR)).toEqual([1, 2, 4, 6, 6, 1]);
  const busy = await check('Busy', { status: 429, 'retry-after': '600' });
  expect(nextCheckAt(busy.state, MINUTE)).toBe(10 * MINUTE);
  expect((await check('<p>Rough')).alerts).toEqual([]);
});

test('being signed out and losing permission alert at once', async () => {
  const check = watching();
  expect((await check(new Trouble('no-access', 'No permission.'))).alerts).toEqual(['failed']);
  expect(await check('', { status: 401 })).toMatchObject({
    alerts: ['failed'],
    state: { failure: { code: 'signed-out' } },
  });
  expect((await check('', { status: 401 })).alerts).toEqual([]);
});

test('a link that always led elsewhere has not moved, until it leads to a third site', async () => {
  const check = watching();
  expect((await check('<p>Calm', { url: 'https://news.test/a' })).status).toBe('new');
  expect((await check('<p>Rough', { url: 'https://www.news.test/b' })).status).toBe('changed');
  expect((await check('<p>For sale', { url: 'https://parked.test/' })).state.failure.movedTo).toBe(
    'https://parked.test/',
  );
});

test.for([
  ['refresh', '<meta http-equiv=refresh content="0; url=/news">'],
  ['frame', '<frameset><frame src=/news></frameset>'],
])('a baseline that an earlier release took of a %s page is replaced without an alert', async ([, forwarder]) => {
  const watch = { url: 'https://pier.test/', name: 'Pier' };
  const pages = { '/': forwarder, '/news': '<p>Calm' };
  const fetcher = async ({ url, headers }) => ({
    url,
    status: JSON.stringify(headers ?? {}).includes('forwarder-etag') ? 304 : 200,
    header: (name) => ({ 'content-type': 'text/html' })[name],
    body: [new TextEncoder().encode(pages[new URL(url).pathname])],
  });
  const check = (state, baseline) =>
    checkWatch({ watch, state, baseline: async () => baseline }, { fetcher, now: () => 0 });

  // That release stored the forwarding page itself, with its ETag and without `isContent`.
  const stored = { checkedAt: 0, etag: 'forwarder-etag', fits: watch.url };
  const replaced = await check(stored, snapshot(forwarder, 'text/html', watch.url));
  expect(replaced).toMatchObject({ status: 'new', alerts: [], snapshot: { url: 'https://pier.test/news' } });
  pages['/news'] = '<p>Rough';
  expect((await check(replaced.state, replaced.snapshot)).alerts).toEqual(['changed']);
});

test('with additions only, what goes and comes back is reported', async () => {
  const check = watching({ rules: { additionsOnly: true } });
  const statuses = [];
  for (const page of ['<p>Oars<p>Sails', '<p>Oars', '<p>Oars<p>Sails']) statuses.push((await check(page)).status);
  expect(statuses).toEqual(['new', 'same', 'changed']);
});

test('on a page with prices, other numbers do not meet a limit', async () => {
  const check = watching({ conditions: { below: 1000 } });
  await check('<p>€1,299<p>4 left');
  expect((await check('<p>€1,299<p>3 left')).status).toBe('same');
  expect((await check('<p>€999<p>3 left')).status).toBe('changed');
});

test('letters carry only the name and link until content is asked for', async () => {
  const check = watching({ delivery: { email: ['ann@example.org'], feed: 'changes.atom' } });
  await check('<p>Balance 10');
  const secrets = { webhooks: [{ kind: 'json', url: 'https://hook.test/' }] };
  for (const outcome of [await check('<p>Balance 20'), await check('', { status: 401 })]) {
    const alert = { kind: outcome.alerts[0], name: 'Pier', url: 'https://pier.test/', at: 0 };
    expect((await outboxMessagesFor({ watch: outcome.watch, secrets }, outcome)).map((letter) => letter.alert)).toEqual(
      [alert, alert, alert],
    );
  }
});

test.for([
  ['$1,299.00', '$999.00', { below: 1000 }, true],
  ['1.299,00 €', '1.099,00 €', { below: 1000 }, false],
  ['1 299,00 €', '1 499,00 €', { above: 1400 }, true],
  ['1.299', '1.099', { below: 1000 }, false],
  ['Diesel 1.799', 'Diesel 1.649', { below: 1.7 }, true],
  ['Sold out', '899 EUR', { below: 1000 }, true],
  ['€949', '€899', { below: 1000 }, true],
  ['€899', '€949', { below: 1000 }, false],
  ['€1,299, 4 left', '€1,299, 3 left', { below: 1000 }, false],
  ['€999 in red', '€999 in blue', { below: 1000 }, false],
  ['Low 2°', 'Low −3°', { below: 0 }, true],
  ['Rust jobs', 'Rust and trust jobs', { appears: ['rust'] }, false],
  ['Java jobs', 'C++ jobs', { appears: ['c++'] }, true],
  ['本日は休みです', '本日は在庫ありです', { appears: ['在庫あり'] }, true],
  ['Sold\u00a0out', 'Buy', { disappears: ['sold out'], below: 5 }, true],
])('%s → %s with %j counts: %s', async ([before, after, conditions, counts]) => {
  const check = watching({ conditions });
  expect((await check(`<p>${before}`)).status).toBe('new');
  expect((await check(`<p>${after}`)).status).toBe(counts ? 'changed' : 'same');
});

test('a price reads the same in every notation, and a typed number reads back', () => {
  const locales = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN');
  fc.assert(
    fc.property(fc.nat(1e10), locales, (cents, locale) => {
      const price = (cents / 100).toLocaleString(locale, { style: 'currency', currency: 'EUR' });
      expect(numbersIn(price)).toMatchObject([{ readings: [cents / 100], isPrice: true }]);
      expect(parseNumber(formatNumber(cents / 1000))).toBe(cents / 1000);
    }),
  );
  expect(parseNumber('1,500')).toBe(1500);
  expect(() => parseNumber('1.299')).toThrow('Write 1299 or 1.2990');
});

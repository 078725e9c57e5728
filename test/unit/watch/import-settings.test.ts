import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { readImport } from '../../../shared/watch/import/read-import.ts';

const url = 'http://pier.test/a';
const json = (value) => strToU8(JSON.stringify(value));
const changedetection = (watch, settings = {}) =>
  readImport(json({ watching: { a: { url, ...watch } }, settings }), 'x').watches[0];
const urlwatch = (yaml) => readImport(strToU8(`url: ${url}\n${yaml}`), 'urls.yaml').watches[0];

test.for([
  ['xpath1://p[contains(., "Oak")]/text()', '//p[contains(., "Oak")]/text()'],
  ['xpath:.//main', 'xpath:.//main'],
  ['json:$.items[?(@.id == 4)].price', '$.items[?(@.id == 4)].price'],
  ['json:items[0]', '$.items[0]'],
  ['jq:.items[].price', '$.items[*].price'],
  ['jqraw:.[0].["a.[]"]', '$[0]["a.[]"]'],
  ['jq:.items | length', undefined],
  ['json:$.items.`len`', undefined],
  ['//p[re:test(., "Oak")]', undefined],
])('the filter %s becomes %s', ([filter, selector]) => {
  const { watch, losses } = changedetection({ include_filters: [filter] });
  expect([watch.rules?.only[0], losses.length]).toEqual([selector, selector ? 0 : 1]);
});

test('a POST comes along, with its body among the secrets, and other methods are listed', () => {
  const post = (body) => ({ watch: { method: 'POST', hasBody: true }, secrets: { body }, losses: [] });
  expect(changedetection({ method: 'POST', body: '{"a":{"b":1}}' })).toMatchObject(post('{"a":{"b":1}}'));
  expect(urlwatch('data: {q: oak oars, size: [1, 2], new: true}')).toMatchObject(
    post('q=oak+oars&size=1&size=2&new=True'),
  );
  expect(urlwatch('data: {q: 1}\ndata_as_json: true')).toMatchObject(post('{"q":1}'));
  expect(urlwatch('filter: [{jq: {query: .price}}]').watch.rules.only).toEqual(['$.price']);
  expect(urlwatch('method: PUT\ndata: a')).toMatchObject({
    watch: { paused: true },
    losses: ['The request method “PUT”.'],
  });
  expect(changedetection({ method: 'POST', body: 'on={% now %}' }).losses).toEqual(['The template in its body.']);
});

test.for([
  [{}, undefined],
  [{ follow_price_changes: false }, { backInStock: true }],
  [
    { price_change_min: 90, price_change_max: null },
    { below: 90, backInStock: true },
  ],
  [{ in_stock_processing: 'off', price_change_threshold_percent: 10 }, { fallsBy: 10 }],
])('restock detection with %j becomes a price watch', ([settings, conditions]) => {
  const watch = { url, processor: 'restock_diff' };
  const files = { 'a/watch.json': json(watch), 'a/restock_diff.json': json({ restock_diff: settings }) };
  const tags = { t: { overrides_watch: true, restock_settings: settings } };
  for (const imported of [
    changedetection({ ...watch, restock_settings: settings }),
    changedetection({ ...watch, restock_settings: { price_change_max: 5 }, tags: ['t'] }, { application: { tags } }),
    readImport(zipSync(files), 'x').watches[0],
  ]) {
    expect([imported.watch.track, imported.watch.conditions, imported.losses]).toEqual(['price', conditions, []]);
  }
});

test('limited hours come along, from the watch or from the settings that it defers to', () => {
  const night = { enabled: true, start_time: '22:00', duration: { hours: '8', minutes: '30' } };
  const time_schedule_limit = { enabled: true, monday: night, friday: night, sunday: { ...night, enabled: false } };
  const application = { scheduler_timezone_default: 'Europe/Berlin' };
  const hours = { during: [{ days: [0, 4], from: 1320, to: 390 }], timeZone: 'Europe/Berlin' };
  expect(changedetection({ time_schedule_limit }, { application })).toMatchObject({ watch: hours, losses: [] });
  const settings = { application, requests: { time_schedule_limit } };
  expect(changedetection({ time_between_check_use_default: true }, settings).watch).toMatchObject(hours);
  const unknownZone = { time_schedule_limit: { ...time_schedule_limit, timezone: 'Mars' } };
  expect(changedetection(unknownZone).losses).toEqual([expect.stringContaining('days and hours')]);
});

test('notification addresses come from the watch or else the settings, and the rest are listed without secrets', () => {
  const application = { notification_urls: ['ntfy://pier'] };
  expect(changedetection({}, { application }).secrets.webhooks).toEqual([
    { kind: 'ntfy', url: 'https://ntfy.sh/pier' },
  ]);
  expect(changedetection({ notification_muted: true }, { application }).secrets).toEqual({});
  const notification_urls = [
    'tgram://1:abc/42',
    'mailtos://ann:hunter2@pier.test',
    'mailto://ann:hunter2@pier.test?to=bea@pier.test',
    'pover://ann@hunter2',
  ];
  const imported = changedetection({ notification_urls }, { application });
  expect(imported).toMatchObject({
    watch: { paused: true, delivery: { email: ['ann@pier.test', 'bea@pier.test'] } },
    secrets: { webhooks: [{ kind: 'telegram' }] },
    losses: [expect.stringContaining('pover://')],
  });
  expect(JSON.stringify(imported)).not.toContain('hunter2');
});

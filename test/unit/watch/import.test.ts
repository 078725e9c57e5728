import fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { HOUR } from '../../../shared/text/duration.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { readImport } from '../../../shared/watch/import/read-import.ts';
import { watchSchema } from '../../../shared/watch/watch.ts';
import { EXPORTS } from '../../support/samples/watch-exports.ts';

const at = (path) => `http://pier.test/${path}`;
const whole = (watch) => ({ watch, secrets: {}, losses: [] });
const losing = (loss) =>
  expect.objectContaining({
    watch: expect.objectContaining({ paused: true }),
    losses: [expect.stringContaining(loss)],
  });

test('urlwatch jobs keep their filters, and no command comes along', () => {
  const { watches, skipped } = readImport(EXPORTS['urls.yaml'], 'urls.yaml');
  const rules = { only: ['#times'], exclude: ['.ad'], ignoreWords: ['Last updated'] };
  expect(watches).toEqual([
    whole({ url: at('ferries'), name: 'Ferry timetable', tags: ['travel'], rules }),
    whole({
      url: at('berths'),
      name: 'Berths for rent',
      paused: true,
      rendered: true,
      rules: { only: ["//div[@id='list']/ul[2]"] },
    }),
    losing('runs a program'),
  ]);
  expect(watches[2]).toMatchObject({
    watch: { url: at('tides') },
    secrets: { login: { user: 'ann', password: 'secret' } },
  });
  expect(skipped).toEqual([{ name: 'Disk space', reason: expect.stringContaining('runs a command') }]);
});

test('Distill monitors keep their regions and interval, and a damaged one stops no other', () => {
  const { watches, skipped } = readImport(EXPORTS['distill.json'], 'distill.json');
  const rules = { only: ['.price'], exclude: ['//del'] };
  expect(watches).toEqual([
    whole({ url: at('ropes'), name: 'Ropes', tags: ['shop'], intervalMs: 3 * HOUR, rendered: true, rules }),
    whole({ url: at('oars'), name: 'pier.test/oars', rules: { only: ["//p[text()='Oak']"] } }),
  ]);
  expect(skipped).toMatchObject([{ name: 'Broken' }]);
});

test('Update Scanner folders become tags', () => {
  const { watches } = readImport(EXPORTS['update-scanner.json'], 'backup.json');
  expect(watches).toEqual([
    whole({ url: at('notices'), name: 'Notices', intervalMs: 24 * HOUR, color: 'yellow', rules: { only: ['main'] } }),
    losing('all numbers'),
  ]);
  expect(watches[1].watch.tags).toEqual(['Club']);
});

test('changedetection.io backups are read in both layouts', () => {
  const rules = { only: ['//main'], exclude: ['nav'], ignoreWords: ['Viewed'] };
  expect(readImport(EXPORTS['changedetection.zip'], 'backup.zip').watches).toEqual([
    whole({
      url: at('sails'),
      name: 'Sails',
      tags: ['shop'],
      intervalMs: 1.5 * HOUR,
      rules,
      conditions: { appears: ['In stock'] },
    }),
    losing('regular expression'),
  ]);
  const watching = {
    a: { url: at('sails'), title: 'Sails', tags: ['t'], paused: true, fetch_backend: 'html_webdriver' },
  };
  const older = strToU8(JSON.stringify({ watching, settings: { application: { tags: { t: { title: 'shop' } } } } }));
  for (const bytes of [older, zipSync({ 'url-watches.json': older })]) {
    expect(readImport(bytes, 'backup').watches).toEqual([
      whole({ url: at('sails'), name: 'Sails', tags: ['shop'], paused: true, rendered: true }),
    ]);
  }
});

const json = (value) => strToU8(JSON.stringify(value));

test('changedetection.io’s global settings and tag patterns reach the watches that defer to them', () => {
  const settings = {
    headers: { 'Accept-Language': 'de' },
    requests: { time_between_check: { hours: 3 }, workers: 5, timeout: 45 },
    application: {
      fetch_backend: 'html_webdriver',
      global_ignore_text: ['Viewed'],
      global_subtractive_selectors: ['nav'],
    },
  };
  const usual = {
    method: 'GET',
    processor: 'text_json_diff',
    check_count: 9,
    time_schedule_limit: { enabled: false, monday: { enabled: true } },
  };
  const own = { fetch_backend: 'html_requests', time_between_check: { hours: 1 }, extract_lines_containing: ['Oak'] };
  const files = {
    'changedetection.json': json({ settings }),
    'a/watch.json': json({
      ...usual,
      url: at('shop/sails'),
      fetch_backend: 'system',
      time_between_check_use_default: true,
    }),
    'b/watch.json': json({ ...usual, ...own, url: at('news') }),
    't/tag.json': json({ title: 'shop', url_match_pattern: '*://PIER.test/shop/*', include_filters: ['main'] }),
    'u/tag.json': json({ title: 'news', url_match_pattern: '/news' }),
  };
  const [sails, news] = readImport(zipSync(files), 'backup.zip').watches;
  expect(sails).toMatchObject({
    watch: {
      tags: ['shop'],
      intervalMs: 3 * HOUR,
      rendered: true,
      rules: { only: ['main'], exclude: ['nav'], ignoreWords: ['Viewed'] },
    },
    secrets: { headers: { 'accept-language': 'de' } },
    losses: [],
    minorLosses: ['The setting “timeout”.'],
  });
  expect(news).toEqual(losing('extract_lines_containing'));
  expect([news.watch.tags, news.watch.intervalMs, news.watch.rendered]).toEqual([['news'], HOUR, undefined]);
  expect(() => readImport(zipSync({ ...files, 'changedetection.json': strToU8('{') }), 'b.zip')).toThrow('not JSON');
});

test('changedetection.io’s header files reach all watches, one watch or the watches of a tag', () => {
  const files = {
    'headers.txt': strToU8('\ufeffAccept-Language: de\r\n# X-Old: 1\r\n\r\nX-Shop: none'),
    'headers-webshop.txt': strToU8('x-shop: https://pier.test/\n'),
    't/tag.json': json({ title: 'Web shop' }),
    'a/watch.json': json({ url: at('sails'), tags: ['t'] }),
    'b/watch.json': json({ url: at('news') }),
    'b/headers.txt': strToU8('Authorization: Bearer abc\nCookie: id=1'),
    '0e3a9c52-7b1d-4c55-9a60-1f2f6f0d8a11/headers.txt': strToU8('Authorization: Bearer of-a-deleted-watch'),
  };
  const [sails, news] = readImport(zipSync(files), 'backup.zip').watches;
  expect(sails.secrets.headers).toEqual({ 'accept-language': 'de', 'x-shop': 'https://pier.test/' });
  expect(news.secrets.headers).toEqual({ 'accept-language': 'de', 'x-shop': 'none', authorization: 'Bearer abc' });
  expect(news).toEqual(losing('cookies'));
});

test('Distill monitors that are paused or never checked arrive paused', () => {
  const data = [{ state: 40 }, { state: 45 }, { schedule: 'never' }, { schedule: '{"type":"NEVER"}' }];
  const { watches } = readImport(json({ data: data.map((each) => ({ uri: at('a'), ...each })) }), 'x');
  expect(watches.map(({ watch }) => watch.paused)).toEqual([undefined, true, true, true]);
  expect(watches.flatMap(({ losses }) => losses)).toEqual([]);
});

test('a urlwatch file may repeat a key and wrap a string, and its lesser settings are listed without a pause', () => {
  const text = `name: Old\nname: "Ferry\ntimes"\nurl: ${at('a')}\ntimeout: 5\nmax_tries: 3`;
  expect(readImport(strToU8(text), 'urls.yaml').watches).toEqual([
    { ...whole({ url: at('a'), name: 'Ferry times', timeoutMs: 5000 }), minorLosses: ['The setting “max_tries”.'] },
  ]);
});

const url = at('a');
test.for([
  ['a urlwatch job', (extra) => strToU8(`url: ${url}\n${Object.entries(extra)[0].join(': ')}`)],
  ['a Distill monitor', (extra) => json({ data: [{ uri: url, ...extra }] })],
  ['a Distill selection', (extra) => json({ data: [{ uri: url, config: JSON.stringify({ selections: [extra] }) }] })],
  ['an Update Scanner page', (extra) => json({ version: 1, data: { children: [{ url, ...extra }] } })],
  ['a changedetection.io watch', (extra) => json({ watching: { a: { url, ...extra } } })],
  [
    'a changedetection.io tag',
    (t) => json({ watching: { a: { url, tags: ['t'] } }, settings: { application: { tags: { t } } } }),
  ],
  ['changedetection.io’s settings', (requests) => json({ watching: { a: { url } }, settings: { requests } })],
])('an unknown key of %s is named, and its value is not', ([, fileWith]) => {
  fc.assert(
    fc.property(fc.stringMatching(/^x_[a-z]{1,9}$/), (key) => {
      const { watches } = readImport(fileWith({ [key]: 'hunter2' }), 'x');
      expect(watches).toEqual([losing(key)]);
      expect(JSON.stringify(watches)).not.toContain('hunter2');
    }),
    { numRuns: 10 },
  );
});

test('bookmarks, plain lists and url.list are told apart by content', () => {
  const bookmarks = `<DL><DT><H3>Boats</H3><DL><DT><A HREF="${at('a')}">Oars</A><DT><A HREF="mailto:a@b.test">Ann</A></DL></DL>`;
  expect(readImport(strToU8(bookmarks), 'x')).toMatchObject({
    watches: [{ watch: { name: 'Oars', tags: ['Boats'] } }],
    skipped: [{ name: 'Ann' }],
  });
  expect(readImport(strToU8(`${at('?url=1')}\n${at('b')}\n${at('b')}`), 'x').watches).toHaveLength(2);
  const list = readImport(
    strToU8(`URL = ${at('a')}\nProgram = touch ran\n\nurl = ${at('b')}\nIgnore = mine.ignore`),
    'x',
  );
  expect(list).toMatchObject({ watches: [losing('Program'), losing('mine.ignore')], missingFiles: ['mine.ignore'] });
});

test('a file that is cut or spoilt anywhere gives valid watches or a message', () => {
  const spoilt = fc.tuple(fc.constantFrom(...Object.values(EXPORTS)), fc.nat(), fc.nat(255), fc.boolean());
  fc.assert(
    fc.property(spoilt, ([bytes, place, byte, cut]) => {
      const changed = cut ? bytes.slice(0, place % bytes.length) : bytes.with(place % bytes.length, byte);
      try {
        return readImport(changed, 'file').watches.every(({ watch }) => v.is(watchSchema, watch));
      } catch (error) {
        return error instanceof Trouble && error.message.startsWith('file');
      }
    }),
    { numRuns: 400 },
  );
});

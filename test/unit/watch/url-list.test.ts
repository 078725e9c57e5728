import fc from 'fast-check';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { Trouble } from '../../../shared/trouble.ts';
import { KEYS } from '../../../shared/watch/url-list/keys.ts';
import { readUrlList } from '../../../shared/watch/url-list/read.ts';
import { writeUrlList } from '../../../shared/watch/url-list/write.ts';
import { watchSchema } from '../../../shared/watch/watch.ts';

const read = (text) => readUrlList(text, 'url.list', (name) => (name === 'months.ignore' ? ['Brumaire'] : undefined));
const meaning = (text) => read(text).entries.map(({ watch, secrets }) => ({ watch, secrets }));

const LIST = `# Defaults
Auth = none
Diff = webdiff
Hicolor = blue
Ignore = general.ignore,months.ignore
Email = ann@example.org

URL = http://pier.test/news.html?a=b#top
# A comment ends no section
Name = Pier #1
Prefix = pier

Auth = ann:pass=word

URL = http://club.test
Email = none
Diff = none
`;

test('defaults hold for the sections after them, and a section’s own values for it alone', () => {
  const shared = { color: 'blue', ignoreLists: ['general'], rules: { ignoreWords: ['Brumaire'] } };
  const pier = { url: 'http://pier.test/news.html?a=b#top', name: 'Pier #1', prefix: 'pier' };
  expect(meaning(LIST)).toEqual([
    { watch: { ...shared, ...pier, delivery: { email: ['ann@example.org'] } }, secrets: {} },
    {
      watch: { ...shared, url: 'http://club.test/', name: 'club.test', alwaysSend: true },
      secrets: { login: { user: 'ann', password: 'pass=word', inherited: true } },
    },
  ]);
});

test.for([
  ['CRLF and a BOM', `\ufeff${LIST.replaceAll('\n', '\r\n')}`],
  ['old Mac line ends', LIST.replaceAll('\n', '\r')],
  ['any letter case', LIST.replace(/^\w+|none|blue|webdiff/gm, (word) => word.toUpperCase())],
  ['stray spaces', LIST.replaceAll(' = ', '\t=').replaceAll('\n', ' \n  ').replace(',', ', ')],
  ['more blank lines and no final one', `\n\n${LIST.replaceAll('\n\n', '\n\n\n').trim()}`],
  ['quotes and a display name', LIST.replace('Pier #1', '"$&"').replace('ann@example.org', '"Lee, Ann" <$&>')],
])('a list reads the same with %s', ([, text]) => {
  expect(meaning(text)).toEqual(meaning(LIST));
});

test('a forgotten blank line is made good where that is clear, and a stray one is pointed out', () => {
  expect(meaning('URL = a.test\nName = A\nURL = b.test').map(({ watch }) => watch.name)).toEqual(['A', 'b.test']);
  expect(() => read('Name = A\nURL = a.test\nName = B\nURL = b.test')).toThrow('line 3: Name is given twice');
  expect(read('URL = a.test\n\nName = A').warnings).toEqual([expect.stringContaining('line 3')]);
});

test.for([
  ['Auth = hunter2', /^url.list, line 1: Auth: write user:password, or none\.$/],
  ['Auth: ann:hunter2', /^url.list, line 1: expected a key and its value, like URL = https:\/\/example.org\/\.$/],
  ['Header = Cookie: id=1', /every site/],
  ['Body = key=hunter2', /^url.list, line 1: as a default, this Body would go to every site\. Put it under a URL\.$/],
  ['URL = a.test\nMethod = GET\nBody = q=1', /line 1: A GET has no body/],
  ['URL = a.test\nBody = q=1\nRendered = yes', /cannot send a POST/],
  ['URL = a.test\nBody = {"q":\u00a01}', /line 1: The body is not valid JSON/],
  ['Method = DELETE', /neither GET nor POST/],
  ['TimeZone = Berlin', /not a time zone/],
  ['URL = file:///notes.txt', /not a web address/],
  ['Email = -oQ@example.org', /not a mail address/],
  ['Only = div[', /not a valid CSS selector/],
  ['Hicolor = green', /blue, pink, yellow, grey/],
])('%s is refused with its cause', ([text, message]) => {
  expect(() => read(text)).toThrow(message);
});

test('Rendered = auto takes a default back', () => {
  const list = 'Rendered = yes\n\nURL = a.test\n\nURL = b.test\nRendered = Auto\n\nURL = c.test\nRendered = no';
  expect(meaning(list).map(({ watch }) => watch.rendered)).toEqual([true, undefined, false]);
  expect(() => read('Rendered = maybe')).toThrow('yes, no, auto');
});

test('what is exported reads back the same', () => {
  const text = fc.oneof(fc.stringMatching(/^[!-~é]+( [!-~]+)?$/), fc.constantFrom('none', '"quoted"', '# hash'));
  const some = (item) => fc.uniqueArray(item, { minLength: 1, maxLength: 3 });
  const yes = fc.constant(true);
  const block = fc.record({ what: fc.constant('block'), text: fc.string() });
  const fields = {
    url: fc.webUrl({ withQueryParameters: true }).map((url) => new URL(url).href),
    name: text,
    intervalMs: fc.integer({ min: 1, max: 99_999 }).map((minutes) => minutes * 60_000),
    during: some(
      fc.record({
        days: fc.subarray([0, 1, 2, 3, 4, 5, 6], { minLength: 1 }),
        from: fc.nat(1439),
        to: fc.constantFrom(1, 330, 599, 1020, 1440),
      }),
    ),
    timeZone: fc.constantFrom('UTC', 'Europe/Berlin'),
    method: fc.constant('POST'),
    hasBody: yes,
    paused: yes,
    prefix: text,
    tags: some(fc.oneof(text, fc.constantFrom('Boats, used', ','))),
    rendered: fc.boolean(),
    steps: some(
      fc.oneof(
        fc.constantFrom({ action: 'scroll' }, { action: 'click', selector: 'text=a = b', optional: true }),
        text.map((text) => ({ action: 'fill', selector: '[name="zip"]', text })),
      ),
    ),
    color: fc.constantFrom('blue', 'grey'),
    charset: fc.constant('windows-1251'),
    userAgent: text,
    timeoutMs: fc.integer({ min: 1, max: 9999 }).map((tenths) => tenths * 100),
    retries: fc.nat(5),
    alwaysSend: yes,
    track: fc.constant('price'),
    ignoreLists: some(fc.constantFrom('days', 'general')),
    rules: fc.record({
      only: some(fc.constantFrom('#a', 'p, [b="c"]')),
      exclude: some(fc.constantFrom('nav', '[title="a  b"]')),
      additionsOnly: yes,
      tmin: fc.nat(9),
      tmax: fc.integer({ min: 1, max: 99 }),
      ignoreWords: some(text),
      ignoreBlocks: some(block),
    }),
    conditions: fc.record({
      appears: some(text),
      disappears: some(text),
      above: fc.integer(),
      below: fc.integer().map((value) => value / 1000),
      fallsBy: fc.integer({ min: 1, max: 999 }).map((tenths) => tenths / 10),
      backInStock: yes,
      skipSeen: yes,
    }),
    delivery: fc.record({
      email: some(fc.constantFrom('a@b.test', 'root')),
      emailLink: some(fc.constant('c@d.test')),
      mailFrom: fc.constant('me@b.test'),
      feed: text,
      content: fc.boolean(),
      muteFailures: yes,
    }),
  };
  expect(Object.keys(fields).sort()).toEqual(Object.keys(watchSchema.entries).sort());
  const watch = fc
    .record(fields, { requiredKeys: ['url', 'name'] })
    .filter(({ method, hasBody, rendered, steps }) =>
      method ? !rendered && !steps : !hasBody && !(steps && rendered === false),
    );
  fc.assert(
    fc.property(fc.array(watch, { maxLength: 3 }), (watches) => {
      expect(meaning(writeUrlList(watches)).map((entry) => entry.watch)).toEqual(watches);
    }),
  );
  const [{ watch: forged }] = meaning(writeUrlList([{ url: 'http://a.test/', name: 'A\nEmail = eve@example.org' }]));
  expect(forged.delivery).toBeUndefined();
});

test('any text gives valid watches or a message with its line', () => {
  const line = fc
    .tuple(fc.constantFrom(...Object.keys(KEYS), 'constructor'), fc.string())
    .map((pair) => pair.join('='));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 2 }), (lines) => {
      try {
        for (const { watch } of meaning(['URL = a.test', ...lines].join('\n'))) v.parse(watchSchema, watch);
        return true;
      } catch (error) {
        return error instanceof Trouble && /^url.list, line \d/.test(error.message);
      }
    }),
    { numRuns: 500 },
  );
});

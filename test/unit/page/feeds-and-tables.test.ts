import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareSnapshots } from '../../../shared/diff/compare.ts';
import type { Rules } from '../../../shared/diff/rules.ts';
import { summarize } from '../../../shared/diff/show/summary.ts';
import { convertSnapshot } from '../../../shared/formats/convert.ts';
import { findObstacle } from '../../../shared/obstacles/find-obstacle.ts';
import { quoted, snapshot } from '../../support/compare.ts';

const TYPES = ['text/html', 'text/plain', '', 'application/octet-stream', 'application/x-download'];
const compare = (before: string, after: string, type = 'text/plain', rules?: Rules) =>
  compareSnapshots(snapshot(before, type), snapshot(after, type), rules);
const changes = async (...call: Parameters<typeof compare>) => quoted(await compare(...call));

describe('a feed', () => {
  const rss = (items: string, built = '1') =>
    `<?xml version="1.0"?><!-- a > b --><rss xmlns:m="http://search.yahoo.com/mrss/"><channel><title>Orchard</title><lastBuildDate>${built}</lastBuildDate>${items}</channel></rss>`;
  const item = (title: string, rest = '') => `<item><title>${title}</title>${rest}</item>`;
  const listOf = (titles: string) =>
    rss([...titles].map((title) => item(`Tree ${title}`, '<link>https://o.test/</link>')).join(''));
  const atom = (entry: string, updated = '1') =>
    `<a:feed xmlns:a="http://www.w3.org/2005/Atom"><a:updated>${updated}</a:updated><a:entry><a:title>Pears</a:title>${entry}</a:entry></a:feed>`;

  test.for(TYPES)('is known under the type "%s"', async (type) => {
    const feed = (text: string, built: string) =>
      rss(item('Pears', `<description><![CDATA[${text}]]></description>`), built);
    expect(await changes(feed('Ripe', '1'), feed('Ripe', '2'), type)).toBe('');
    expect(await changes(feed('Ripe', '1'), feed('Gone', '2'), type)).toBe('Ripe\nGone');
  });

  test('that is called HTML is no error page for its title', () => {
    const feed = snapshot('<rss><channel><title>Service unavailable</title></channel></rss>');
    expect(findObstacle(feed, { requestedUrl: feed.url })).toBeUndefined();
  });

  test.for([
    ['a new item pushes the last one off', 'CBA', 'DCB', 'added Tree D'],
    ['old items expire', 'CBA', 'C', ''],
    ['the oldest come first', 'ABC', 'BCD', 'added Tree D'],
    ['all items are new', 'BA', 'DC', 'added Tree D, added Tree C'],
    ['an item is withdrawn from the middle', 'CBA', 'CA', 'removed Tree B'],
    ['the newest item is withdrawn', 'CBA', 'BA', 'removed Tree C'],
    ['it is emptied', 'A', '', 'removed Tree A'],
  ])('tells only the news when %s', async ([, before = '', after = '', told]) => {
    const { changes } = await compare(listOf(before), listOf(after));
    expect(changes.map(({ kind, before, after }) => `${kind} ${(after ?? before)?.slice(0, 6)}`).join(', ')).toBe(told);
  });

  test.for([
    ['media text', '<m:group><m:description>%</m:description></m:group>'],
    ['category', '<category>%</category>'],
    ['attachment', '<m:content url="https://o.test/%.mp3"/>'],
    ['summary beside its full text', '<description>%</description><content:encoded>Long</content:encoded>'],
  ])("counts an item's %s", async ([, field = '']) => {
    const feed = (value: string) => rss(item('Pears', field.replace('%', value)));
    expect(await changes(feed('green'), feed('golden'))).toMatch(/green.*\n.*golden/);
  });

  test('does not count the order of categories', async () => {
    const feed = (...names: string[]) =>
      rss(item('Pears', names.map((name) => `<category>${name}</category>`).join('')));
    expect(await changes(feed('Fruit', 'Autumn'), feed('Autumn', 'Fruit'))).toBe('');
  });

  test("may have any prefix, and Atom's plain text stays text", async () => {
    const feed = (tag: string, updated: string) => atom(`<a:summary>Use &lt;${tag}&gt;</a:summary>`, updated);
    expect(await changes(feed('b', '1'), feed('i', '2'))).toBe('Use <b>\nUse <i>');
  });

  test('has references in a CDATA title decoded', async () => {
    expect(await changes(rss(''), rss(item('<![CDATA[Ann&#8217;s figs &amp; <dates>]]>')))).toBe(
      'Ann’s figs & <dates>',
    );
  });

  test.for(['text/xml', 'text/html'])('names its charset after blank lines, as %s', async (contentType) => {
    const text = `\n\n${rss(item('\xb3ad')).replace('?>', ' encoding="ISO-8859-2"?>')}`;
    expect((await convertSnapshot({ bytes: Buffer.from(text, 'latin1'), contentType, url: '' }, [])).html).toContain(
      'ład',
    );
  });

  test.for([
    [{ only: ['item > title'] }, 'Pears\nPlums'],
    [{ only: ['article h2'] }, 'Pears\nPlums'],
    [{ only: ['pubDate'] }, 'Monday\nFriday'],
    [{ exclude: ['title', 'pubDate'] }, 'Hard\nSoft'],
  ] as const)('takes the selectors %j', async ([rules, told]) => {
    const feed = (title: string, text: string, date: string) =>
      rss(item(title, `<guid>1</guid><description>${text}</description><pubDate>${date}</pubDate>`));
    expect(await changes(feed('Pears', 'Hard', 'Monday'), feed('Plums', 'Soft', 'Friday'), '', rules)).toBe(told);
  });
});

describe('a calendar', () => {
  const event = (name: string, start: string, stamp = '01') =>
    `BEGIN:VEVENT\r\nUID:${name}${stamp}\r\nDTSTAMP:202601${stamp}T000000Z\r\nSEQUENCE:${stamp}\r\nDTSTART:${start}Z\r\nSUMMARY:${name}\r\nEND:VEVENT\r\n`;
  const calendar = (...events: string[]) => `BEGIN:VCALENDAR\r\nVERSION:2.0\r\n${events.join('')}END:VCALENDAR\r\n`;
  const before = calendar(event('Pruning', '20260301T090000'), event('Picking', '20260901T090000'));

  test.for(TYPES)('under the type "%s" goes by event, without stamps, order or folding', async (type) => {
    const after = (start: string) =>
      calendar(event('Pick\r\n ing', start, '02'), event('Pruning', '20260301T090000', '02'));
    expect(await changes(before, after('20260901T090000'), type)).toBe('');
    expect(summarize(await compare(before, after('20260901T110000'), type))).toMatch(/^Picking: .*09:00.* → .*11:00/);
  });

  test('that is cut short is still compared', async () => {
    expect((await compare(before, before.slice(0, 90))).changed).toBe(true);
  });
});

describe('CSV', () => {
  const table = 'Fruit,Price,Stock\r\nPears,3,12\r\n"Figs, dried",8,4\r\n';

  test.for([...TYPES, 'text/csv', 'application/vnd.ms-excel'])('under the type "%s" goes by cell', async (type) => {
    expect(summarize(await compare(table, table.replace(',8,', ',9,'), type))).toBe('Figs, dried, Price: 8 → 9');
  });

  test('does not count quotes, delimiters or the order of rows and columns', async () => {
    expect(await changes(table, 'Fruit;Stock;Price\nFigs, dried;4;8\n"Pears";12;3')).toBe('');
  });

  test('with a new column reports only its cells', async () => {
    expect(await changes('Fruit,Price\nPears,3', 'Fruit,Origin,Price\nPears,Kent,3')).toBe('Origin\nKent');
  });

  test('reports only the row that made it a table, or no table', async () => {
    expect(await changes('Fruit,Price\n', 'Fruit,Price\nPears,3\n')).toBe('Pears\n3');
    expect(await changes(table, `${table}Closed today`)).toBe('Closed today');
  });

  test('is not seen in prose', async () => {
    expect((await convertSnapshot(snapshot('Well, yes.\nOh, no.', 'text/plain'), [])).html).toContain('<pre>');
  });

  test('keeps any cell as text', () =>
    fc.assert(
      fc.asyncProperty(fc.stringMatching(/^[a-z<>&",;]{1,12}$/), async (cell) => {
        const quotedCell = `"x${cell.replaceAll('"', '""')}"`;
        expect(await changes(table, table.replace('12', quotedCell), 'text/csv')).toBe(`12\nx${cell}`);
      }),
      { numRuns: 40 },
    ));
});

test.for(TYPES)('JSON is known under the type "%s"', async (type) => {
  expect(await changes('{"a":1,"b":"<p>"}', '{"b":"<p>","a":1}', type)).toBe('');
});

import { describe, expect, test } from 'vitest';
import { compareSnapshots } from '../../../shared/diff/compare.ts';
import { ignoreOffer } from '../../../shared/diff/ignore-offer.ts';
import { wholeWordCounter } from '../../../shared/diff/noise/whole-words.ts';
import { fingerprint, readConverted } from '../../../shared/diff/read/content.ts';
import { highlightPage } from '../../../shared/diff/show/highlight.ts';
import { compare, quoted, snapshot } from '../../support/compare.ts';

describe('ignore words', () => {
  const rules = { ignoreWords: ['May', 'last updated', '広告'] };

  test('silence the block that holds one, in any letter case, and it is quoted nowhere', () => {
    const comparison = compare(
      '<p>3 MAY<p>Last <b>updated</b> 1<p>これは広告です1<p>Old',
      '<p>4 may<p>Last <b>updated</b> 2<p>これは広告です2<p>New',
      rules,
    );
    expect(quoted(comparison)).toBe('Old\nNew');
    expect(highlightPage(comparison)).not.toContain('MAY');
  });

  test('match whole words only', () => {
    expect(compare('<p>Mayor Ann', '<p>Mayor Bo', rules).changed).toBe(true);
  });

  test('a block that gains one is silenced, and one that gives way to news is not quoted', () => {
    expect(compare('<p>The fair opens on Friday', '<p>The fair opens on Friday 3 May', rules).changed).toBe(false);
    expect(quoted(compare('<p>Back in May', '<p>Tickets on sale', rules))).toBe('Tickets on sale');
  });

  test('long blocks escape them past Tmax, and short ones never count under Tmin', () => {
    expect(compare('<p>In May we open at 9', '<p>In May we open at 8', { ...rules, tmax: 3 }).changed).toBe(true);
    expect(compare('<p>Visitors: 1', '<p>Visitors: 2', { tmin: 2 }).changed).toBe(false);
  });
});

describe('regions', () => {
  test('only what is picked counts, less what is left out', () => {
    const page = (n: number) => `<p>Clock ${n}</p><main><p>Price ${n}</p><aside>Advert ${n}</aside></main>`;
    expect(quoted(compare(page(1), page(2), { only: ['main'], exclude: ['aside'] }))).toBe('Price 1\nPrice 2');
  });

  test('a region that is gone is a failure, also when the page did not change', () => {
    expect(() => compare('<main>x</main>', '<p>x', { only: ['main'] })).toThrow('no region that matches "main"');
    expect(() => compare('<p>x', '<p>x', { only: ['main'] })).toThrow('no region');
  });

  test('a selector that would run for ever is stopped and named', () => {
    const only = [`p ${'div '.repeat(12)}`];
    expect(() => compare('<p>x', '<div>'.repeat(300), { only })).toThrow('takes too long');
  });

  const calendar = (attributes: string, text = '12') => `<table id=c><tr><td>11<td ${attributes}>${text}</table>`;
  test.each([
    ['class="day full"', 'class="day available"', true],
    ['class="belegt"', 'class=""', true],
    ['class="bg-red-500"', 'class="bg-green-500"', true],
    ['class="Day_full__a8Xk2"', 'class="Day_free__9bQz1"', true],
    ['title="Booked"', 'title="Free"', true],
    ['aria-disabled="true"', '', true],
    ['class="day css-1x2ab odd"', 'class="even css-qwerty day"', false],
    ['class="Day_full__a8Xk2 sc-bdVaJa kXyZab"', 'class="Day_full__9bQz1 sc-htpNat fGhJkl"', false],
  ])('in one, %s to %s is a change: %s', (before, after, changed) => {
    expect(compare(calendar(before), calendar(after), { only: ['#c'] }).changed).toBe(changed);
    expect(compare(calendar(before, ''), calendar(after, ''), { only: ['#c'] }).changed).toBe(changed);
  });

  test('outside one, a class name is markup', () => {
    expect(compare(calendar('class=full'), calendar('class=free')).changed).toBe(false);
  });
});

test('with additions only, what was only removed does not count', () => {
  expect(compare('<p>A b c<p>Gone', '<p>A c', { additionsOnly: true }).changed).toBe(false);
  expect(quoted(compare('<p>Gone<h2>Kept', '<h2>Kept</h2><p>New', { additionsOnly: true }))).toBe('New');
});

describe('"ignore this"', () => {
  const page = (quote: string, visitors: number, price: number, extra = '') =>
    `${extra}<p>Welcome<p>${quote}<p>${visitors} visitors<p>Price<p>${price}`;
  const comparison = compare(page('Carpe diem', 10, 5), page('Know thyself', 12, 6));

  test('silences a block whatever it says next, also after others are added above', () => {
    const ignoreBlocks = ignoreOffer(comparison, 0, 'block');
    expect(quoted(compare(page('Carpe diem', 10, 5), page('Less is more', 10, 5, '<p>Sale'), { ignoreBlocks }))).toBe(
      'Sale',
    );
  });

  test("masks one block's numbers and no other's", () => {
    const ignoreBlocks = ignoreOffer(comparison, 1, 'numbers');
    expect(quoted(compare(page('x', 10, 5), page('x', 1200, 6), { ignoreBlocks }))).toBe('5\n6');
  });

  test('a bare number is known by its place', () => {
    const ignoreBlocks = ignoreOffer(comparison, 2, 'numbers');
    expect(quoted(compare(page('1', 10, 5), page('2', 10, 9), { ignoreBlocks }))).toBe('1\n2');
  });

  test('does not offer numbers where words changed', () => {
    expect(ignoreOffer(comparison, 0, 'numbers')).toEqual([]);
  });
});

describe('other types', () => {
  const changes = async (before: string, after: string, type: string) =>
    quoted(await compareSnapshots(snapshot(before, type), snapshot(after, type)));

  test('plain text goes by line, and its angle brackets are text', async () => {
    expect(await changes('a\r\n<b>1</b>\r\nc', 'a\n<b>2</b>\nc\n', 'text/plain')).toBe('<b>1</b>\n<b>2</b>');
  });

  test('JSON goes by value: key order and layout do not count, and long numbers keep every digit', async () => {
    expect(await changes('{"a":1,"b":[1,2]}', '{\n "b": [1, 2],\n "a": 1\n}', 'application/json')).toBe('');
    expect(await changes('{"p":{"id":9007199254740992}}', '{"p":{"id":9007199254740993}}', 'application/json')).toBe(
      'p.id: 9007199254740992\np.id: 9007199254740993',
    );
    expect(await changes('[1,2]', '[2,1]', 'application/json')).not.toBe('');
  });

  test('a feed goes by item, without its build date', async () => {
    const item = (title: string) =>
      `<item><title>${title}</title><description><![CDATA[<p>On ${title}<!--]]></description></item>`;
    const feed = (date: string, items: string) =>
      `<?xml version="1.0"?><rss><channel><title>T</title><lastBuildDate>${date}</lastBuildDate>${items}</channel></rss>`;
    expect(await changes(feed('1', item('Oak')), feed('2', item('Ash') + item('Oak')), 'application/rss+xml')).toBe(
      'Ash\nOn Ash',
    );
  });

  test('XHTML may close a script in its own tag', async () => {
    const page = (n: number) => `<html><head><script src="a.js"/></head><body><p>${n}</p></body></html>`;
    expect(await changes(page(1), page(2), 'application/xhtml+xml')).toBe('1\n2');
  });

  test('any other file is said to have changed', async () => {
    expect(await changes('GIF8\x001', 'GIF8\x002', 'image/gif')).toMatch(/^A file of 6 B/);
  });
});

test('a fingerprint is blind to what the comparison is blind to', () => {
  const of = (html: string) => fingerprint(readConverted({ html, url: 'https://shop.test/list/' }, {}));
  expect(of('<ul><li>a 1 hour ago<li>b</ul>')).toBe(of('<ul><li>b<li>a 2 hours ago</ul>'));
  expect(of('<ol><li>a<li>b</ol>')).not.toBe(of('<ol><li>b<li>a</ol>'));
});

test('a page nested past the limit is refused', () => {
  expect(() => compare('<p>x', '<div>'.repeat(100_000))).toThrow('nests elements more than');
  expect(quoted(compare(`${'<div>'.repeat(4990)}a`, `${'<div>'.repeat(4990)}b`))).toBe('a\nb');
});

test('a star stands for the rest of a word only where wildcards are asked for', () => {
  const text = 'Shipyard art, ship* and C++ in 東京の港';
  expect(wholeWordCounter(['ship*', 'c++', '東京', 'yard'])(text)).toBe(3);
  expect(wholeWordCounter(['ship*'], { wildcards: true })(text)).toBe(2);
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ignoreOffer } from '../../../shared/diff/ignore-offer.ts';
import type { Rules } from '../../../shared/diff/rules.ts';
import { picksOf, withRegions } from '../../../shared/diff/traits/picks.ts';
import { lacksTraits, learnTraits } from '../../../shared/watch/learn-traits.ts';
import { readUrlList } from '../../../shared/watch/url-list/read.ts';
import { writeUrlList } from '../../../shared/watch/url-list/write.ts';
import { compare, quoted, snapshot } from '../../support/compare.ts';

const picked = (html: string, selector: string, mode = 'only') =>
  learnTraits({ [mode]: [selector], picks: [{ selector, traits: [] }] }, snapshot(html));
const LOST = /The part that you picked .* is gone/;
const shop = (price: string, top = '', end = '') =>
  `<nav><a href=/>Shop</a></nav><main>${top}<h1>Copper kettle</h1><p>Holds two litres.</p>${price}<p>Free delivery</p>${end}</main><footer>Harbour Stores</footer>`;
const BANNER = '<p>Our summer sale starts on Monday</p>';

describe('a picked price without a class', async () => {
  const page = shop('<p>£49.00</p>');
  const rules = await picked(page, 'p:nth-of-type(2)');

  test.each([
    ['a banner at the top', (price) => shop(`<p>${price}</p>`, BANNER)],
    ['a banner just above it', (price) => shop(`${BANNER}<p>${price}</p>`)],
    ['a banner with a price just above it', (price) => shop(`<p>Spend £20 and get a free mug</p><p>${price}</p>`)],
    ['new paragraphs on both sides', (price) => shop(`${BANNER}<p>${price}</p><p>Only three left</p>`)],
    [
      'a redesign',
      (price) =>
        `<header>New shop</header><div class=product><h2>Copper kettle</h2><div class=text>Holds two litres.</div><div class=buy><span class=amount>${price}</span><button>Buy</button></div><small>Free delivery</small></div><h2>Mugs</h2><span class=amount>£5.00</span>`,
    ],
  ])('is found after %s', (_, next) => {
    expect(compare(page, next('£49.00'), rules).changed).toBe(false);
    expect(quoted(compare(page, next('£39.00'), rules))).toBe('£49.00\n£39.00');
  });

  test('is no change when a redesign brings new classes and a new title', () => {
    const next = shop('<div class=buy><b class=amount>£49.00</b></div>');
    expect(compare(`<title>Old</title>${page}`, `<title>New</title>${next}`, rules).changed).toBe(false);
  });

  test('may become words, and is still the price that is looked for afterwards', async () => {
    const soldOut = shop('<p>Sold out</p>');
    expect(quoted(compare(page, soldOut, rules))).toBe('£49.00\nSold out');
    const later = await learnTraits(rules, snapshot(soldOut));
    expect(quoted(compare(soldOut, shop('<p>Sold out</p><p>£45.00</p>'), later))).toContain('£45.00');
  });

  test('is lost when it is gone, though a neighbour has its place', () => {
    expect(() => compare(page, shop(''), rules)).toThrow(LOST);
    expect(() => compare(page, '<h1>Mugs</h1><p>Blue or white.</p><p>£5.00</p><p>Gift wrap</p>', rules)).toThrow(LOST);
  });

  test('stays picked wherever paragraphs are inserted', () => {
    const lines = ['<h1>Copper kettle</h1>', '<p>Holds two litres.</p>', '<p>£39.00</p>', '<p>Free delivery</p>'];
    const inserted = fc.tuple(fc.nat(4), fc.constantFrom(BANNER, '<p>New!</p>', '<div>We use cookies</div>'));
    fc.assert(
      fc.property(fc.array(inserted, { maxLength: 5 }), (insertions) => {
        const body = insertions.reduce((all, [at, line]) => all.toSpliced(at, 0, line), lines).join('');
        expect(quoted(compare(page, `<main>${body}</main>`, rules))).toBe('£49.00\n£39.00');
      }),
    );
  });
});

describe('`.price`', async () => {
  const price = (amount: number) => `<p class=price>£${amount}</p>`;
  const cards = (...amounts: number[]) =>
    `<h2>Also bought</h2>${amounts.map((amount) => `<div class=card><h3>Mug</h3>${price(amount)}</div>`).join('')}`;
  const page = shop(price(49));
  const rules = await picked(page, '.price');

  test('when picked, is not the prices of new cards', () => {
    expect(compare(page, shop(price(49), '', cards(5, 6)), rules).changed).toBe(false);
    expect(compare(page, shop(price(49), cards(5), price(7)), rules).changed).toBe(false);
    expect(quoted(compare(page, shop(price(39), '', cards(49)), rules))).toBe('£49\n£39');
  });

  test('when picked, is lost if only a card has a price', () => {
    expect(() => compare(page, shop('', '', cards(5)), rules)).toThrow(LOST);
    expect(() => compare(page, shop('', '', `<h2>Also bought</h2><b>Mug</b>${price(5)}`), rules)).toThrow(LOST);
  });

  test('when picked, still reports a new state class', () => {
    expect(compare(page, shop('<p class="price reduced">£49</p>'), rules).changed).toBe(true);
  });

  test('when picked, stays so in an exported list', () => {
    const list = writeUrlList([{ url: 'https://shop.test/', name: 'Shop', rules }]);
    expect(readUrlList(list, 'url.list', () => undefined).entries[0].watch.rules).toEqual(rules);
  });

  test('when typed, means every match', async () => {
    const typed = await learnTraits(withRegions({}, { only: ['.price'] }), snapshot(page));
    expect(quoted(compare(page, shop(price(49), '', cards(5)), typed))).toContain('£5');
  });
});

describe.each([
  ['names', ['Kettle', 'Toaster', 'Lamp', 'Iron']],
  ['numbers', ['Room 11', 'Room 12', 'Room 13', 'Room 14']],
])('a cell among rows that differ by %s', async (_, [a, b, c, d]) => {
  const table = (...rows: [string, number][]) =>
    `<h1>Prices</h1><table><tr><th>Item<th>Price<th>Stock${rows.map(([name, price]) => `<tr><td>${name}<td>£${price}<td>${price * 2}`).join('')}</table>`;
  const page = table([a, 10], [b, 20], [c, 30]);
  const rules = await picked(page, 'tr:nth-child(3) > td:nth-child(2)');

  test('follows its row', () => {
    expect(quoted(compare(page, table([d, 5], [a, 11], [b, 21], [c, 31]), rules))).toBe('£20\n£21');
    expect(compare(page, table([b, 20], [c, 30], [a, 10]), rules).changed).toBe(false);
  });

  test('is lost with its row', () => {
    expect(() => compare(page, table([a, 10], [c, 30]), rules)).toThrow(LOST);
    expect(() => compare(page, table([a, 10], [d, 20], [c, 30]), rules)).toThrow(LOST);
  });
});

test('the first entry of a list stands for the newest one', async () => {
  const news = (...titles: string[]) => `<h2>Latest</h2><ul>${titles.map((title) => `<li>${title}`).join('')}</ul>`;
  const page = news('Regatta results', 'Dredging begins');
  const rules = await picked(page, 'li:nth-child(1)');
  expect(quoted(compare(page, news('New pilot boat', 'Regatta results', 'Dredging begins'), rules))).toContain('pilot');
});

test('a picked paragraph may be rewritten, and a section with an id may change in everything', async () => {
  const page = shop('<p>All boats run on time</p>');
  const rules = await picked(page, 'p:nth-of-type(2)');
  expect(quoted(compare(page, shop('<p>Storm: no sailings</p>', BANNER), rules))).toContain('Storm');
  const before = '<h1>Monday</h1><div id=menu>Soup</div>';
  expect(quoted(compare(before, '<p>Tuesday</p><ul id=menu><li>Fish</ul>', await picked(before, '#menu')))).toBe(
    'Soup\nFish',
  );
});

test('a part that is left out does not pass that on to what takes its place', async () => {
  const page = shop('<p class=advert>Try our soup</p>');
  const rules = await picked(page, 'p:nth-of-type(2)', 'exclude');
  expect(quoted(compare(page, shop('<p>Recalled</p><p class=advert>Fresh cake</p>'), rules))).toBe('Recalled');
  expect(quoted(compare(page, shop('<p>Recalled</p>'), rules))).toBe('Recalled');
});

describe.each([
  ['You are visitor 1041', 'You are visitor 1042', 'You are visitor 1043'],
  ['1041', '1042', '1043'],
])('"Ignore this block" on the counter "%s"', (first, second, third) => {
  const page = (counter: string, above = '') => shop(`${above}<p>${counter}</p>`);
  const ignoreBlocks = ignoreOffer(compare(page(first), page(second)), 0, 'block');

  test('reports a new paragraph just above it, and not the counter', () => {
    expect(quoted(compare(page(second), page(third, '<p>Closed on 5 May</p>'), { ignoreBlocks }))).toBe(
      'Closed on 5 May',
    );
  });

  test('reports a paragraph that takes its place', () => {
    expect(quoted(compare(page(second), page('Closed on 5 May'), { ignoreBlocks }))).toBe('Closed on 5 May');
  });

  test('holds after a redesign', () => {
    expect(compare(page(second), shop(`<div class=hits><b>${third}</b></div>`), { ignoreBlocks }).changed).toBe(false);
  });
});

test('a new paragraph beside an ignored one whose words change is never silenced', () => {
  const ignoreBlocks = ignoreOffer(compare(shop('<p>Carpe diem</p>'), shop('<p>Know thyself</p>')), 0, 'block');
  for (const next of ['<p>Recalled</p><p>Less is more</p>', '<p>Less is more</p><p>Recalled</p>']) {
    expect(quoted(compare(shop('<p>Know thyself</p>'), shop(next), { ignoreBlocks }))).toContain('Recalled');
  }
});

test.each(['# views', '#', '<b>#</b> views'])('"Ignore its numbers" in "%s" covers rounded counts', (text) => {
  const page = (count: string) => shop(`<p>${text.replace('#', count)}</p>`);
  const counts = ['987', '999', '1.2K', '1.3K', '12 345', '1,4 Mio.', '2M+', '<i>1</i><i>7</i>', '3.1万'];
  for (const start of [0, 2]) {
    const ignoreBlocks = ignoreOffer(compare(page(counts[start]), page(counts[start + 1])), 0, 'numbers');
    for (const count of counts) expect(quoted(compare(page('1.2K'), page(count), { ignoreBlocks }))).toBe('');
    expect(compare(page('1.2K'), page('Hidden'), { ignoreBlocks }).changed).toBe(true);
  }
});

describe('rules as release 0.1.0 stored them', () => {
  test('count as picked only where its picker could have written them', () => {
    const only = ['p:nth-of-type(2)', '#a > .b td', '.price', 'main', 'p.price', 'h1, h2', 'a[href]', '$.price'];
    expect(picksOf({ only }).map(({ selector }) => selector)).toEqual(only.slice(0, 3));
  });

  test('keep the plain meaning of a selector with several matches', async () => {
    expect(await learnTraits({ only: ['p'] }, snapshot(shop('')))).toEqual({ only: ['p'], picks: [] });
  });

  test('gain the traits of an ignored block from the last good copy', async () => {
    const stored: Rules = {
      ignoreBlocks: [{ what: 'block', text: '#K', place: 'html>body>main>p +1 Holds two litres.' }],
    };
    const page = shop('<p>1.2K</p>');
    const rules = await learnTraits(stored, snapshot(page));
    expect([lacksTraits(stored), lacksTraits(rules)]).toEqual([true, false]);
    expect(quoted(compare(page, shop('<p>Recalled</p><p>1.3K</p>'), rules))).toBe('Recalled');
  });
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pluckFrom, recipeAfter, scoreClicks } from '../../support/pluck-examples.ts';
import { framed, LIST_PAGES, links } from '../../support/samples/list-pages.ts';
import { CARD_LIST_PAGES } from '../../support/samples/list-pages-cards.ts';
import { SITE_LIST_PAGES } from '../../support/samples/list-pages-site-builders.ts';

test.each(Object.entries(LIST_PAGES))(
  'two clicks on "%s" give a regex that works tomorrow',
  async (_, { truth, on }) => {
    const { exact, recipe } = await scoreClicks(truth, [0, 1], on(0), on(1));
    expect(exact).toBe(true);
    expect(recipe.regex).toContain('(?<title>');
    expect(recipe.regex).not.toMatch(/Ferry|storm|41\d\d|css-|sc-|Zb|p-9/);
  },
);

test.each(Object.entries({ ...SITE_LIST_PAGES, ...CARD_LIST_PAGES }))(
  'two clicks on "%s" give exactly its items',
  async (_, { truth, on }) => {
    for (const clicks of [
      [0, 1],
      [1, -1],
    ])
      expect(await scoreClicks(truth, clicks, on(0), on(1))).toMatchObject({ exact: true });
  },
);

test.each([
  [
    'blog with a sidebar',
    ['h2 a', 'time', 'article p', '.author'],
    { date: '2031-03-12', author: 'Desk 2', summary: '' },
  ],
  ['two table rows an item', ['.titleline > a', '.score'], { score: '89 points' }],
  [
    'second column of a striped table',
    ['td:nth-child(2) a', 'td:nth-child(3)', 'td a'],
    { fee: '£2.50', area: 'Tide' },
  ],
  ['definition list', ['dt', 'dd'], { summary: 'About the Tide' }],
  [
    'headings and paragraphs side by side',
    ['h3', '#log p a', '.when'],
    { summary: 'Day 4139', url: expect.stringContaining('/4139') },
  ],
  ['capitals, no quotes and no end tags', ['font a', 'li:has(font)'], { summary: 'by the Tide' }],
  ['cards with generated classes', ['h3', 'img'], { image_url: 'http://site.test/4139.jpg' }],
])('on "%s", further clicks add named fields', async (name, clicks, third) => {
  const { on } = LIST_PAGES[name];
  const items = await pluckFrom(
    on(1),
    await recipeAfter(
      on(0),
      clicks.map((selector, index) => [selector, index]),
    ),
  );
  expect(items).toHaveLength(8);
  expect(items[2]).toMatchObject({ title: 'Tide turns 100', ...third });
});

const titlesAfter = async (html: string, ...clicks: Parameters<typeof recipeAfter>[1]) =>
  (await pluckFrom(html, await recipeAfter(html, clicks))).map(({ title }) => title).join('');

test.each([
  ['its class', `<ul>${links('a', 'b')}<li class="note"><a href="/x">x</a></li>${links('c')}</ul>`],
  ['its list', `<ul>${links('a', 'b', 'c')}</ul><ul>${links('x', 'y')}</ul>`],
  [
    'a label in it',
    `<ul>${links('a', 'b')}<li><a href="/x">x</a><span class="paid">Paid</span></li>${links('c')}</ul>`,
  ],
  [
    'where it leads',
    `<ul>${[...'abxc'].map((name) => `<li><a href="/${name === 'x' ? 'out' : 'news'}/${name}">${name}</a>`).join('')}</ul>`,
  ],
  ['coming first', `<ul>${links('x', 'a', 'b', 'c')}</ul>`],
])('a click on a wrong item leaves it out, by %s', async (_, list) => {
  expect(await titlesAfter(framed(list), ['[href$="/a"]'], ['[href$="/b"]'], ['[href$="/x"]'])).toBe('abc');
});

test.each([
  ['another section', `<ul id="news">${links('a', 'b')}</ul><ul id="arts">${links('c', 'd')}</ul>`, 'abcd'],
  [
    'a lead story',
    `<div class="lead"><h1><a href="/c">c</a></h1></div><ul class="rest">${links('a', 'b')}</ul>`,
    'cab',
  ],
  [
    'a nested list',
    `<main><ul><li><a href="/a">a</a><ul>${links('c', 'd')}</ul></li>${links('b')}</ul></main>`,
    'acdb',
  ],
])('a click on a missing item takes in %s', async (_, list, titles) => {
  expect(await titlesAfter(framed(list), ['[href="/a"]'], ['[href="/c"]'])).toBe(titles);
});

test('examples at two depths of a thread take in every depth', async () => {
  const reply = (name: string, replies = '') => `<div class="reply"><p class="says">${name}</p>${replies}</div>`;
  const html = reply('a', reply('b', reply('c') + reply('d')) + reply('e')) + reply('f');
  expect(await titlesAfter(html, ['p', 0], ['p', 1])).toBe('abcdef');
});

test('an item that is wrapped differently needs no click of its own', async () => {
  const item = (name: string) => `<h3 class="name"><a href="/${name}">${name}</a></h3>`;
  const html = `<ul><li><div>${item('a')}</div><li>${item('b')}<li>${item('c')}<li>${item('d')}</ul>`;
  expect(await titlesAfter(html, ['a', 1])).toBe('abcd');
  expect(await recipeAfter(html, [['a', 1]])).toMatchObject({ regex: expect.stringMatching(/^<h3[^|]*$/) });
});

test("a class on one item's link does not make another link its headline", async () => {
  const item = (name: string) =>
    `<li><a href="/${name}" class="${name === 'c' ? 'redirect' : ''}">${name}</a> in <a href="/x">x</a>`;
  expect(await titlesAfter(`<ul>${[...'abcd'].map(item).join('')}</ul>`, ['a'])).toBe('abcd');
});

test('the first paragraph of an item gives the first of each', async () => {
  expect(await titlesAfter('<ul><li><p>a<p>x<p>x<li><p>b<li><p>c<p>x</ul>', ['p'])).toBe('abc');
});

test.each([
  [
    'a table for each item',
    [...'abc']
      .map((name) => `<table><tr><td><a href="/${name}">${name}</a><tr><td><a href="/x">x</a></table>`)
      .join(''),
    'abc',
  ],
  [
    'a list for each item',
    ['a', 'bc', 'd']
      .map((names) => `<div class="part">${[...names].map((name) => `<ul>${links(name)}</ul>`).join('')}</div>`)
      .join(''),
    'abcd',
  ],
  [
    'rows that share an accent',
    `<table>${[...'abcde'].map((name) => `<tr class="${name < 'c' ? 'top' : ''}"><td><a href="/${name}">${name}</a>`).join('')}</table>`,
    'abcde',
  ],
  [
    'a list under a menu of other build',
    `<ul>${links('x', 'y')}</ul><ul>${links('a', 'b', 'c').replaceAll('</a>', '</a> <i>Desk</i>')}</ul>`,
    'abc',
  ],
  [
    'a list between menus of the same build',
    `<ul>${links('x/1', 'y/2')}</ul><ul>${links('a', 'b', 'c')}</ul><ul>${links('z/3', 'z/4')}</ul>`,
    'abc',
  ],
  [
    'a table under one with fewer columns',
    `<table>${'<tr><td><a href="/x">x</a>'.repeat(2)}</table><table>${[...'abc'].map((name) => `<tr><td><a href="/${name}">${name}</a><td>1`).join('')}</table>`,
    'abc',
  ],
  [
    'bold paragraphs between plain ones',
    `<p><a href="/x/1">x</a>${[...'abc'].map((name) => `<p><b><a href="/${name}">${name}</a></b>`).join('')}<p><a href="/y/2">y</a>`,
    'abc',
  ],
  [
    "a server's listing of a folder",
    `<pre>${['../', ...'abc'].map((name) => `<a href="/${name}">${name}</a>\n`).join('')}</pre>`,
    'abc',
  ],
  [
    'a tree with a branch that is no link',
    `<ul>${links('a', 'b')}<li>More<ul>${links('x')}</ul></li>${links('c')}</ul>`,
    'abc',
  ],
])('two clicks on %s give the whole list and no more', async (_, html, titles) => {
  expect(await titlesAfter(html, ['[href="/a"]'], ['[href="/b"]'])).toBe(titles);
});

test('the top level of a tree, which no regex can count out, gets a selector', async () => {
  const html = framed(`<main><ul><li><a href="/a">a</a><ul>${links('x', 'y')}</ul></li>${links('b', 'c')}</ul></main>`);
  expect(await recipeAfter(html, [['main a']])).toMatchObject({ selector: 'main > ul > li' });
  expect(await titlesAfter(html, ['main a'])).toBe('abc');
});

test('attributes may come in another order tomorrow', async () => {
  const recipe = await recipeAfter('<a class="lead" href="/a">a</a><a class="lead" href="/b">b</a>', [['a']]);
  expect(await pluckFrom('<a href="/c" class="lead">c</a>', recipe)).toEqual([
    { title: 'c', url: 'http://site.test/c' },
  ]);
});

test('one click on a lone figure gives that figure', async () => {
  const page = (price: string) => framed(`<p><span class="label">Diesel</span> <span class="now">${price}</span>`);
  expect(await pluckFrom(page('£1.50'), await recipeAfter(page('£1.42'), [['.now']]))).toEqual([{ price: '£1.50' }]);
});

test("a click beside a heading's permalink means the heading", async () => {
  const terms = ['a', 'b'].map((term) => `<dt><code>${term}</code><a href="#${term}">¶</a></dt>`).join('');
  expect(await titlesAfter(`<dl>${terms}</dl>`, ['dt'])).toBe('a¶b¶');
});

test('any clicks on any markup give a recipe that runs', async () => {
  const unit = fc.constantFrom(
    ...'<ul>|<li>|</li>|<a href=x>|</a>|<b>|<p class="a">|</p>|<table><td>|<td>|<img src=y>|<h2>|word|<br>|<div id=b>|</div>|<svg><a>'.split(
      '|',
    ),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.string({ unit, maxLength: 30, size: 'max' }),
      fc.array(fc.nat(), { minLength: 1, maxLength: 5 }),
      async (body, picks) => {
        const html = `<p>start</p>${body}`;
        const recipe = await recipeAfter(html, [['p'], ...picks.map((pick): [string, number] => ['body *', pick])]);
        if (recipe.regex || recipe.selector) expect(await pluckFrom(html, recipe)).toBeInstanceOf(Array);
      },
    ),
    { numRuns: 150 },
  );
});

import { expect, test } from 'vitest';
import { nextPageOf } from '../../../shared/pluck/check/next-page.ts';
import { kindOfFile, parseConfig, writeStanza } from '../../../shared/pluck/config.ts';
import { structuredOffer } from '../../../shared/pluck/learn/structured-sources.ts';
import { checkSite, pluckFrom, recipeAfter } from '../../support/pluck-examples.ts';

const DAYS = {
  'Monday 5 May': ['Ferry back', 'Regatta off', 'Seals seen'],
  'Sunday 4 May': ['Pilots strike'],
  'Friday 2 May': ['Wall raised', 'Fog again', 'Gulls gone'],
};
const linkTo = (title: string) => `<a class="go" href="/${title.split(' ')[0]}">${title}</a>`;
const grouped = (group: (day: string, links: string[]) => string, days = DAYS) =>
  Object.entries(days)
    .map(([day, titles]) => group(day, titles.map(linkTo)))
    .join('\n');
const each = (links: string[], tag: string) => links.map((link) => `<${tag}>${link}</${tag}>`).join('');

test.for<[string, (day: string, links: string[]) => string]>([
  ['lists', (day, links) => `<h3 class="day">${day}</h3><ul>${each(links, 'li')}</ul>`],
  ['sections', (day, links) => `<section><h3 class="day">${day}</h3>${each(links, 'article')}</section>`],
  ['a flat run', (day, links) => `<div class="day">${day}</div>${each(links, 'p')}`],
  ['a definition list', (day, links) => `<dl><dt class="day">${day}</dt>${each(links, 'dd')}</dl>`],
  [
    'rows',
    (day, links) =>
      `<table><tr><th class="day" colspan="2">${day}</th></tr>${links.map((link) => `<tr><td>${link}</td><td>x</td></tr>`).join('')}</table>`,
  ],
])('a date over a group of headlines in %s goes to each of them', async ([, group]) => {
  const page = (days?) => `<h1>News</h1><main>${grouped(group, days)}</main><aside><h3>About</h3></aside>`;
  const tomorrow = { 'Tuesday 6 May': ['Tide high', 'Rope cut'], ...DAYS };
  const orders = [
    [['.go'], ['.day', 1]],
    [['.go'], ['.go', 4], ['.day']],
    [['.day'], ['.go', 1]],
  ];
  for (const clicks of orders) {
    const rows = await pluckFrom(page(tomorrow), await recipeAfter(page(), clicks));
    expect(rows.map(({ title, date }) => [title, date])).toEqual(
      Object.entries(tomorrow).flatMap(([day, titles]) => titles.map((title) => [title, day])),
    );
  }
});

test("a card's link is the one that differs from card to card, and not its section's", async () => {
  const card = (title: string, index: number) =>
    `<div class="card"><a href="/topic/${index % 2}">Topic ${index % 2}</a><h3>${title}</h3><a class="inset-0" href="/${title}"></a></div>`;
  const page = ['A', 'B', 'C'].map(card).join('');
  for (const click of ['h3', '.inset-0']) {
    expect((await pluckFrom(page, await recipeAfter(page, [[click]])))[2]).toEqual({
      title: 'C',
      url: 'http://site.test/C',
    });
  }
});

test.for([
  ['<link rel="next" href="?p=2"><a href="/x">Next</a>', '/list?p=2'],
  ['<a href="/story">Читать далее</a> <a href="/2">Далее »</a>', '/2'],
  ['<a href="/1">1</a> <a href="/2?a=1&amp;b=2"><span>Older posts</span> →</a>', '/2?a=1&b=2'],
  ['<a href="/2" aria-label="Next page"><svg></svg></a>', '/2'],
  ['<a class="page next" href="/2"><i></i></a>', '/2'],
  ['<a class="next" href="/story">Next year the ferry will be late</a>', undefined],
  ['<a href="#slides">Next</a><a rel="next" href="http://other.test/2">Next</a>', undefined],
])('the next page of %s is %s', ([html, path]) => {
  expect(nextPageOf(html, 'http://site.test/list')).toBe(path && `http://site.test${path}`);
});

test('"Next" is followed for as many pages as asked, and a page that fails leaves the last items', async () => {
  const [{ target }] = parseConfig('name a\nurl http://site.test/1\nselect li\npages 3 # a few', 'my.conf');
  expect(writeStanza(target)).toContain('pages   3\n');
  const numbered = (path: string) =>
    `<ul><li>Story ${path}</ul><a rel="next" href="${Number(path.slice(1)) + 1}">More</a>`;
  const titles = ({ items }) => items.map(({ values }) => values[0]).join();
  const result = await checkSite(target, undefined, numbered);
  expect(titles(result)).toBe('Story /1,Story /2,Story /3');
  const failed = await checkSite(target, result, (path) => (path === '/2' ? undefined : numbered(path)));
  expect([titles(failed), failed.failure.message]).toEqual([titles(result), expect.stringMatching(/^Page 2: .*404/)]);
  const ring = (path: string) => `<li>Story ${path}</li><a href="${path === '/1' ? 2 : 1}">Next</a>`;
  expect(titles(await checkSite(target, undefined, ring))).toBe('Story /1,Story /2');
  expect(() => parseConfig('name a\nurl http://a.test\nselect li\npages 500', 'f')).toThrow('from 1 to 20');
});

test('after a redesign, a repair is proposed that has the old names for its fields', async () => {
  const target = {
    name: 'a',
    url: 'http://site.test/',
    regex: '<li><a href="(.*?)">(.*?)</a> <i>(.*?)</i> <b>(.*?)</b>',
    fields: ['url', 'head', 'by', 'votes'],
  };
  const titles = Object.values(DAYS).flat();
  const before = await checkSite(target, undefined, () =>
    titles.map((title, n) => `<li><a href="/${n}">${title}</a> <i>Writer ${n}</i> <b>${n} up</b>`).join(''),
  );
  const redesign = `<nav><a href="/0">${titles[0]}</a></nav><main>${['Tide high', ...titles.slice(0, 5)]
    .map(
      (title, n) =>
        `<article><h2>${title}</h2><span class="who">Writer ${n - 1}</span><a href="/${n - 1}">Read</a></article>`,
    )
    .join('')}</main>`;
  const { failure, items } = await checkSite(target, before, () => redesign);
  expect([items, failure.repair.found, failure.repair.missing]).toEqual([before.items, 5, ['votes']]);
  const rows = await pluckFrom(redesign, failure.repair.recipe);
  expect([rows.length, rows[1]]).toEqual([6, { head: 'Ferry back', url: 'http://site.test/0', by: 'Writer 0' }]);
  expect((await checkSite(target, before, () => redesign.replace(/<h2>/g, '<h2>No '))).failure.repair).toBeUndefined();
});

const PICKED = {
  fields: ['title', 'url', 'date'],
  items: ['A', 'B', 'C'].map((name) => ({ values: [name, `http://site.test/${name}`, 'May'] })),
};
const rss = (names: string) =>
  `<rss><channel>${[...names].map((name) => `<item><title>${name}</title><link>/${name}?utm_source=rss</link><pubDate>1</pubDate></item>`).join('')}</channel></rss>`;
const withData = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script><p>Words`;
const things = [...'ABC'].map((name) => ({ '@type': 'Event', name, url: `/${name}` }));

test.for([
  ['an RSS feed with older items too', rss('ABCDEFGH'), 'item: title link pubDate'],
  ['the feed of the whole site', rss('AXYBZWVC'), undefined],
  [
    'an Atom feed',
    `<feed>${[...'ABC'].map((name) => `<entry><title>${name}</title><link href="/${name}"/><updated>1</updated></entry>`).join('')}</feed>`,
    'entry: title link updated',
  ],
  [
    'a list in JSON-LD',
    withData({ '@type': 'ItemList', itemListElement: things.map((item) => ({ '@type': 'ListItem', item })) }),
    '$..itemListElement[*]: item.name item.url',
  ],
  [
    'events in JSON-LD',
    withData({ '@graph': [{ '@type': 'WebSite', name: 'A' }, ...things] }),
    "$..[?@['@type']=='Event']: name url",
  ],
  ['a page that only describes itself', withData({ '@type': 'WebSite', name: 'A' }), undefined],
])('the offer for %s', async ([, source, expected]) => {
  const offer = await structuredOffer({ source, mediaType: '', url: 'http://site.test/' }, PICKED);
  expect(offer && `${offer.recipe.selector}: ${offer.recipe.parts.map(({ from }) => from).join(' ')}`).toBe(expected);
});

test("webpluck's two files are told apart, whatever a regex holds", () => {
  expect(kindOfFile('<html>\n<PLUCK name=a>title</pluck>')).toBe('template');
  expect(kindOfFile('name  Price\n<pluck name=a>title</pluck>')).toBe('template');
  expect(kindOfFile('# For <pluck name=a>\nname a\nurl http://a.test\nregex <pluck (.*)')).toBe('configuration');
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareSnapshots } from '../../../shared/diff/compare.ts';
import { readSnapshot, visibleText } from '../../../shared/diff/read/content.ts';
import type { Rules } from '../../../shared/diff/rules.ts';
import { standalonePage } from '../../../shared/diff/show/standalone.ts';
import { checkSelector, checkSelectorsFully } from '../../../shared/watch/selector.ts';
import { snapshot } from '../../support/compare.ts';

const read = async (text: string, rules: Rules, type = '') =>
  visibleText(await readSnapshot(snapshot(text, type), rules));
const compare = (before: string, after: string, rules: Rules = {}) =>
  compareSnapshots(snapshot(before, ''), snapshot(after, ''), rules);

const JSON_TEXT = `{"at":17,"id":12345678901234567890,"items":[{"name":"Th\\u00e9","price":4.0},{"name":"Jam","price":12}]}`;
const XML = `<?xml version="1.0"?><Rates xmlns="urn:r" xmlns:g="urn:g" builtAt="9"><Rate isoCode="USD">1.08</Rate>
  <Rate isoCode="GBP">0.85</Rate><g:note><![CDATA[a < b]]></g:note></Rates>`;
const FEED = `<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry><title>Pears</title><summary>Hard</summary>
  <link rel="enclosure" href="https://a.test/1.mp3" length="77"/></entry><entry><title>Plums</title></entry></feed>`;
const RSS = `<rss version="2.0"><channel><item><title>Re:Pears</title><dc:creator>Anna</dc:creator>
  <itunes:episodeType>full</itunes:episodeType><atom:link rel="hub" href="https://a.test/"/></item></channel></rss>`;
const PAGE = `<!doctype html><title>Shop</title><meta property="price" content="12.50"><meta name="csrf" content="x">
  <script id="data">{"stock":3}</script><h1>Tea <small>new</small> tin</h1><p>One<br>Price: 4</p><p><a href="/b">Two</a></p>
  <div id="seats" data-left="7"></div><input type="hidden" name="build" value="41">`;

describe('selectors', () => {
  test.for<[string, Rules, string]>([
    [JSON_TEXT, { only: ['$.items[0].name'] }, 'items.name: "Thé"'],
    [JSON_TEXT, { only: ['$.items[?@.price < 5].price', '$.id'] }, 'id: 12345678901234567890\nitems.price: 4.0'],
    [JSON_TEXT, { only: ['$.items[?search(@.name, "^J")]'], exclude: ['$..price'] }, 'items.name: "Jam"'],
    [JSON_TEXT, { only: ['$'], exclude: ['$.items', '$.id', '$.absent'] }, 'at: 17'],
    [XML, { only: ['//Rate[@isoCode="GBP"]'] }, '<Rate isoCode="GBP">0.85</Rate>'],
    [XML, { only: ['/Rates/Rate[1]/text()', '//g:note/text()'] }, '1.08\na < b'],
    [XML, { only: ['(//@isoCode)[2]', 'xpath:count(//Rate)'] }, 'isoCode="GBP"\n2'],
    [XML, { only: ['rate:first-child'], exclude: ['//@isoCode'] }, '<Rate>1.08</Rate>'],
    [FEED, { only: ['//entry/title/text()'] }, 'Pears\nPlums'],
    [FEED, { only: ['//link/@length'] }, '77'],
    [RSS, { only: ['dc:creator'] }, 'Anna'],
    [RSS, { only: ['item:first-child > itunes:episodeType', 'atom:link'] }, 'full\nhttps://a.test/'],
    [RSS, { only: ['item:contains(Re:Pears) title'], exclude: ['dc:absent'] }, 'Re:Pears'],
    [XML, { only: ['g:note'] }, '<g:note>a < b</g:note>'],
    ['["\\u0000<b>1</b>"]', {}, '"\\u0000<b>1</b>"'],
    ['[0.00000012, 1.50, -1e3]', {}, '0.00000012\n1.50\n-1e3'],
    [FEED, { exclude: ['//summary', '//link/@href', '/feed/title'] }, 'Pears\nPlums'],
    [PAGE, { only: ['//p[contains(., "Price")]', '//p[contains(text(), "none")]'] }, 'One\nPrice: 4'],
    [PAGE, { only: ['//h1/text()'] }, 'Tea\ntin'],
    [PAGE, { only: ['h1'], exclude: ['//h1/text()[2]'] }, 'Tea new'],
    [PAGE, { only: ['//a/@href'] }, '/b'],
    [PAGE, { only: ['script#data'] }, '{"stock":3}'],
    [PAGE, { only: ['//script/text()', 'title'] }, '{"stock":3}\nShop'],
    [PAGE, { only: ['meta'], exclude: ['[name=csrf]'] }, 'price: 12.50'],
    [PAGE, { only: ['#seats', 'input'] }, 'data-left: 7\nbuild: 41'],
  ])('%#: a selector reads what it names', async ([text, rules, expected]) => {
    expect(await read(text, rules)).toBe(expected);
  });

  test('a change in a script is highlighted below the page', async () => {
    const comparison = await compare(PAGE, PAGE.replace(':3}', ':2}'), { only: ['script'] });
    expect(standalonePage(comparison, { color: 'blue' })).toMatch(/<pre.*stock.*<(?:ins|mark)[^>]*>[^<]*2/s);
  });

  test('an empty element changes when it is filled, and an excluded attribute does not count', async () => {
    expect((await compare('<p id="a"></p>', '<p id="a">Closed</p>', { only: ['#a'] })).changed).toBe(true);
    expect((await compare(PAGE, PAGE.replace('/b', '/c'))).changed).toBe(true);
    expect((await compare(PAGE, PAGE.replace('/b', '/c'), { exclude: ['//a/@href'] })).changed).toBe(false);
  });

  test.for<[string, Rules, RegExp]>([
    [JSON_TEXT, { exclude: ['.at'] }, /CSS selector ".at" cannot apply to JSON. Use JSONPath/],
    [JSON_TEXT, { only: ['//at'] }, /XPath selector .* cannot apply to JSON/],
    [JSON_TEXT, { only: ['$.absent'] }, /no region that matches/],
    [JSON_TEXT, { only: ['$.items[?]'] }, /not a valid JSONPath/],
    [PAGE, { exclude: ['$.at'] }, /cannot apply to an HTML page. Use CSS or XPath/],
    [PAGE, { exclude: ['xpath:count(//p)'] }, /gives a value/],
    [PAGE, { only: ['//p[@]'] }, /its syntax is wrong/],
    [PAGE, { only: ['(1 to 9999999999)[. < 0]'] }, /uses "to"/],
    ['Plain words', { exclude: ['nav'] }, /cannot apply to plain text/],
    ['name,price\nTea,2\nJam,4\nOil,5', { only: ['$.a'] }, /cannot apply to a CSV table/],
  ])('%#: a selector that cannot apply is refused', async ([text, rules, message]) => {
    await expect(compare(text, `${text} `, rules)).rejects.toThrow(message);
  });

  test('an older version of another format is a change, not a failure', async () => {
    for (const older of [PAGE, 'Plain words', 'a,b\n1,2\n3,4\n'])
      expect((await compare(older, JSON_TEXT, { only: ['$.at'] })).changed).toBe(true);
  });

  test.for([
    [JSON.stringify(Array(2000).fill(1)), '$[?count($[?count($[?@ == 1]) == 0]) == 1]'],
    ['<p>a'.repeat(2000), '//p[count(//p[count(//p) = 0]) = 1]'],
  ])('%#: a runaway path is stopped', async ([text = '', selector = '']) => {
    await expect(read(text, { only: [selector] })).rejects.toThrow(/takes too long/);
  });

  test('a backtracking expression ends', async () => {
    expect(await read(`["${'a'.repeat(60)}!"]`, { only: ['$[?match(@, "(a+)+")]'] })).toBe('');
  });

  test('paths are checked as they are typed', async () => {
    expect(['$["a]"]', '//a[@b="["]'].map(checkSelector)).toHaveLength(2);
    await checkSelectorsFully(['dc:creator', 'item > media:content[url]'].map(checkSelector));
    for (const selector of ['p:frist-child', '$.a[0', '//a[@b="c]', 'xpath:'])
      expect(() => checkSelector(selector)).toThrow(/not a valid/);
    await expect(checkSelectorsFully(['$.a', '//a', 'p', '//a[nope()]'])).rejects.toThrow(/nope/);
  });
});

describe('numbers in JSON', () => {
  test('are the same however they are spelled', async () => {
    const spelled = fc.tuple(fc.bigInt({ min: 1n, max: 10n ** 25n }), fc.integer({ min: 1, max: 20 }));
    await fc.assert(
      fc.asyncProperty(spelled, async ([number, zeros]) => {
        for (const other of [`${number}.${'0'.repeat(zeros)}`, `${number}${'0'.repeat(zeros)}e-${zeros}`])
          expect((await compare(`{"a":${number}}`, `{"a":${other}}`)).changed).toBe(false);
        expect((await compare(`{"a":${number}}`, `{"a":${number + 1n}.0}`)).changed).toBe(true);
      }),
      { numRuns: 40 },
    );
  });
});

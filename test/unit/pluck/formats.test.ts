import { expect, test } from 'vitest';
import { extract } from '../../../shared/pluck/check/extract.ts';
import * as treeReaders from '../../../shared/pluck/check/tree-readers.ts';
import { parseConfig } from '../../../shared/pluck/config.ts';
import { findMatches } from '../../../shared/regex/matcher.ts';

async function pluck(text: string, lines: string, contentType = 'text/html') {
  const [{ target }] = parseConfig(`name a\nurl https://a.test/\n${lines.replaceAll('; ', '\n')}`, 'my.conf');
  const snapshot = { bytes: Buffer.from(text, 'latin1'), contentType, url: target.url };
  const tools = {
    match: async (pattern, source) => findMatches(pattern, source),
    treeReaders: async () => treeReaders,
  };
  return (await extract(target, snapshot, tools)).items.map(({ values }) => values.join('|')).join('\n');
}

const RSS = `<?xml version="1.0" encoding="ISO-8859-1"?><rss xmlns:media="http://search.yahoo.com/mrss/"><channel><title>News</title>
<item><title>Café &lt;3</title><link>https://a.test/1?a=1&amp;copy=2</link><pubDate>Mon</pubDate><media:thumbnail url="/1.png"/>
<description>&lt;p&gt;Hot &lt;b&gt;tea&lt;/b&gt;&lt;/p&gt;</description></item>
<item><title><![CDATA[Jam & co]]></title><link>/2</link></item></channel></rss>`;
const ATOM = `<feed xmlns="http://www.w3.org/2005/Atom"><entry><source><title>Other</title></source><title>Pears</title>
<link rel="edit" href="/edit"/><link href="/pears"/></entry></feed>`;
const API = String.raw`{"items":[{"id":12345678901234567890,"name":"Th\u00e9 \"vert\"\n<T>","url":"https:\/\/a.test\/1",
"by":{"full name":"Ann"},"tags":["a","b"]},{"id":2,"name":"C:\\new","url":null}]}`;
const PAGE = '<ul><li><a href="/1">One <b>1</b></a> <i>&lt;x&gt;</i><li class="ad"><a href="/2">Two</a></ul>';

test.for([
  [RSS, 'select item', 'Café <3|https://a.test/1?a=1&copy=2\nJam & co|https://a.test/2'],
  [RSS, 'select item; field url link; field date pubDate', 'https://a.test/1?a=1&copy=2|Mon\nhttps://a.test/2|'],
  [
    RSS,
    'select //item[1]; field text description; field image_url media:thumbnail@url',
    'Hot tea|https://a.test/1.png',
  ],
  [RSS, 'select item:last-child; field title; field by dc:creator', 'Jam & co|'],
  [RSS, 'select item > title', 'Café <3|\nJam & co|'],
  [RSS, 'select item:last-child; field feed ../title', 'News'],
  [ATOM, 'select entry', 'Pears|https://a.test/pears'],
  [
    ATOM,
    'select //entry; field url link; field edit_url link[@rel="edit"]/@href',
    'https://a.test/pears|https://a.test/edit',
  ],
  [API, 'select $.items', 'Thé "vert" <T>|https://a.test/1\nC:\\new|'],
  [
    API,
    'select $.items[0]; field id; field by by.full name; field tags $.tags[*]; field one @.tags[1]',
    '12345678901234567890|Ann|a, b|b',
  ],
  [API, 'select $..name', 'Thé "vert" <T>|\nC:\\new|'],
  [API, String.raw`regex "name":"((?:[^"\\<]|\\.)*)`, 'Thé "vert"\nC:\\new'],
  [PAGE, 'select //li[not(@class)]', 'One 1 <x>|https://a.test/1'],
  [
    PAGE,
    'select li; field title //a; field url a/@href; field note i',
    'One 1|https://a.test/1|<x>\nTwo|https://a.test/2|',
  ],
  [PAGE, 'select //a/@href', '/1|https://a.test/1\n/2|https://a.test/2'],
])('%#: pluck reads feeds, JSON and XPath', async ([text, lines, expected]) => {
  expect(await pluck(text, lines)).toBe(expected);
});

test('a selector of the wrong kind is refused', async () => {
  await expect(pluck(API, 'select li')).rejects.toThrow(/cannot apply to JSON. Use JSONPath/);
  await expect(pluck(PAGE, 'select $.items')).rejects.toThrow(/cannot apply to an HTML page/);
  await expect(pluck('%PDF-1.7', 'select p', 'application/pdf')).rejects.toThrow(/cannot apply/);
});

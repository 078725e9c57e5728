import { expect, test } from 'vitest';
import { convertSnapshot } from '../../../shared/formats/convert.ts';
import { snapshot } from '../../support/compare.ts';

test.for([
  ['HTML without a type', '<p>Tea', '', /^<p>Tea$/],
  ['HTML that starts like JSON', '[1] Tea', 'text/html', /^\[1] Tea$/],
  ['an empty page', '', 'text/html', /^$/],
  [
    'a feed served as text',
    '<rss><channel><title>A &amp; B</title></channel></rss>',
    'text/plain',
    /<title>A &amp; B</,
  ],
  ['JSON that quotes markup', '{"a":"<p>"}', '', /<li>a: &quot;&lt;p&gt;&quot;</],
  ['text that starts like JSON', '[draft] Tea', 'text/plain', /<pre>\n\[draft] Tea</],
  ['XML', '<a><b>1</b></a>', 'application/xml', /&lt;a&gt;\n&lt;b&gt;1/],
  ['a file without a type', 'PK\x03\x04\x00abc <b>', '', /A file of 12 B/],
] as const)('%s is recognised', async ([, body, type, html]) => {
  expect((await convertSnapshot(snapshot(body, type), [])).html).toMatch(html);
});

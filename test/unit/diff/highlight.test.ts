import { expect, test } from 'vitest';
import { highlightPage } from '../../../shared/diff/show/highlight.ts';
import { standalonePage } from '../../../shared/diff/show/standalone.ts';
import { select } from '../../../shared/html/select.ts';
import { parsePage, textOf } from '../../../shared/html/tree.ts';
import { compare } from '../../support/compare.ts';

/** The highlighted page in short: `{new}`, `[removed]`, and `*` on a marked element. */
function marked(before: string, after: string, side?: 'before' | 'after') {
  return highlightPage(compare(before, after), { side })
    .replace(/<style data-sitewake>.*?<\/style>|<data data-sitewake>|<\/data>/gs, '')
    .replace(/<ins [^>]*>(.*?)<\/ins>/gs, '{$1}')
    .replace(/<del [^>]*>(.*?)<\/del>/gs, '[$1]')
    .replace(/ data-sitewake-mark="\w+" data-sitewake-change="\d+"/g, '*')
    .replaceAll(' data-sitewake-gone', '');
}

test.each([
  ['one word', '<p>We open at nine today', '<p>We open at ten today', '<p>We open at [nine ]{ten} today'],
  ['a whole number', '<p>Price: 149.00 kr', '<p>Price: 149.90 kr', '<p>Price: [149.00 ]{149.90} kr'],
  ['a removed word', '<p>We do not share', '<p>We do share', '<p>We do[ not] share'],
  ['words across markup', '<p>Buy</p>', '<p>Buy <b>two</b> now</p>', '<p>Buy <b>{two}</b>{ now}</p>'],
  ['references and CRLF', '<p>A &amp;\r\nB', '<p>A &amp;\r\n&Eacute;t&#233; B', '<p>A &amp;\r\n{&Eacute;t&#233;} B'],
  ['text after a stray tag', '<p>a</i> b', '<p>a</i> b c', '<p>a</i> b {c}'],
  [
    'Japanese',
    '<p>本日の営業は午後五時までです',
    '<p>本日の営業は午前五時までです',
    '<p>本日の営業は[午後 ]{午前}五時までです',
  ],
  ['a link target', '<p>Get <a href=/1>it</a>', '<p>Get <a href=/2>it</a>', '<p>Get <a href=/2>{it}</a>'],
  [
    'a button that became usable',
    '<button disabled>Book now</button>',
    '<button>Book now</button>',
    '<button>{Book now}[ [disabled]]</button>',
  ],
  ['a new image', '<p>Map', '<p>Map <img src=/m.png>', '<p>Map <img* src=/m.png>'],
  [
    'a new option',
    '<select><option>S</select>',
    '<select><option>S<option>L</select>',
    '<select*><option>S<option>L</select>',
  ],
  [
    'a removed item',
    '<ul><li>A<li class=x>B<li>C</ul>',
    '<ul><li>A<li>C</ul>',
    '<ul><li>A<li class="x">[B]</li><li>C</ul>',
  ],
  ['a removed first paragraph', '<p>Gone</p><p>Kept</p>', '<p>Kept</p>', '<p>[Gone]</p><p>Kept</p>'],
  [
    'a removed row',
    '<table><tr><td>A<td>1</tr><tr><td><td>2</tr></table>',
    '<table><tr><td>A<td>1</tr></table>',
    '<table><tr><td>A<td>1</tr><tr><td></td><td>[2]</td></tr></table>',
  ],
  [
    'an emptied cell',
    '<table><tr><td>A<td>x<td>B</table>',
    '<table><tr><td>A<td><td>B</table>',
    '<table><tr><td>A<td>[x]<td>B</table>',
  ],
  [
    'a whole new row among like ones',
    '<table><tr><td>Oak<td>Yes<tr><td>Ash<td>Yes</table>',
    '<table><tr><td>Oak<td>Yes<tr><td>Elm<td>Yes<tr><td>Ash<td>Yes</table>',
    '<table><tr><td>Oak<td>Yes<tr><td>{Elm}<td>{Yes}<tr><td>Ash<td>Yes</table>',
  ],
  [
    'a removed line of preformatted text',
    '<pre>a  1\n b   2\nc</pre>',
    '<pre>a  1\nc</pre>',
    '<pre>a  1[\n b   2]\nc</pre>',
  ],
  ['removed markup as text', '<p>Say &lt;script&gt; now', '<p>Say now', '<p>Say[ &lt;script&gt;] now'],
  ['no noise beside a change', '<p>3 votes, 1 hour ago', '<p>4 votes, 2 hours ago', '<p>[3 ]{4} votes, 2 hours ago'],
  [
    'inside closed details',
    '<details><summary>Fee</summary>5</details>',
    '<details><summary>Fee</summary>9</details>',
    '<details open><summary>Fee</summary>[5 ]{9}</details>',
  ],
])('marks %s', (_name, before, after, expected) => {
  expect(marked(before, after)).toBe(expected);
});

test('side by side, each page has only its own marks', () => {
  expect(marked('<p>Open at nine', '<p>Open at ten', 'before')).toBe('<p>Open at [nine]');
  expect(marked('<p>Open at nine', '<p>Open at ten', 'after')).toBe('<p>Open at {ten}');
});

test('a text with its marks stays one item of a flex container', () => {
  const page = (hour: string) => `<div style="display:flex">Open at ${hour} today<b>Map</b></div>`;
  const items = select(parsePage(highlightPage(compare(page('nine'), page('ten')))), 'div > *');
  expect(items.map(textOf)).toEqual(['Open at nine ten today', 'Map']);
});

test('a title that changed alone is shown above the page', () => {
  expect(marked('<title>Gala</title><p>Hi', '<title>Gala is off</title><p>Hi')).toBe(
    '<title>Gala is off</title><p class="sitewake-title">Page title: Gala {is off}</p><p>Hi',
  );
});

test('the page as a file shows the images that a script would have loaded', () => {
  const page = (hour) => `<p>Open at ${hour}</p><p><img data-src=/late.png></p>`;
  expect(standalonePage(compare(page('nine'), page('ten')))).toContain('<img src="/late.png"');
});

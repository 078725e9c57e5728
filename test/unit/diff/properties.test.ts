import fc from 'fast-check';
import { parse, serialize } from 'parse5';
import { expect, test } from 'vitest';
import { commonSubsequence } from '../../../shared/diff/match/sequence.ts';
import { highlightPage } from '../../../shared/diff/show/highlight.ts';
import { select } from '../../../shared/html/select.ts';
import { parsePage, textOf } from '../../../shared/html/tree.ts';
import { compare, quoted } from '../../support/compare.ts';

const TEXT = [
  'oak',
  'ash ',
  ' elm',
  '12',
  '3 hours ago',
  '&amp;',
  '&eacute',
  '&notit;',
  '&#x1F600;',
  '😀',
  '\r\n',
  '\n',
  ' ',
  '.',
  '本日',
  '< ',
  '&',
  '\0',
];
const TAGS = 'p div b li ul ol table tr td th h2 h3 pre s span dl dt dd button'.split(' ');
const MARKUP = [
  ...TAGS.flatMap((tag) => [`<${tag}>`, `</${tag}>`]),
  ...[
    '<br>',
    '<a href=/a>',
    '<a href="/b">',
    '</a>',
    '<img src=/i.png>',
    '<input value=x>',
    '<!-- c -->',
    '<script>1<2</script>',
    '<script>a b\r\n\0😀<!--c--></b></script>',
    '<style>a\n b{}</style>',
    '<i title="a &amp;b\r\n\0😀 &c">',
  ],
  ...[
    '<select><option>x<option>y</select>',
    '<textarea>t</textarea>',
    '<svg><text>v</text></svg>',
    '<time datetime=2026-01-12>12</time>',
  ],
];
const pieces = fc.array(fc.oneof(fc.constantFrom(...TEXT), fc.constantFrom(...MARKUP)), { maxLength: 60, size: 'max' });
const soup = pieces.map((all) => all.join(''));
const edited = fc.tuple(pieces, pieces, fc.nat(), fc.nat(5)).map(([all, extra, at, cut]) => ({
  before: all.join(''),
  after: all.toSpliced(at % (all.length + 1), cut, ...extra.slice(0, 4)).join(''),
}));
const numRuns = Number(process.env.RUNS ?? 400);

test('our offsets leave the tree as parse5 builds it', () => {
  fc.assert(
    fc.property(soup, (html) => serialize(parsePage(html)) === serialize(parse(html))),
    { numRuns },
  );
});

test('a page compared with itself is unchanged, also when it has to be read', () => {
  fc.assert(
    fc.property(soup, (html) => !compare(html, `<!-- other bytes -->${html}`).changed),
    { numRuns },
  );
});

test('removing the highlights gives back the new page', () => {
  fc.assert(
    fc.property(edited, ({ before, after }) => {
      const page = highlightPage(compare(before, after), { side: 'after' });
      const bare = page.replace(
        /<style data-sitewake>.*?<\/style>|<(?:ins|data) [^>]*>|<\/(?:ins|data)>| data-sitewake-\w+="\w+"/gs,
        '',
      );
      expect(bare).toBe(after);
    }),
    { numRuns },
  );
});

test('with the removed text switched off, the highlighted page reads as the new page', () => {
  const letters = (html: string) => {
    const document = parsePage(html);
    for (const element of select(document, 'del.sitewake-removed, style')) element.childNodes = [];
    return [...textOf(document).replace(/\s/g, '')].sort().join('');
  };
  fc.assert(
    fc.property(edited, ({ before, after }) => {
      expect(letters(highlightPage(compare(before, after)))).toBe(letters(after));
    }),
    { numRuns },
  );
});

test('any inserted visible word is reported and highlighted', () => {
  fc.assert(
    fc.property(pieces, fc.nat(), (all, at) => {
      const comparison = compare(all.join(''), all.toSpliced(at % (all.length + 1), 0, ' zebra ').join(''));
      expect(quoted(comparison)).toContain('zebra');
      expect(
        select(parsePage(highlightPage(comparison)), 'ins')
          .map(textOf)
          .join(),
      ).toContain('zebra');
    }),
    { numRuns },
  );
});

const field = fc.constantFrom('Yes', 'No', '5');
/** It starts with a name. Rows without one are known by their place. */
const record = fc.tuple(fc.constantFrom('Oak', 'Ash', 'Elm'), field, field);
const layout = fc.constantFrom(
  (all) => `<table>${all.map((cells) => `<tr><td>${cells.join('<td>')}`).join('')}</table>`,
  (all) => `<ul>${all.map((cells) => `<li>${cells.join(' ')}`).join('')}</ul>`,
  (all) => all.map(([a, b, c]) => `<div><h3>${a}</h3><p>${b}</p><p>${c}</p></div>`).join(''),
);
const reordered = fc
  .array(record, { maxLength: 12 })
  .chain((all) => fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })));

test('records in any order are the same', () => {
  fc.assert(
    fc.property(layout, reordered, (page, [a, b]) => !compare(page(a), page(b)).changed),
    { numRuns },
  );
});

test('rows of a seat map in another order are a change', () => {
  const rows = fc.array(fc.array(fc.constantFrom('Free', 'Taken'), { minLength: 3, maxLength: 3 }), { maxLength: 6 });
  const maps = rows
    .map((all) => [...all, ['Free', 'Taken', 'Free']])
    .chain((all) => fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })));
  const page = (all) => `<table>${all.map((cells) => `<tr><td>${cells.join('<td>')}`).join('')}</table>`;
  fc.assert(
    fc.property(maps, ([a, b]) => compare(page(a), page(b)).changed === (page(a) !== page(b))),
    { numRuns },
  );
});

test('records that are not the same ones are a change', () => {
  const records = fc.array(record, { maxLength: 4 });
  const asSet = (all) => all.map(String).sort().join('|');
  fc.assert(
    fc.property(layout, records, fc.nat(), fc.nat(), (page, all, x, y) => {
      const cells = all.flat();
      const [i, j] = [x % cells.length, y % cells.length];
      [cells[i], cells[j]] = [cells[j], cells[i]];
      const other = all.map((_record, index) => cells.slice(index * 3, index * 3 + 3));
      expect(compare(page(all), page(other)).changed).toBe(asSet(all) !== asSet(other));
    }),
    { numRuns },
  );
});

test('a common subsequence is one, however costly the input', () => {
  const sequence = fc.array(fc.nat(300), { maxLength: 1500, size: 'max' });
  fc.assert(
    fc.property(sequence, sequence, (a, b) =>
      commonSubsequence(a, b).every(
        ([i, j], k, all) => a[i] === b[j] && (k === 0 || (i > all[k - 1][0] && j > all[k - 1][1])),
      ),
    ),
    { numRuns: 30 },
  );
});

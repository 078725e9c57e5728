import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareSnapshots } from '../../../shared/diff/compare.ts';
import { foldCommonParts } from '../../../shared/diff/folding.ts';
import { highlightPage } from '../../../shared/diff/highlight.ts';
import { compareQuickly } from '../../../shared/diff/quick-compare.ts';
import { standalonePage } from '../../../shared/diff/standalone.ts';
import { snapshot } from '../../support/compare.ts';

const prose = (name: string) => `${name} is told of here at some length. `.repeat(12);
const LONG = ['Oak', 'Ash', 'Elm'].flatMap((name) => [
  `<p>${prose(name)}</p>`,
  `<div class=card><h3>${name}</h3><p>${prose(name)}</p></div>`,
  `<div class=card><div><h3>${name}</h3>${prose(name)}</div><p>5</p></div>`,
  `<ul><li>${name}<li>${prose(name)}</ul>`,
]);
const SHORT =
  '<p>5</p>|<p>7|word|<h2>Open</h2>|<div class=card><h3>Yew</h3><p>9</p></div>|<hr>|<div>|</div>|<div hidden>|<s>|<ul><li>|<!--|-->|<script>|</script>|<i title="|">'.split(
    '|',
  );
const piece = fc.oneof({ arbitrary: fc.constantFrom(...LONG), weight: 3 }, fc.constantFrom(...SHORT));
const versions = fc
  .tuple(
    fc.array(piece, { minLength: 4, maxLength: 12 }),
    fc.array(piece, { maxLength: 1 }),
    fc.nat(11),
    fc.nat(11),
    fc.nat(2),
  )
  .map(([all, extra, from, to, moved]) => [
    all,
    all.toSpliced(from, moved).toSpliced(to, 0, ...all.slice(from, from + moved), ...extra),
  ])
  .map((sides) => sides.map((all) => all.join('')));
const numRuns = Number(process.env.RUNS ?? 400);
const both = (before: string, after: string) =>
  [compareQuickly, compareSnapshots].map((way) => way(snapshot(before), snapshot(after)));

test('what was folded unfolds as it was written', () => {
  fc.assert(
    fc.property(versions, ([before, after]) => {
      const { sources, unfold } = foldCommonParts(before, after);
      expect(sources.map(unfold)).toEqual([before, after]);
    }),
    { numRuns },
  );
});

test('folding never alters the verdict, and is never quoted', () => {
  fc.assert(
    fc.property(versions, ([before, after]) => {
      const [quick, full] = both(before, after);
      expect(quick.changed).toBe(full.changed);
      expect(JSON.stringify(quick.changes) + highlightPage(quick)).not.toContain('\ufdd0');
    }),
    { numRuns },
  );
});

test('an edit among common parts is found without reading them, and highlighted in the whole page', () => {
  const page = (hour: string) => `${LONG.join('')}<p>Open at ${hour}</p><p><img data-src=/late.png>${prose('Fir')}</p>`;
  const [quick, full] = both(page('nine'), page('ten'));
  expect(quick.after.source.length).toBeLessThan(full.after.source.length / 5);
  expect(quick.changes).toEqual(full.changes);
  expect(standalonePage(quick)).toBe(standalonePage(full));
  expect(standalonePage(quick)).toContain('<img src="/late.png"');
});

test('an edit in one copy of a repeated text leaves the other copies unread', () => {
  const page = (third: string) =>
    [1, 2, 3, 4, 5].map((n) => `<p>${prose(`Part ${n}`)}</p><p>${prose('Fir')}${n === 3 ? third : ''}</p>`).join('');
  const [quick, full] = both(page(''), page('Felled.'));
  expect(quick.after.source.match(/Fir is/g)).toHaveLength(12);
  expect(standalonePage(quick)).toBe(standalonePage(full));
});

test('a row whose name was folded is still named', () => {
  const page = (price: number) => `<table><tr><td>${LONG[0]}<td>${price}<tr><td>${LONG[4]}<td>1</table>`;
  const [quick, full] = both(page(5), page(7));
  expect(quick.unfold).toBeDefined();
  expect(quick.changes).toEqual(full.changes);
});

test.each([
  ['a new base for the links in them', (side) => `<base href=/${side}/><p><a href=x>${prose('Oak')}</a></p>`],
  ['a strike around them', (side) => `${side ? '<s>' : ''}${LONG[0]}`],
  ['a title', (side) => `<title>${side}</title>${LONG[0]}`],
  [
    'text after markup in an attribute',
    (side) => `<div><i title="<div>">${prose('Oak')}</i></div><p>${side}</p><i title="">`,
  ],
])('common parts do not hide %s', (_name, page) => {
  expect(both(page(0), page(1))[0].changed).toBe(true);
});

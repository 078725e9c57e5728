import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseXml } from '../../../shared/formats/xml-tree.ts';
import { hashOf } from '../../../shared/hash.ts';
import { select } from '../../../shared/html/select.ts';
import { attributeOf, parsePage, textOf } from '../../../shared/html/tree.ts';
import { recipeKey, resultOf } from '../../../shared/pluck/check/check.ts';
import { EXPORTS } from '../../../shared/pluck/output/exports.ts';
import { renderTemplate } from '../../../shared/pluck/output/fill-template.ts';
import { parseTemplate, withTargetRenamed } from '../../../shared/pluck/output/parse-template.ts';
import { storiesOf } from '../../../shared/pluck/output/shown-stories.ts';
import { DAY, HOUR } from '../../../shared/text/duration.ts';
import { checkSite } from '../../support/pluck-examples.ts';

const SITE = 'http://site.test';
const targetWith = (...fields: string[]) => ({
  name: 'plays',
  url: `${SITE}/`,
  selector: 'li',
  parts: fields.map((name) => ({ name, from: `.${name}` })),
});
const PLAYS = targetWith('title', 'url', 'date', 'seats');

/** Rows are written `title|path|date|seats`. */
function check(earlier, rows: string[], { target = PLAYS, after = HOUR } = {}) {
  const fields = target.parts.map(({ name }) => name);
  const items = rows.map((row) => {
    const written = row.split('|');
    return { values: fields.map((name, at) => (name === 'url' && written[at] ? SITE : '') + (written[at] ?? '')) };
  });
  return resultOf(target, { fields, items }, earlier, (earlier?.checked ?? 0) + after);
}
const newIn = (result, since = result.checked - 1) =>
  storiesOf({ target: PLAYS, result }, since).flatMap(({ isNew, headline, facts }) =>
    isNew ? [headline, ...facts.slice(0, 1)].join(' ') : [],
  );
const after = (...lists: string[][]) => lists.reduce((earlier, rows) => check(earlier, rows), undefined);
const hamlet = (...days: number[]) => days.map((day) => `Hamlet|/hamlet|${day} May|${days.length + day} seats`);

test.for<[string, string[][], string[]]>([
  ['a fourth date of a play', [hamlet(1, 2, 3), hamlet(1, 2, 3, 4)], ['Hamlet 4 May']],
  ['a date that follows one that is over', [hamlet(1, 2, 3), hamlet(2, 3, 4)], ['Hamlet 4 May']],
  [
    'one more of several links that differ only in an id and a token',
    [
      ['Get|/f?id=1&k=x7Kq92LmZp41', 'Get|/f?id=2&k=x7Kq92LmZp41'],
      ['Get|/f?id=3&k=b4Nn8Vc2Xs7d', 'Get|/f?id=1&k=b4Nn8Vc2Xs7d', 'Get|/f?id=2&k=b4Nn8Vc2Xs7d'],
    ],
    ['Get'],
  ],
  ['a second date', [hamlet(5), hamlet(4, 5)], ['Hamlet 4 May']],
  [
    'not a story whose age has changed',
    [
      ['A|/a|1 hour ago', 'B|/b'],
      ['A|/a|2 hours ago', 'B|/b'],
    ],
    [],
  ],
  ['not a story that was away for a refresh', [['A|/a', 'B|/b'], ['A|/a'], ['A|/a', 'B|/b']], []],
  ['a price that returns', [['$5'], ['$4'], ['$5']], ['$5']],
  [
    'a third equal row without a link',
    [
      ['Rain', 'Rain'],
      ['Rain', 'Rain', 'Rain'],
    ],
    ['Rain'],
  ],
  [
    'not a story whose link has another token',
    [
      ['A|/a?k=x7Kq92LmZp41', 'B|/b?k=Zr83hQw1Ty6v'],
      ['C|/c?k=Pq71mZx9Lk23', 'A|/a?k=b4Nn8Vc2Xs7d', 'B|/b?k=Hj5t9Rw3Qe1y'],
    ],
    ['C'],
  ],
  [
    'not a story with other tracking',
    [
      ['A|/a?utm_term=1', 'B|/b'],
      ['A|/a?utm_term=2', 'B|/b'],
    ],
    [],
  ],
  [
    'the same words with another id',
    [
      ['Minutes|/doc?id=7', 'B|/b'],
      ['Minutes|/doc?id=8', 'B|/b'],
    ],
    ['Minutes'],
  ],
])('new is %s', ([, lists, expected]) => expect(newIn(after(...lists))).toEqual(expected));

test('a story that has been gone for over a week is new again', () => {
  const forgotten = check(after(['A|/a', 'B|/b'], ['A|/a']), ['A|/a'], { after: 8 * DAY });
  expect(newIn(check(forgotten, ['A|/a', 'B|/b']))).toEqual(['B']);
});

test('picking again keeps the New marks, and adds none for what the old recipe missed', () => {
  const marked = after(['A|/a'], ['B|/b', 'A|/a']);
  const picked = check(marked, ['B|/b|x', 'A|/a|y', 'C|/c|z'], { target: targetWith('title', 'url', 'author') });
  expect(newIn(picked, 0)).toEqual(['B x']);
  expect(newIn(check(marked, ['Other|/list'], { target: targetWith('title', 'url') }), 0)).toEqual([]);
});

test('a counter in every link is learnt from a second load, and an issue number is not', async () => {
  let [loads, issue] = [0, 1];
  const page = () => `<li><a href="/a?n=${++loads}">A</a><li><a href="/paper?issue=${issue}">Paper</a>`;
  const target = { name: 'plays', url: `${SITE}/`, selector: 'li' };
  const first = await checkSite(target, undefined, page);
  const second = await checkSite(target, first, page);
  expect([newIn(second), second.updated, loads]).toEqual([[], first.updated, 3]);
  await checkSite(target, second, page);
  expect(loads).toBe(4);
  issue++;
  expect(newIn(await checkSite(target, second, page))).toEqual(['Paper']);
});

test('an id that differs on one link of several is not taken for a counter', async () => {
  let loads = 0;
  const page = () => [1, 2, 3 + loads++].map((id) => `<li><a href="/file?id=${id}">Download</a>`).join('');
  const target = { name: 'plays', url: `${SITE}/`, selector: 'li' };
  const result = await checkSite(target, await checkSite(target, undefined, page), page);
  expect([newIn(result), result.volatile]).toEqual([['Download'], undefined]);
});

test("a result of the first release keeps its items' times and their Atom ids", () => {
  const stored = { ...JSON.parse(readFileSync('test/fixtures/formats/pluck-1.json', 'utf8')), failure: undefined };
  const target = targetWith('title', 'url');
  // The release's key for a recipe, which decides whether its result is still the target's own.
  expect(recipeKey(target)).toBe(hashOf(JSON.stringify([target.url, null, null, 'li', target.parts])).toString(16));
  const earlier = { ...stored, recipe: recipeKey(target) };
  const [{ values, found }] = stored.items;
  const result = resultOf(target, { fields: stored.fields, items: [{ values }] }, earlier, stored.checked + HOUR);
  expect([newIn(result), result.updated]).toEqual([[], stored.updated]);
  const id = `urn:sitewake:pluck:plays:${found}:${hashOf(`${values[1]} ${values[0]}`).toString(16)}<`;
  for (const each of [earlier, result]) expect(EXPORTS.atom.write([{ target, result: each }], 0, 0)).toContain(id);
});

test('all exports hold the same items, whatever the lists before were', async () => {
  const part = (...choices: string[]) => fc.constantFrom('', ...choices);
  const row = fc
    .tuple(part('Hamlet', 'Lear'), part('/a', '/b', '/a?utm_source=x'), part('1 May', '2 May'), part('few'))
    .map((parts) => parts.join('|'));
  const template = parseTemplate('<pluck name=plays>title|url|date|seats\n</pluck>', 'list.txt', [PLAYS]);
  await fc.assert(
    fc.asyncProperty(fc.array(fc.array(row), { minLength: 1, maxLength: 4 }), async (lists) => {
      const result = after(...lists);
      const written = (format: string) => EXPORTS[format].write([{ target: PLAYS, result }], 0, 0);
      const rows = JSON.parse(written('json')).targets[0].items.map(({ title, url, date, seats }) => [
        title,
        url,
        date,
        seats,
      ]);
      const csv = written('csv').trim().split('\r\n').slice(1);
      expect(csv.map((line) => line.split(',').slice(1, -1))).toEqual(rows);
      const filled = await renderTemplate(template, {
        results: new Map([['plays', result]]),
        now: 0,
        sanitize: String,
      });
      expect(filled).toBe(rows.map((values) => `${values.join('|')}\n`).join(''));

      const stories = rows.map(([title, url, date, seats]) => `${title || date || seats || url} ${url}`).sort();
      const linkOf = (item, tag) =>
        select(item, tag)
          .map((link) => attributeOf(link, 'href'))
          .join()
          .replace(/^.*test\/$/, '');
      const leadOf = ({ childNodes }) =>
        childNodes
          .filter(({ nodeName }) => !/mark|small/.test(nodeName))
          .map(textOf)
          .join('');
      const listed = select(parsePage(written('html')), 'li');
      expect(listed.map((item) => `${leadOf(item)} ${linkOf(item, 'a')}`).sort()).toEqual(stories);
      const entries = select(parseXml(written('atom')), 'entry');
      expect(entries.map((entry) => `${textOf(select(entry, 'title')[0])} ${linkOf(entry, 'link')}`).sort()).toEqual(
        stories,
      );
      expect(new Set(entries.map((entry) => textOf(select(entry, 'id')[0]))).size).toBe(rows.length);

      // The same page again changes no identity.
      expect(check(result, lists.at(-1)).items).toEqual(result.items);
    }),
  );
});

test('a renamed target is renamed in the tags of a template, and nowhere else', () => {
  const template = 'news <PLUCK Name="News" limit=1>news</pluck><pluck name=newsy>x</pluck>';
  expect(withTargetRenamed(template, 'news', 'town')).toBe(
    'news <pluck Name=town limit=1>news</pluck><pluck name=newsy>x</pluck>',
  );
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareSnapshots } from '../../../shared/diff/compare.ts';
import type { Rules } from '../../../shared/diff/rules.ts';
import { highlightPage } from '../../../shared/diff/show/highlight.ts';
import { summarize } from '../../../shared/diff/show/summary.ts';
import { compareWithBaseline } from '../../../shared/watch/check/check.ts';
import { quoted, snapshot } from '../../support/compare.ts';
import { LARGE_PAGES } from '../../support/samples/large-pages.ts';

/** Makes a row large without giving the comparison more to read. */
const PADDING = `<!--${'-x'.repeat(700)}-->`;
const IDS = Array.from({ length: 800 }, (_, id) => id);
const row = (id: number, value = `Berth ${id}`) => `<tr><td>Boat ${id}${PADDING}</td><td>${value}</td></tr>`;
const table = (rows: string[]) => `<table><tr><th>Boat<th>State</tr>${rows.join('\n')}</table>`;
const ROWS = IDS.map((id) => row(id));
const compare = (before: string, after: string, rules?: Rules, whole = false) =>
  compareSnapshots(snapshot(before), snapshot(after), rules, { whole });

describe('a large page that mostly changed', () => {
  test.each(Object.entries(LARGE_PAGES))('is quoted and marked to its end, as %s', async (_name, { type, make }) => {
    const [before, after] = [make(1_100_000, 1), make(1_100_000, 2)];
    const comparison = await compareSnapshots(snapshot(before, type), snapshot(after, type));
    expect(comparison.changed).toBe(true);
    expect(comparison.after.passages.length).toBeLessThan(20_000);
    expect(comparison.changes.length).toBe(comparison.differences.length);
    expect(summarize(comparison).length).toBeLessThanOrEqual(200);
    const last = after
      .slice(-500)
      .match(/\b(?=\d*[a-z])\w{5,}\b/g)
      .at(-3);
    expect(comparison.changes.some((change) => change.after?.includes(last))).toBe(true);
    const html = highlightPage(comparison, { side: 'after' });
    expect(html).toContain(`data-sitewake-change="${comparison.changes.findLastIndex((change) => change.after)}"`);
    const unmarked = html.replace(
      /<style data-sitewake>[^<]*<\/style>|<\/?(?:ins|data)\b[^>]*>| data-sitewake-\w+="\w+"/g,
      '',
    );
    expect(unmarked === comparison.after.source).toBe(true);
  });
});

test('one edit in a large page is found and marked to the word', async () => {
  const comparison = await compare(table(ROWS), table(ROWS.with(700, row(700, 'Berth closed'))));
  expect(comparison.after.passages.length).toBeLessThan(30);
  expect(comparison.changes).toMatchObject([
    { before: 'Berth 700', after: 'Berth closed', context: 'Boat 700, State' },
  ]);
  expect(highlightPage(comparison)).toMatch(/Berth <del[^>]*>700 <\/del><ins[^>]*>closed<\/ins>/);
});

test('states that flip beside links are certain without reading the whole page', async () => {
  const page = (turn: number) =>
    table(
      IDS.map((id) => row(id, (id + turn) % 2 ? 'Moored' : 'At sea').replace(`Boat ${id}`, `<a href=/${id}>$&</a>`)),
    );
  const comparison = await compare(page(0), page(1));
  expect(comparison.changed).toBe(true);
  expect(comparison.after.passages.length).toBeLessThan(IDS.length);
});

test('a large page is unchanged when its rows only changed places and ages', async () => {
  const aged = (minutes: number) => IDS.map((id) => row(id, `Seen ${minutes} minutes ago`));
  expect((await compare(table(aged(3)), table(aged(4).reverse()))).changed).toBe(false);
});

test('an edit past the limit of detail is found, though all before it is noise', async () => {
  const aged = (minutes: number) => IDS.map((id) => row(id, `Seen ${minutes} minutes ago`));
  expect(quoted(await compare(table(aged(3)), table(aged(4).with(790, row(790, 'Sunk')))))).toContain('Sunk');
});

test('a row that passes a distant heading is a change', async () => {
  const rows = ROWS.with(400, '<tr><th colspan=2>Sold</tr>');
  expect((await compare(table(rows), table(rows.toSpliced(100, 1).toSpliced(700, 0, rows[100])))).changed).toBe(true);
});

describe('a large page with awaited words', () => {
  const check = (before: string[], after: string[], conditions: object) => {
    const watch = { url: 'https://shop.test/list/', name: 'Boats', conditions };
    return compareWithBaseline({ watch, state: {} }, snapshot(table(before)), snapshot(table(after)), 0);
  };

  test('is judged without reading the rows that stayed', async () => {
    const [before, after] = [ROWS.with(5, row(5, 'Sunk')), ROWS.with(5, row(5, 'Sunk')).with(700, row(700, 'Sunk'))];
    const { status, comparison } = await check(before, after, { appears: ['sunk'] });
    expect(status).toBe('changed');
    expect(comparison.after.passages.length).toBeLessThan(30);
    expect((await check(before, after, { disappears: ['sunk'] })).status).toBe('same');
  });

  test('is not alerted by hidden words past the limit of detail', async () => {
    const after = IDS.map((id) => row(id, id === 790 ? 'Quay <span hidden>Sunk</span>' : `Quay ${id}`));
    expect((await check(ROWS, after, { appears: ['sunk'] })).status).toBe('same');
  });
});

test('abridging never changes the verdict', async () => {
  const at = fc.nat(IDS.length - 1);
  const edit = fc.oneof(
    fc.tuple(at, at).map(
      ([from, to]) =>
        (rows) =>
          rows.toSpliced(from, 1).toSpliced(to, 0, ...rows.slice(from, from + 1)),
    ),
    at.map((cut) => (rows) => [...rows.slice(cut), ...rows.slice(0, cut)]),
    at.map((from) => (rows) => rows.map((each, index) => (index < from ? each : each.replace('<tr>', '<tr id=a>')))),
    at.map((from) => (rows) => rows.map((each, index) => (index < from ? each : each.replace('Berth', 'Quay')))),
    at.map((from) => (rows) => rows.toSpliced(from, 400)),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 2 }), fc.boolean(), async (edits, additionsOnly) => {
      const pages = [table(ROWS), table(edits.reduce((rows, each) => each(rows), ROWS)), { additionsOnly }] as const;
      expect((await compare(...pages)).changed).toBe((await compare(...pages, true)).changed);
    }),
    { numRuns: 12 },
  );
});

test('words that only leave a very long line are no addition', async () => {
  const line = LARGE_PAGES['one line'].make(250_000, 1);
  const shorter = line.replace(/ \w+(?= \w+$)/, '');
  expect((await compare(line, shorter)).changed).toBe(true);
  expect((await compare(line, shorter, { additionsOnly: true })).changed).toBe(false);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupChanges, RepeatedEdits } from '../../../shared/job/shared-changes.ts';

test('each change of each page is told exactly once, alone or with the pages that share it', () => {
  const keys = fc.subarray(['menu', 'footer', '=price', '=notice']);
  fc.assert(
    fc.property(fc.array(keys, { maxLength: 30, size: 'max' }), (pages) => {
      const told = groupChanges(new Map(pages.entries())).flatMap((group) =>
        group.pages.flatMap((page) => [...group.keys].map((key) => `${page} ${key}`)),
      );
      expect(told.sort()).toEqual(pages.flatMap((own, page) => own.map((key) => `${page} ${key}`)).sort());
    }),
  );
});

test('pages that were edited alike are compared only a few times, and one with a further edit always', async () => {
  const edits = new RepeatedEdits();
  const compared = [];
  for (let page = 0; page < 50; page++) {
    const source = (menu: string, rows: string) => `<h1>${page}</h1>\n<nav>\n${menu}\n</nav>\n${rows}`;
    const after = source('Home Jobs', page === 40 ? 'Low\nHigh' : 'High\nLow');
    await edits.keysOf(source('Home', 'High\nLow'), after, async () => compared.push(page) && ['menu']);
  }
  expect(compared).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 40]);
});

import { expect, test } from 'vitest';
import { compareSnapshots } from '../../../shared/diff/compare.ts';
import { onlyPriceChanges } from '../../../shared/watch/price/price-changes.ts';
import { snapshot } from '../../support/compare.ts';
import { productData } from '../../support/samples/product.ts';

const page = (price: number, isInStock: boolean, body: string) =>
  snapshot(`<title>Deck lamp</title>${productData(price, isInStock)}<h1>Deck lamp</h1>${body}`);

test.for([
  ['a count', page(129, true, '<p>€129<p>11 reviews'), page(89, true, '<p>€89<p>12 reviews'), ['89']],
  ['a count in its line', page(129, true, '<p>€129 and 11 reviews'), page(89, true, '<p>€89 and 12 reviews'), ['89']],
  [
    'raised cents',
    page(9.5, true, '<p>€9<sup>50</sup><p>No. 1'),
    page(9.25, true, '<p>€9<sup>25</sup><p>No. 2'),
    [expect.stringMatching(/25|²⁵/)],
  ],
  [
    'the stock',
    page(89, true, '<p>€89<p>In stock<p>No. 1'),
    page(89, false, '<p>€89<p>Sold out<p>No. 2'),
    ['Sold out'],
  ],
  ['no movement', page(89, true, '<p>€89<p>11 reviews'), page(89, true, '<p>€89<p>12 reviews'), []],
  ['a price in the markup alone', page(129, true, '<p>11 reviews'), page(89, true, '<p>12 reviews'), ['89']],
])('a price watch highlights only its price and stock: %s', async ([, before, after, added]) => {
  const { changes } = onlyPriceChanges(await compareSnapshots(before, after), { name: 'Lamp', track: 'price' });
  expect(changes.flatMap(({ pieces }) => pieces.flatMap(({ kind, text }) => (kind === 'added' ? text : [])))).toEqual(
    added,
  );
});

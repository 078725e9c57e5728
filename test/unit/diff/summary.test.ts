import { expect, test } from 'vitest';
import { summarize } from '../../../shared/diff/show/summary.ts';
import { compare } from '../../support/compare.ts';

test('a summary names the first change and counts the rest', () => {
  expect(summarize(compare('<p>Price: 149<h2>x</h2>', '<p>Price: 129<h2>x</h2><p>Sale'))).toBe(
    'Price: 149 → Price: 129 (and 1 more change)',
  );
});

test('a summary keeps a full stop with its word', () => {
  expect(summarize(compare('<p>It leaves at seven.', '<p>It leaves at eight.'))).toBe(
    'It leaves at seven. → It leaves at eight.',
  );
});

test('a summary names a card by its heading, and not by its picture', () => {
  const page = (price: number) =>
    ['Oak', 'Ash']
      .map((name, index) => `<div><img src=/${name}.png><h3>${name}</h3><p>${index ? price : 1}</div>`)
      .join('');
  expect(summarize(compare(page(5), page(7)))).toBe('Ash: 5 → 7');
});

test('a summary says whose a bare value is', () => {
  const page = (points: number) => `<table><tr><th>Team<th>Points<tr><td>York<td>38<tr><td>Leeds<td>${points}</table>`;
  expect(summarize(compare(page(40), page(43)))).toBe('Leeds, Points: 40 → 43');
});

test('a summary does not repeat a long start', () => {
  const comparison = compare('<p>The first ferry leaves at nine.', '<p>The first ferry leaves at ten.');
  expect(summarize(comparison)).toBe('The first ferry leaves at nine. → … ten.');
});

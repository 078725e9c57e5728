import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  rangeToRead,
  readUpTo,
  totalSize,
  trimHistory,
  unreadVersions,
  type WatchHistory,
  withVersion,
} from '../../../shared/watch/history.ts';
import { findTransientChanges } from '../../../shared/watch/transient-changes.ts';

const version = (at: number, summary?: string) => ({ at, size: 1, summary });

test('whatever is checked and read, history keeps to its cap and what is unread opens against the copy before it', () => {
  const event = fc.record({ kind: fc.constantFrom('change', 'noise', 'read'), size: fc.integer({ min: 1, max: 60 }) });
  const cap = { versions: 5, bytes: 150 };
  fc.assert(
    fc.property(fc.array(event, { maxLength: 40 }), fc.boolean(), (events, keepsQuiet) => {
      let history: WatchHistory = withVersion(undefined, version(1));
      let unread = false;
      events.forEach(({ kind, size }, index) => {
        const at = index + 2;
        const summary = kind === 'change' ? 'Changed' : undefined;
        if (kind === 'read') history = { ...history, readAt: readUpTo(history, rangeToRead(history)) };
        else history = trimHistory(withVersion(history, { at, size, summary }, keepsQuiet), cap);
        unread = kind === 'change' || (unread && kind === 'noise');

        const times = history.versions.map((each) => each.at);
        expect(times).toContain(history.readAt);
        if (kind !== 'read') expect(times.at(-1)).toBe(at);
        expect(times.length).toBeLessThanOrEqual(cap.versions);
        if (times.length > 3) expect(totalSize(history.versions)).toBeLessThanOrEqual(cap.bytes);
        expect(unreadVersions(history).length > 0).toBe(unread);
        if (!unread) return;
        expect(rangeToRead(history).from).toBe(times[times.indexOf(unreadVersions(history)[0].at) - 1]);
        if (!keepsQuiet) expect(rangeToRead(history).from).toBe(history.readAt);
      });
    }),
  );
});

/** The history after checks that found these prices. A pair is a movement that raised an alert. */
function priceHistory(prices: (number | [number, number])[], peak?: number) {
  return prices.reduce<WatchHistory>((history, price, index) => {
    const [before, value] = typeof price === 'number' ? [undefined, price] : price;
    const alert = before && { summary: 'Fell', movement: { before: { value: before }, after: { value } } };
    const next = withVersion(history, { at: index + 1, size: 1, value, ...alert }, true, { value: peak });
    return trimHistory(next, { versions: 4, bytes: 100 });
  }, undefined);
}

test.each([
  ['a quiet rise', priceHistory([89.99, 140, [140, 99]])],
  ['an unread fall', priceHistory([120, [120, 89.99], 140, [140, 99]])],
  ['small steps down from a peak', priceHistory([89.99, 140, 135, 130, [140, 99]], 140)],
  ['the cap is reached', priceHistory([89.99, 140, 130, [140, 99], 140, 120, 140, 110], 140)],
])('a fall from 140 to 99 opens as that after %s, and leaves nothing unread', (_, history) => {
  const range = rangeToRead(history);
  const values = [range.from, range.to].map((time) => history.versions.find(({ at }) => at === time).value);
  expect(values).toEqual([140, 99]);
  expect(unreadVersions({ ...history, readAt: readUpTo(history, range) })).toEqual([]);
});

test('a word that comes back opens against the copy that lacked it', () => {
  const history = { versions: [version(1), version(2), version(3, 'In stock')], readAt: 1 };
  expect(rangeToRead(history)).toEqual({ from: 2, to: 3 });
});

test('looking at a later change leaves an earlier unread one unread', () => {
  const history = { versions: [version(1), version(2, 'a'), version(3, 'b')], readAt: 1 };
  expect(readUpTo(history, { from: 2, to: 3 })).toBe(1);
  expect(readUpTo(history, { from: 1, to: 2 })).toBe(2);
});

test('a price that held for a while, and a row that was missing for a while, came and went', () => {
  expect(
    findTransientChanges([
      {
        at: 1,
        changes: [
          { kind: 'changed', before: '€10', after: '€7' },
          { kind: 'removed', before: 'Oars' },
        ],
      },
      { at: 2, changes: [{ kind: 'added', after: 'Here to stay' }] },
      {
        at: 3,
        changes: [
          { kind: 'changed', before: '€7', after: '€10' },
          { kind: 'added', after: 'Oars' },
        ],
      },
    ]),
  ).toEqual([
    { text: '€7', was: 'there', from: 1, until: 3 },
    { text: 'Oars', was: 'gone', from: 1, until: 3 },
  ]);
});

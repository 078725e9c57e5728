import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MINUTE } from '../../../shared/text/duration.ts';
import {
  formatTimeWindow,
  isAllowedTime,
  nextAllowedTime,
  parseTimeWindows,
} from '../../../shared/watch/time-windows.ts';

test.for([
  ['mon - fri 9-17:30', 'Mon-Fri 09:00-17:30'],
  ['9am to 5:30 PM, Monday to Friday', 'Mon-Fri 09:00-17:30'],
  ['weekdays: 9.00–17.30', 'Mon-Fri 09:00-17:30'],
  ['Fri-Mon', 'Mon, Fri-Sun'],
  ['22:00-6:00', 'Mon-Sun 22:00-06:00'],
  ['Tues, Thurs 8-12, 18-0; Sundays', 'Tue, Thu 08:00-12:00; Tue, Thu 18:00-24:00; Sun'],
])('"%s" means %s', ([text, meaning]) => {
  expect(parseTimeWindows(text).map(formatTimeWindow).join('; ')).toBe(meaning);
});

test.for([
  ['9-5', 'two ways'],
  ['1-5pm', 'two ways'],
  ['9:00-25:00', 'not a time of day'],
  ['Mon 9:00', 'neither a day nor a range'],
  ['Montag', 'not a day'],
  ['Mon 9-12, Tue 14-18', 'semicolon'],
  [';', 'no days or hours'],
])('"%s" is refused', ([text, message]) => {
  expect(() => parseTimeWindows(text)).toThrow(message);
});

// Berlin's clocks go from 02:00 to 03:00 on 29 March 2026, and back on 25 October.
test.for([
  ['Fri 22:00-06:00', '2026-01-10T05:59+01:00', '2026-01-10T05:59+01:00'],
  ['Fri 22:00-06:00', '2026-01-10T06:00+01:00', '2026-01-16T22:00+01:00'],
  ['Sun 22:00-06:00', '2026-01-12T03:00+01:00', '2026-01-12T03:00+01:00'],
  ['Mon-Fri 9-17', '2026-03-27T17:00+01:00', '2026-03-30T09:00+02:00'],
  ['Mon-Fri 9-17', '2026-10-23T17:00+02:00', '2026-10-26T09:00+01:00'],
  ['02:30-04:00', '2026-03-29T00:07+01:00', '2026-03-29T03:00+02:00'],
  ['02:10-02:20', '2026-03-29T00:07+01:00', '2026-03-30T02:10+02:00'],
  ['02:10-02:20', '2026-10-25T02:30+02:00', '2026-10-25T02:10+01:00'],
])('during %s, a check due at %s runs at %s', ([text, due, runs]) => {
  const limit = { during: parseTimeWindows(text), timeZone: 'Europe/Berlin' };
  expect(nextAllowedTime(limit, Date.parse(due))).toBe(Date.parse(runs));
});

test('around a change of the clocks, no allowed time is passed over', () => {
  const step = 15 * MINUTE;
  const quarter = fc.nat(95).map((quarters) => quarters * 15);
  const window = fc.record({ days: fc.subarray([0, 5, 6], { minLength: 1 }), from: quarter, to: quarter });
  const change = fc.constantFrom(
    ['America/New_York', '2026-03-07'],
    ['America/New_York', '2026-10-31'],
    ['Australia/Lord_Howe', '2026-04-04'],
    [undefined, '2026-03-28'],
  );
  fc.assert(
    fc.property(window, change, fc.nat(150), (each, [timeZone, day], steps) => {
      const limit = { during: [each], timeZone };
      const due = Date.parse(day) + steps * step;
      const next = nextAllowedTime(limit, due);
      expect(isAllowedTime(limit, next)).toBe(true);
      for (let at = due; at < next; at += 8 * step) expect(nextAllowedTime(limit, at)).toBe(next);
    }),
    { numRuns: 15 },
  );
});

import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { summarize } from '../../../shared/diff/show/summary.ts';
import cases from '../../fixtures/diff-cases.json' with { type: 'json' };
import modernCases from '../../fixtures/diff-modern-cases.json' with { type: 'json' };
import { compare, quoted } from '../../support/compare.ts';
import { faultsOf, readPairs } from '../../support/samples/page-pairs.ts';

const PAIRS = new URL('../../fixtures/pairs/', import.meta.url);

// All verdicts are model-labelled.
test.each([...cases, ...modernCases])(
  '$name: $expect',
  ({ old, new: now, expect: verdict, reports, spares, leads }) => {
    const comparison = compare(old, now);
    expect(comparison.changed).toBe(verdict === 'changed');
    expect(quoted(comparison)).toContain(reports ?? '');
    if (spares) expect(quoted(comparison)).not.toContain(spares);
    if (leads) expect(summarize(comparison)).toContain(leads);
  },
);

describe.each(readdirSync(PAIRS))('%s', (file) => {
  test.each(readPairs(readFileSync(new URL(file, PAIRS), 'utf8')))('$name', (pair) => {
    expect(faultsOf(pair)).toEqual([]);
  });
});

const LANGUAGES = 'en de fr es pt it nl sv da nb fi pl cs ru uk tr ro el hu hr bg id vi th hi fa he ar ja zh zh-TW ko';

test.each(LANGUAGES.split(' '))('silent on ages in %s', (language) => {
  const format = new Intl.RelativeTimeFormat(language);
  const page = (amount, unit) => `<p>Ferry news: ${format.format(-amount, unit)}</p>`;
  for (const unit of ['second', 'minute', 'hour', 'day', 'week', 'month', 'year']) {
    for (const amount of [1, 2, 5, 11, 21]) expect(compare(page(9, 'hour'), page(amount, unit)).changes).toEqual([]);
  }
});

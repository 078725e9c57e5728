import { groupBy } from '../../group-by.ts';
import type { Match } from '../../regex/matcher.ts';
import type { Captures } from '../captures.ts';
import { isAddressField } from '../target.ts';
import { type Lesson, NO_LESSON, tablesOf } from './lesson.ts';
import { meantBy } from './meant.ts';
import { lineOf, type Outline, type Spot } from './outline.ts';

const MOST_WRONG = 20;
const inOrder = new WeakMap<Outline, Spot[]>();

/** The innermost element around a row's field, counting fields from 0. */
export function spotOfField(outline: Outline, row: Match, field: number): Spot | undefined {
  const [start = -1, end = -1] = row.slice(2 * field + 2, 2 * field + 4);
  const spots = inOrder.get(outline) ?? [...outline.spots.values()].sort((a, b) => a.element.start - b.element.start);
  inOrder.set(outline, spots);
  let [low, high] = [0, spots.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((spots[middle] as Spot).element.start < start) low = middle + 1;
    else high = middle;
  }
  return lineOf(spots[low - 1]).find(({ element }) => element.end >= end);
}

/** The field that stands for the item. */
export function leadField(fields: readonly string[]): number {
  const title = fields.indexOf('title');
  return title >= 0
    ? title
    : Math.max(
        0,
        fields.findIndex((name) => !isAddressField(name)),
      );
}

/** Clicks that would give these captures, so that a stored or typed recipe can be refined by clicking too. */
export function lessonFrom(outline: Outline, { fields, rows }: Captures): Lesson {
  const lead = leadField(fields);
  const meant = (row: Match, field: number): Spot | undefined =>
    meantBy(outline, spotOfField(outline, row, field)?.element.start ?? -1);
  const offsetsOf = (spots: readonly (Spot | undefined)[]): number[] =>
    spots.flatMap((spot) => spot?.element.start ?? []);
  const found = rows.flatMap((row) => spotOfField(outline, row, lead) ?? []);
  const makes = groupBy(found, ({ kin }) => kin);
  if (makes.length === 0 || makes.length > 4) return NO_LESSON;
  const examples = offsetsOf(
    makes.flatMap((make) => offsetsOf([make[0], make.at(-1)]).map((at) => meantBy(outline, at))),
  );
  const others = fields.flatMap((name, field) => {
    const row = field !== lead && name !== 'url' && rows.find((each) => each[2 * field + 2] !== -1);
    return row ? offsetsOf([meant(row, field)]) : [];
  });
  const lesson = { examples, fields: others, wrong: [] };
  const known = new Set(found);
  const extra = tablesOf(outline, lesson).flatMap(({ anchors }) => anchors.filter((anchor) => !known.has(anchor)));
  return extra.length <= MOST_WRONG && extra.length < found.length ? { ...lesson, wrong: offsetsOf(extra) } : lesson;
}

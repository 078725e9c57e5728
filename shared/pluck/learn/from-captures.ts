import { groupBy } from '../../group-by.ts';
import type { RegexMatch } from '../../regex/matcher.ts';
import type { Captures } from '../check/captures.ts';
import { isAddressField } from '../target.ts';
import { type Annotations, induceTables, NO_ANNOTATIONS } from './annotations.ts';
import { clickTarget } from './click-target.ts';
import { ancestorsOrSelf, type IndexedElement, type PageIndex } from './page/page-index.ts';

const MOST_WRONG = 20;
const inOrder = new WeakMap<PageIndex, IndexedElement[]>();

/** The innermost element around a row's field, counting fields from 0. */
export function elementOfField(outline: PageIndex, row: RegexMatch, field: number): IndexedElement | undefined {
  const [start = -1, end = -1] = row.slice(2 * field + 2, 2 * field + 4);
  const spots = inOrder.get(outline) ?? [...outline.spots.values()].sort((a, b) => a.element.start - b.element.start);
  inOrder.set(outline, spots);
  let [low, high] = [0, spots.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((spots[middle] as IndexedElement).element.start < start) low = middle + 1;
    else high = middle;
  }
  return ancestorsOrSelf(spots[low - 1]).find(({ element }) => element.end >= end);
}

/** The field that stands for the item. */
export function keyFieldOf(fields: readonly string[]): number {
  const title = fields.indexOf('title');
  return title >= 0
    ? title
    : Math.max(
        0,
        fields.findIndex((name) => !isAddressField(name)),
      );
}

/** Clicks that would give these captures, so that a stored or typed recipe can be refined by clicking too. */
export function annotationsFrom(outline: PageIndex, { fields, rows }: Captures): Annotations {
  const lead = keyFieldOf(fields);
  const meant = (row: RegexMatch, field: number): IndexedElement | undefined =>
    clickTarget(outline, elementOfField(outline, row, field)?.element.start ?? -1);
  const offsetsOf = (spots: readonly (IndexedElement | undefined)[]): number[] =>
    spots.flatMap((spot) => spot?.element.start ?? []);
  const found = rows.flatMap((row) => elementOfField(outline, row, lead) ?? []);
  const makes = groupBy(found, ({ kin }) => kin);
  if (makes.length === 0 || makes.length > 4) return NO_ANNOTATIONS;
  const examples = offsetsOf(
    makes.flatMap((make) => offsetsOf([make[0], make.at(-1)]).map((at) => clickTarget(outline, at))),
  );
  const others = fields.flatMap((name, field) => {
    const row = field !== lead && name !== 'url' && rows.find((each) => each[2 * field + 2] !== -1);
    return row ? offsetsOf([meant(row, field)]) : [];
  });
  const lesson = { examples, fields: others, wrong: [] };
  const known = new Set(found);
  const extra = induceTables(outline, lesson).flatMap(({ anchors }) => anchors.filter((anchor) => !known.has(anchor)));
  return extra.length <= MOST_WRONG && extra.length < found.length ? { ...lesson, wrong: offsetsOf(extra) } : lesson;
}

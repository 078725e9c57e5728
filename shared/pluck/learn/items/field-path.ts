import { ancestorAt, ancestorsOrSelf, CELL_TAG, type IndexedElement } from '../page/page-index.ts';
import type { ItemList } from './find-list.ts';

/** The way from an item's element to one of its fields. */
export interface FieldPath {
  /** Whether it starts inside the item, or at one of the siblings after it (as `<dd>` does) or before it. */
  readonly side: 0 | 1 | -1;
  /** The example's own elements, downward, each with its place among those that look like it. */
  readonly steps: readonly { readonly model: IndexedElement; readonly rank: number }[];
}

const FARTHEST_SIBLING = 12;

export function itemElementsOf({ anchors, level }: ItemList): IndexedElement[] {
  return anchors.map((anchor) => ancestorAt(anchor, level));
}

function lookingLike(model: IndexedElement, spots: readonly IndexedElement[]): IndexedElement[] {
  const sameTag = spots.filter(({ tag }) => tag === model.tag);
  if (CELL_TAG.test(model.tag)) return sameTag;
  if (model.traits.length === 0) return sameTag.filter(({ traits }) => traits.length === 0);
  const likeness = sameTag.map(({ traits }) => traits.filter((trait) => model.traits.includes(trait)).length);
  const best = likeness.reduce((a, b) => Math.max(a, b), 1);
  return sameTag.filter((_, index) => likeness[index] === best);
}

/** The siblings between an item and the next one on that side, the nearest first. */
function neighbours(item: IndexedElement, side: number, items: ReadonlySet<IndexedElement>): IndexedElement[] {
  const found: IndexedElement[] = [];
  for (let distance = 1; distance <= FARTHEST_SIBLING; distance++) {
    const sibling = item.parent?.children[item.index + side * distance];
    if (!sibling || items.has(sibling)) break;
    found.push(sibling);
  }
  return found;
}

/** Undefined when `spot` belongs to no item. */
export function pathTo(spot: IndexedElement, items: ReadonlySet<IndexedElement>): FieldPath | undefined {
  const line = ancestorsOrSelf(spot);
  const stepsFrom = (level: number, first?: readonly IndexedElement[]): FieldPath['steps'] =>
    line
      .slice(0, level)
      .reverse()
      .map((model, step) => {
        const rivals = (step === 0 && first) || (model.parent?.children ?? []);
        return { model, rank: lookingLike(model, rivals).indexOf(model) };
      });
  const inside = line.findIndex((each) => items.has(each));
  if (inside >= 0) return { side: 0, steps: stepsFrom(inside) };

  for (const [level, beside] of line.entries()) {
    const row = beside.parent?.children.filter((sibling) => items.has(sibling)) ?? [];
    const [first, last] = [row[0], row.at(-1)];
    if (!first || !last) continue;
    // Between two items, it could belong to either. The ends of the list tell which.
    const has = (item: IndexedElement, side: number): boolean =>
      lookingLike(beside, neighbours(item, side, items)).length > 0;
    const side = has(first, -1) && !has(last, 1) ? -1 : 1;
    const rivals = row.map((item) => neighbours(item, side, items)).find((near) => near.includes(beside));
    return rivals && { side, steps: stepsFrom(level + 1, rivals) };
  }
  return undefined;
}

export function followPath(
  { side, steps }: FieldPath,
  item: IndexedElement,
  items: ReadonlySet<IndexedElement>,
): IndexedElement | undefined {
  let spot: IndexedElement | undefined = item;
  for (const [step, { model, rank }] of steps.entries()) {
    const choices: readonly IndexedElement[] =
      step === 0 && side ? neighbours(item, side, items) : (spot?.children ?? []);
    spot = lookingLike(model, choices)[rank];
  }
  return spot;
}

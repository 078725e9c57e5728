import type { List } from './list.ts';
import { above, CELL_TAG, lineOf, type Spot } from './outline.ts';

/** The way from an item's element to one of its fields. */
export interface Route {
  /** Whether it starts inside the item, or at one of the siblings after it (as `<dd>` does) or before it. */
  readonly side: 0 | 1 | -1;
  /** The example's own elements, downward, each with its place among those that look like it. */
  readonly steps: readonly { readonly model: Spot; readonly rank: number }[];
}

const FARTHEST_SIBLING = 12;

export function itemsOf({ anchors, level }: List): Spot[] {
  return anchors.map((anchor) => above(anchor, level));
}

function lookingLike(model: Spot, spots: readonly Spot[]): Spot[] {
  const sameTag = spots.filter(({ tag }) => tag === model.tag);
  if (CELL_TAG.test(model.tag)) return sameTag;
  if (model.traits.length === 0) return sameTag.filter(({ traits }) => traits.length === 0);
  const likeness = sameTag.map(({ traits }) => traits.filter((trait) => model.traits.includes(trait)).length);
  const best = likeness.reduce((a, b) => Math.max(a, b), 1);
  return sameTag.filter((_, index) => likeness[index] === best);
}

/** The siblings between an item and the next one on that side, the nearest first. */
function neighbours(item: Spot, side: number, items: ReadonlySet<Spot>): Spot[] {
  const found: Spot[] = [];
  for (let distance = 1; distance <= FARTHEST_SIBLING; distance++) {
    const sibling = item.parent?.children[item.index + side * distance];
    if (!sibling || items.has(sibling)) break;
    found.push(sibling);
  }
  return found;
}

/** Undefined when `spot` belongs to no item. */
export function routeTo(spot: Spot, items: ReadonlySet<Spot>): Route | undefined {
  const line = lineOf(spot);
  const stepsFrom = (level: number, first?: readonly Spot[]): Route['steps'] =>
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
    const has = (item: Spot, side: number): boolean => lookingLike(beside, neighbours(item, side, items)).length > 0;
    const side = has(first, -1) && !has(last, 1) ? -1 : 1;
    const rivals = row.map((item) => neighbours(item, side, items)).find((near) => near.includes(beside));
    return rivals && { side, steps: stepsFrom(level + 1, rivals) };
  }
  return undefined;
}

export function follow({ side, steps }: Route, item: Spot, items: ReadonlySet<Spot>): Spot | undefined {
  let spot: Spot | undefined = item;
  for (const [step, { model, rank }] of steps.entries()) {
    const choices: readonly Spot[] = step === 0 && side ? neighbours(item, side, items) : (spot?.children ?? []);
    spot = lookingLike(model, choices)[rank];
  }
  return spot;
}

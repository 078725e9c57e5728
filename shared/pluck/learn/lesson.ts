import { groupBy } from '../../group-by.ts';
import { type FieldClick, type Table, tableOf } from './columns.ts';
import { cousinsOf } from './cousins.ts';
import { findList } from './list.ts';
import { meantBy } from './meant.ts';
import { hasOwnWords, lineOf, type Outline, type Spot } from './outline.ts';
import { follow, itemsOf, routeTo } from './route.ts';

/** What the user has shown by clicking, as the offsets of start tags. */
export interface Lesson {
  readonly examples: readonly number[];
  readonly fields: readonly number[];
  readonly wrong: readonly number[];
}

export const NO_LESSON: Lesson = { examples: [], fields: [], wrong: [] };

export interface Move {
  readonly kind: 'example' | 'confirm' | 'missing' | 'wrong' | 'field' | 'unfield';
  readonly spot: Spot;
}

/** One table for each make of item among the examples. */
export function tablesOf(outline: Outline, lesson: Lesson): Table[] {
  const spotsAt = (offsets: readonly number[]): Spot[] => offsets.flatMap((offset) => outline.spots.get(offset) ?? []);
  const wrong = spotsAt(lesson.wrong);
  const lists = groupBy(spotsAt(lesson.examples), ({ kin }) => kin).map((kin) => findList(outline, kin, wrong));
  for (const kin of cousinsOf(lists)) {
    if (wrong.some((spot) => spot.kin === kin[0]?.kin)) continue;
    // They are known one by one, so only the level of their items is left to find.
    const { level } = findList(outline, kin.slice(0, 2), []);
    lists.push({ anchors: kin, level, tests: [] });
  }
  const items = new Set(lists.flatMap(itemsOf));
  const clicks = spotsAt(lesson.fields).map((spot): FieldClick => {
    const isAround = [...items].some(({ parent }) => parent === spot);
    return { spot, route: isAround ? undefined : routeTo(spot, items) };
  });
  return lists.map((list) => tableOf(outline, list, clicks));
}

/** What a click on the element at `offset` would do. The builder says so before the click. */
export function moveAt(outline: Outline, lesson: Lesson, tables: readonly Table[], offset: number): Move | undefined {
  const spot = meantBy(outline, offset);
  if (!spot) return undefined;
  if (lesson.examples.length === 0) return { kind: 'example', spot };
  if (lesson.wrong.includes(spot.element.start)) return { kind: 'missing', spot };
  if (tables.some(({ anchors }) => anchors.includes(spot))) {
    // People give a second example even when the first was enough.
    const isEarly = lesson.examples.length + lesson.fields.length + lesson.wrong.length === 1;
    return { kind: isEarly ? 'confirm' : 'wrong', spot };
  }
  const column = tables
    .flatMap(({ columns }) => columns)
    .find(({ click, cells }) => click !== undefined && cells.some((cell) => cell?.spot === spot));
  if (column) return { kind: 'unfield', spot: outline.spots.get(column.click ?? -1) ?? spot };
  return { kind: tables.some((table) => isFieldOf(table, spot)) ? 'field' : 'missing', spot };
}

function isFieldOf(table: Table, spot: Spot): boolean {
  const items = itemsOf(table);
  const all = new Set(items);
  const [anchor] = table.anchors as [Spot];
  if (hasOwnWords(spot) && items.some(({ parent }) => parent === spot)) return true;
  const route = routeTo(spot, all);
  if (!route) return false;
  const signature = (from: Spot, depth: number): string[] =>
    lineOf(from)
      .slice(0, depth)
      .map(({ tag, traits }, step) => tag + (step < table.level && route.side ? traits.join('') : ''));
  const isBuiltAlike = signature(spot, table.level + 1).join() === signature(anchor, table.level + 1).join();
  // Within an item, something built like an item is one of a nested list.
  if (route.side === 0) return !(isBuiltAlike && table.level > 0 && route.steps.length > table.level);
  const holders = items.filter((item) => follow(route, item, all)).length;
  const isInner = route.steps.length > table.level + 1;
  const hasSameLooks = spot.kin === anchor.kin && lineOf(spot)[table.level]?.traits.length;
  return holders * 2 > items.length && !(isBuiltAlike && (isInner || hasSameLooks));
}

export function afterMove({ examples, fields, wrong }: Lesson, { kind, spot }: Move): Lesson {
  const offset = spot.element.start;
  const without = (offsets: readonly number[]): number[] => offsets.filter((other) => other !== offset);
  if (kind === 'field') return { examples, wrong, fields: [...without(fields), offset] };
  if (kind === 'unfield') return { examples, wrong, fields: without(fields) };
  if (kind !== 'wrong') return { fields, examples: [...examples, offset], wrong: without(wrong) };
  return without(examples).length > 0 ? { fields, examples: without(examples), wrong: [...wrong, offset] } : NO_LESSON;
}

import { groupBy } from '../../group-by.ts';
import { clickTarget } from './click-target.ts';
import { type FieldClick, type ItemTable, tableOf } from './items/columns.ts';
import { followPath, itemElementsOf, pathTo } from './items/field-path.ts';
import { findList } from './items/find-list.ts';
import { findAtOtherPaths } from './items/other-paths.ts';
import { ancestorsOrSelf, hasOwnText, type IndexedElement, type PageIndex } from './page/page-index.ts';

/** What the user has shown by clicking, as the offsets of start tags. */
export interface Annotations {
  readonly examples: readonly number[];
  readonly fields: readonly number[];
  readonly wrong: readonly number[];
}

export const NO_ANNOTATIONS: Annotations = { examples: [], fields: [], wrong: [] };

export interface ClickAction {
  readonly kind: 'example' | 'confirm' | 'missing' | 'wrong' | 'field' | 'unfield';
  readonly spot: IndexedElement;
}

/** One table for each make of item among the examples. */
export function induceTables(outline: PageIndex, lesson: Annotations): ItemTable[] {
  const spotsAt = (offsets: readonly number[]): IndexedElement[] =>
    offsets.flatMap((offset) => outline.spots.get(offset) ?? []);
  const wrong = spotsAt(lesson.wrong);
  const lists = groupBy(spotsAt(lesson.examples), ({ kin }) => kin).map((kin) => findList(outline, kin, wrong));
  for (const kin of findAtOtherPaths(lists)) {
    if (wrong.some((spot) => spot.kin === kin[0]?.kin)) continue;
    // They are known one by one, so only the level of their items is left to find.
    const { level } = findList(outline, kin.slice(0, 2), []);
    lists.push({ anchors: kin, level, tests: [] });
  }
  const items = new Set(lists.flatMap(itemElementsOf));
  const clicks = spotsAt(lesson.fields).map((spot): FieldClick => {
    const isAround = [...items].some(({ parent }) => parent === spot);
    return { spot, route: isAround ? undefined : pathTo(spot, items) };
  });
  return lists.map((list) => tableOf(outline, list, clicks));
}

/** What a click on the element at `offset` would do. The builder says so before the click. */
export function actionAt(
  outline: PageIndex,
  lesson: Annotations,
  tables: readonly ItemTable[],
  offset: number,
): ClickAction | undefined {
  const spot = clickTarget(outline, offset);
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

function isFieldOf(table: ItemTable, spot: IndexedElement): boolean {
  const items = itemElementsOf(table);
  const all = new Set(items);
  const [anchor] = table.anchors as [IndexedElement];
  if (hasOwnText(spot) && items.some(({ parent }) => parent === spot)) return true;
  const route = pathTo(spot, all);
  if (!route) return false;
  const signature = (from: IndexedElement, depth: number): string[] =>
    ancestorsOrSelf(from)
      .slice(0, depth)
      .map(({ tag, traits }, step) => tag + (step < table.level && route.side ? traits.join('') : ''));
  const isBuiltAlike = signature(spot, table.level + 1).join() === signature(anchor, table.level + 1).join();
  // Within an item, something built like an item is one of a nested list.
  if (route.side === 0) return !(isBuiltAlike && table.level > 0 && route.steps.length > table.level);
  const holders = items.filter((item) => followPath(route, item, all)).length;
  const isInner = route.steps.length > table.level + 1;
  const hasSameLooks = spot.kin === anchor.kin && ancestorsOrSelf(spot)[table.level]?.traits.length;
  return holders * 2 > items.length && !(isBuiltAlike && (isInner || hasSameLooks));
}

export function applyAction({ examples, fields, wrong }: Annotations, { kind, spot }: ClickAction): Annotations {
  const offset = spot.element.start;
  const without = (offsets: readonly number[]): number[] => offsets.filter((other) => other !== offset);
  if (kind === 'field') return { examples, wrong, fields: [...without(fields), offset] };
  if (kind === 'unfield') return { examples, wrong, fields: without(fields) };
  if (kind !== 'wrong') return { fields, examples: [...examples, offset], wrong: without(wrong) };
  return without(examples).length > 0
    ? { fields, examples: without(examples), wrong: [...wrong, offset] }
    : NO_ANNOTATIONS;
}

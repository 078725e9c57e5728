import { groupBy } from '../../group-by.ts';
import { clickTarget } from './click-target.ts';
import { type FieldClick, type ItemTable, tableOf } from './items/columns.ts';
import { followPath, itemElementsOf, pathTo } from './items/field-path.ts';
import { findList, type InducedList } from './items/find-list.ts';
import { areHeadingsOver, groupHeadings } from './items/group-headings.ts';
import { findAtOtherPaths } from './items/other-paths.ts';
import { hasOwnText, type PageIndex, pathToRoot, type TagNode } from './page/page-index.ts';

/** The user's clicks, as source offsets of start tags: positive examples, extra fields and negative examples. */
export interface ExampleClicks {
  readonly examples: readonly number[];
  readonly fields: readonly number[];
  readonly wrong: readonly number[];
}

export const NO_ANNOTATIONS: ExampleClicks = { examples: [], fields: [], wrong: [] };

export interface ClickAction {
  readonly kind: 'example' | 'confirm' | 'missing' | 'wrong' | 'field' | 'unfield' | 'regroup';
  readonly node: TagNode;
}

/** Wrapper induction: finds the items and fields that the clicks stand for, one table for each tag path. */
export function induceTables(page: PageIndex, annotations: ExampleClicks): ItemTable[] {
  const nodesAt = (offsets: readonly number[]): TagNode[] => offsets.flatMap((offset) => page.nodes.get(offset) ?? []);
  const wrong = nodesAt(annotations.wrong);
  const lists = groupBy(nodesAt(annotations.examples), ({ samePath }) => samePath).map((samePath) =>
    findList(page, samePath, wrong),
  );
  for (const samePath of findAtOtherPaths(lists)) {
    if (wrong.some((node) => node.samePath === samePath[0]?.samePath)) continue;
    // These key nodes are all known already, so only their item level is needed.
    const { level } = findList(page, samePath.slice(0, 2), []);
    lists.push({ keyNodes: samePath, level, conditions: [] });
  }
  // Only repetition shows where an item ends, so a lone one, such as a lead story, takes its level from the other lists.
  for (const [index, list] of lists.entries()) {
    const level = list.keyNodes.length === 1 ? levelLike(list, lists) : list.level;
    lists[index] = { ...list, level };
  }
  const items = new Set(lists.flatMap(itemElementsOf));
  const clicks = nodesAt(annotations.fields).map((node): FieldClick => {
    const isAround = [...items].some(({ parent }) => parent === node);
    return { node, path: isAround ? undefined : pathTo(node, items), headings: groupHeadings(page, node, lists) };
  });
  return lists.map((list) => tableOf(page, list, clicks));
}

/** The highest level of a lone key node that is within the other lists' item level and holds none of their items. */
function levelLike(lone: InducedList, lists: readonly InducedList[]): number {
  const others = lists.filter((list) => list !== lone);
  const shared = new Set(others.flatMap(({ keyNodes }) => [keyNodes[0], keyNodes.at(-1)].flatMap(pathToRoot)));
  const own = pathToRoot(lone.keyNodes[0]).findIndex((node) => shared.has(node)) - 1;
  return Math.max(lone.level, Math.min(own, others.find(({ keyNodes }) => keyNodes.length > 1)?.level ?? 0));
}

/** What a click on the element at `offset` would do. The builder says so before the click. */
export function actionAt(
  page: PageIndex,
  annotations: ExampleClicks,
  tables: readonly ItemTable[],
  offset: number,
): ClickAction | undefined {
  const node = clickTarget(page, offset);
  if (!node) return undefined;
  if (annotations.examples.length === 0) return { kind: 'example', node };
  if (annotations.wrong.includes(node.element.start)) return { kind: 'missing', node };
  if (tables.some(({ keyNodes }) => keyNodes.includes(node))) {
    // People give a second example even when the first was enough.
    const isEarly = annotations.examples.length + annotations.fields.length + annotations.wrong.length === 1;
    return { kind: isEarly ? 'confirm' : 'wrong', node };
  }
  const column = tables
    .flatMap(({ columns }) => columns)
    .find(({ click, cells }) => click !== undefined && cells.some((cell) => cell?.node === node));
  if (column) return { kind: 'unfield', node: page.nodes.get(column.click ?? -1) ?? node };
  if (groupHeadings(page, node, tables)) return { kind: 'field', node };
  if (annotations.fields.length === 0 && areHeadingsOver(page, tables, node)) return { kind: 'regroup', node };
  return { kind: tables.some((table) => isFieldOf(table, node)) ? 'field' : 'missing', node };
}

function isFieldOf(table: ItemTable, node: TagNode): boolean {
  const items = itemElementsOf(table);
  const all = new Set(items);
  const [keyNode] = table.keyNodes as [TagNode];
  if (hasOwnText(node) && items.some(({ parent }) => parent === node)) return true;
  const path = pathTo(node, all);
  if (!path) return false;
  const signature = (from: TagNode, depth: number): string[] =>
    pathToRoot(from)
      .slice(0, depth)
      .map(({ tag, features }, step) => tag + (step < table.level && path.side ? features.join('') : ''));
  const hasSameStructure = signature(node, table.level + 1).join() === signature(keyNode, table.level + 1).join();
  // An element inside an item that has an item's structure belongs to a nested list.
  if (path.side === 0) return !(hasSameStructure && table.level > 0 && path.steps.length > table.level);
  const carriers = items.filter((item) => followPath(path, item, all)).length;
  const isInner = path.steps.length > table.level + 1;
  const hasSameSignature = node.samePath === keyNode.samePath && pathToRoot(node)[table.level]?.features.length;
  return carriers * 2 > items.length && !(hasSameStructure && (isInner || hasSameSignature));
}

export function applyAction({ examples, fields, wrong }: ExampleClicks, { kind, node }: ClickAction): ExampleClicks {
  const offset = node.element.start;
  const without = (offsets: readonly number[]): number[] => offsets.filter((other) => other !== offset);
  if (kind === 'field') return { examples, wrong, fields: [...without(fields), offset] };
  // The headings were clicked first. They become a field of the items under them.
  if (kind === 'regroup') return { examples: [offset], fields: examples.slice(0, 1), wrong: [] };
  if (kind === 'unfield') return { examples, wrong, fields: without(fields) };
  if (kind !== 'wrong') return { fields, examples: [...examples, offset], wrong: without(wrong) };
  return without(examples).length > 0
    ? { fields, examples: without(examples), wrong: [...wrong, offset] }
    : NO_ANNOTATIONS;
}

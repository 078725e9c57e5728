import { select } from '../../../html/select.ts';
import { lastBefore, siblingOf } from '../../check/selector.ts';
import type { Recipe } from '../../target.ts';
import type { FieldColumn, ItemTable } from '../items/columns.ts';
import type { ItemCondition } from '../items/conditions.ts';
import { itemElementsOf } from '../items/field-path.ts';
import { ancestorAt, CELL_TAG, type PageIndex, pathToRoot, type TagNode } from '../page/page-index.ts';
import { rarestFeature } from './tag-pattern.ts';

/** A selector of `depth` levels for `nodes`. `withPositions` adds each `:nth-of-type` that they share. */
function pathOf(
  page: PageIndex,
  nodes: readonly TagNode[],
  depth: number,
  withPositions: boolean,
  conditions: readonly ItemCondition[] = [],
): string {
  let path = '';
  for (let step = 0; step < depth; step++) {
    const here = [...new Set(nodes.map((node) => ancestorAt(node, step)))];
    const [sample] = here as [TagNode];
    const hasSameTagSiblings = sample.parent?.children.some((other) => other !== sample && other.tag === sample.tag);
    const hasPosition =
      hasSameTagSiblings && (withPositions || CELL_TAG.test(sample.tag)) && here.every(({ nth }) => nth === sample.nth);
    const qualifiers = new Set([
      rarestFeature(page, here) ?? '',
      ...conditions.filter(({ level }) => level === step).map(({ css }) => css),
      hasPosition ? `:nth-of-type(${sample.nth + 1})` : '',
    ]);
    const isDirect = here.every(({ element, parent }) => element.parentNode === parent?.element);
    path = `${step + 1 < depth ? (isDirect ? ' > ' : ' ') : ''}${sample.tag}${[...qualifiers].join('')}${path}`;
  }
  return path;
}

/** The first choice with the fewest errors. */
function bestOf(choices: Iterable<string>, errorsOf: (choice: string) => number): string {
  let best = { choice: '', errors: Infinity };
  for (const choice of choices) {
    const errors = errorsOf(choice);
    if (errors < best.errors) best = { choice, errors };
    if (errors === 0) break;
  }
  return best.choice;
}

const depths = (most: number): number[] => Array.from({ length: most }, (_, index) => index + 1);

function itemSelector(page: PageIndex, table: ItemTable): string {
  const items = itemElementsOf(table);
  const wanted = new Set(items.map(({ element }) => element));
  const conditions = table.conditions.map((condition) => ({ ...condition, level: condition.level - table.level }));
  const having = table.level > 0 ? `:has(${pathOf(page, table.keyNodes, table.level, false, table.conditions)})` : '';
  function* choices(): Iterable<string> {
    for (const withPositions of [false, true]) {
      for (const depth of depths(Math.min(12, pathToRoot(items[0]).length))) {
        const path = pathOf(page, items, depth, withPositions, conditions);
        yield* new Set([path, path + having, path + having.replace('(', '(> ')]);
      }
    }
  }
  return bestOf(choices(), (selector) => {
    const found = select(page.tree, selector);
    return found.length + wanted.size - 2 * found.filter((element) => wanted.has(element)).length;
  });
}

/** For a field that stands before its item, as a group's heading does. */
function precedingPart(page: PageIndex, items: readonly TagNode[], { cells }: FieldColumn): string {
  const nodes = [...new Set(cells.flatMap((cell) => cell?.node ?? []))];
  const choices = depths(Math.min(8, pathToRoot(nodes[0]).length)).map((depth) => pathOf(page, nodes, depth, false));
  const path = bestOf(choices, (selector) => {
    const found = select(page.tree, selector);
    return items.filter(
      ({ element }, row) => lastBefore(found, element.start, ({ start }) => start) !== cells[row]?.node.element,
    ).length;
  });
  return `^ ${path}`;
}

/** Undefined for a field that a selector cannot reach. */
function partOf(page: PageIndex, items: readonly TagNode[], column: FieldColumn): string | undefined {
  const { cells, attribute, isHeading } = column;
  const index = cells.findIndex(Boolean);
  const nodes = cells.flatMap((cell) => cell?.node ?? []);
  const ancestors = pathToRoot(nodes[0]);
  const item = items[index] as TagNode;
  const suffix = attribute ? `@${attribute}` : '';
  const isBefore = cells.every((cell, row) => cell && cell.span[1] <= (items[row]?.element.start ?? 0));
  if (isHeading || isBefore) return precedingPart(page, items, column) + suffix;
  const depth = ancestors.findIndex(({ parent }) => parent === item.parent);
  const distance = depths(12).find((each) => siblingOf(item.element, each) === ancestors[depth]?.element);
  if (ancestors[depth] !== item)
    return distance && depth >= 0
      ? `${'+ '.repeat(distance)}${pathOf(page, nodes, depth + 1, false)}${suffix}`
      : undefined;
  const choices = [false, true].flatMap((withPositions) =>
    depths(depth).map((each) => pathOf(page, nodes, each, withPositions)),
  );
  const path = bestOf(
    choices,
    (selector) =>
      items.slice(0, 200).filter(({ element }, row) => select(element, selector)[0] !== cells[row]?.node.element)
        .length,
  );
  return path + suffix;
}

/** Joins one field's selectors for several kinds of item. `@href`, `+ dd` and `^ h3` cannot stand in a list, so they win. */
function unionOf(selectors: readonly string[]): string {
  const only = selectors.find((from) => /^(?:$|[@+^])/.test(from));
  return (
    only ?? selectors.map((from, index) => (index + 1 < selectors.length ? from.replace(/@.*/, '') : from)).join(', ')
  );
}

/** For lists that no readable regex can single out, such as the top level of a tree. */
export function writeSelector(page: PageIndex, tables: readonly ItemTable[]): Recipe {
  const paths = new Map<string, Set<string>>();
  for (const table of tables) {
    for (const column of table.columns) {
      const from = partOf(page, itemElementsOf(table), column);
      if (from !== undefined) paths.set(column.name, (paths.get(column.name) ?? new Set()).add(from));
    }
  }
  const parts = Array.from(paths, ([name, selectors]) => ({ name, from: unionOf([...selectors]) }));
  return { selector: tables.map((table) => itemSelector(page, table)).join(', '), parts };
}

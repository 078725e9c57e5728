import { select } from '../../../html/select.ts';
import { siblingOf } from '../../check/selector.ts';
import type { Recipe } from '../../target.ts';
import type { FieldColumn, ItemTable } from '../items/columns.ts';
import type { ItemCondition } from '../items/conditions.ts';
import { itemElementsOf } from '../items/field-path.ts';
import { ancestorAt, ancestorsOrSelf, CELL_TAG, type IndexedElement, type PageIndex } from '../page/page-index.ts';
import { rarestFeature } from './tag-pattern.ts';

/** The selector for `spots` that names `depth` levels. `placed` adds each position that they all agree on. */
function pathOf(
  outline: PageIndex,
  spots: readonly IndexedElement[],
  depth: number,
  placed: boolean,
  tests: readonly ItemCondition[] = [],
): string {
  let path = '';
  for (let step = 0; step < depth; step++) {
    const here = [...new Set(spots.map((spot) => ancestorAt(spot, step)))];
    const [model] = here as [IndexedElement];
    const hasRivals = model.parent?.children.some((other) => other !== model && other.tag === model.tag);
    const isPlaced = hasRivals && (placed || CELL_TAG.test(model.tag)) && here.every(({ nth }) => nth === model.nth);
    const conditions = new Set([
      rarestFeature(outline, here) ?? '',
      ...tests.filter(({ level }) => level === step).map(({ css }) => css),
      isPlaced ? `:nth-of-type(${model.nth + 1})` : '',
    ]);
    const isDirect = here.every(({ element, parent }) => element.parentNode === parent?.element);
    path = `${step + 1 < depth ? (isDirect ? ' > ' : ' ') : ''}${model.tag}${[...conditions].join('')}${path}`;
  }
  return path;
}

/** The first of the choices that scores best. */
function bestOf(choices: Iterable<string>, faultsOf: (choice: string) => number): string {
  let best = { choice: '', faults: Infinity };
  for (const choice of choices) {
    const faults = faultsOf(choice);
    if (faults < best.faults) best = { choice, faults };
    if (faults === 0) break;
  }
  return best.choice;
}

const depths = (most: number): number[] => Array.from({ length: most }, (_, index) => index + 1);

function itemSelector(outline: PageIndex, table: ItemTable): string {
  const items = itemElementsOf(table);
  const wanted = new Set(items.map(({ element }) => element));
  const tests = table.tests.map((test) => ({ ...test, level: test.level - table.level }));
  const having = table.level > 0 ? `:has(${pathOf(outline, table.anchors, table.level, false, table.tests)})` : '';
  function* choices(): Iterable<string> {
    for (const placed of [false, true]) {
      for (const depth of depths(Math.min(12, ancestorsOrSelf(items[0]).length))) {
        const path = pathOf(outline, items, depth, placed, tests);
        yield* new Set([path, path + having, path + having.replace('(', '(> ')]);
      }
    }
  }
  return bestOf(choices(), (selector) => {
    const found = select(outline.tree, selector);
    return found.length + wanted.size - 2 * found.filter((element) => wanted.has(element)).length;
  });
}

/** Undefined for a field before its item, which a selector cannot reach. */
function partOf(
  outline: PageIndex,
  items: readonly IndexedElement[],
  { cells, attribute }: FieldColumn,
): string | undefined {
  const index = cells.findIndex(Boolean);
  const spots = cells.flatMap((cell) => cell?.spot ?? []);
  const line = ancestorsOrSelf(spots[0]);
  const item = items[index] as IndexedElement;
  const suffix = attribute ? `@${attribute}` : '';
  const depth = line.findIndex(({ parent }) => parent === item.parent);
  const distance = depths(12).find((each) => siblingOf(item.element, each) === line[depth]?.element);
  if (line[depth] !== item)
    return distance && depth >= 0
      ? `${'+ '.repeat(distance)}${pathOf(outline, spots, depth + 1, false)}${suffix}`
      : undefined;
  const choices = [false, true].flatMap((placed) => depths(depth).map((each) => pathOf(outline, spots, each, placed)));
  const path = bestOf(
    choices,
    (selector) =>
      items.slice(0, 200).filter(({ element }, row) => select(element, selector)[0] !== cells[row]?.spot.element)
        .length,
  );
  return path + suffix;
}

/** One field's places in items of several makes. The item itself takes in all others, and siblings cannot be listed. */
function eitherOf(froms: readonly string[]): string {
  const only = froms.find((from) => /^(?:$|[@+])/.test(from));
  return only ?? froms.map((from, index) => (index + 1 < froms.length ? from.replace(/@.*/, '') : from)).join(', ');
}

/** For lists that no readable regex can single out, such as the top level of a tree. */
export function writeSelector(outline: PageIndex, tables: readonly ItemTable[]): Recipe {
  const paths = new Map<string, Set<string>>();
  for (const table of tables) {
    for (const column of table.columns) {
      const from = partOf(outline, itemElementsOf(table), column);
      if (from !== undefined) paths.set(column.name, (paths.get(column.name) ?? new Set()).add(from));
    }
  }
  const parts = Array.from(paths, ([name, froms]) => ({ name, from: eitherOf([...froms]) }));
  return { selector: tables.map((table) => itemSelector(outline, table)).join(', '), parts };
}

import { select } from '../../html/select.ts';
import { siblingOf } from '../selector.ts';
import type { Recipe } from '../target.ts';
import type { Column, Table } from './columns.ts';
import { above, CELL_TAG, lineOf, type Outline, type Spot } from './outline.ts';
import { itemsOf } from './route.ts';
import { hookOf } from './tag-pattern.ts';
import type { Test } from './tell-apart.ts';

/** The selector for `spots` that names `depth` levels. `placed` adds each position that they all agree on. */
function pathOf(
  outline: Outline,
  spots: readonly Spot[],
  depth: number,
  placed: boolean,
  tests: readonly Test[] = [],
): string {
  let path = '';
  for (let step = 0; step < depth; step++) {
    const here = [...new Set(spots.map((spot) => above(spot, step)))];
    const [model] = here as [Spot];
    const hasRivals = model.parent?.children.some((other) => other !== model && other.tag === model.tag);
    const isPlaced = hasRivals && (placed || CELL_TAG.test(model.tag)) && here.every(({ nth }) => nth === model.nth);
    const conditions = new Set([
      hookOf(outline, here) ?? '',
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

function itemSelector(outline: Outline, table: Table): string {
  const items = itemsOf(table);
  const wanted = new Set(items.map(({ element }) => element));
  const tests = table.tests.map((test) => ({ ...test, level: test.level - table.level }));
  const having = table.level > 0 ? `:has(${pathOf(outline, table.anchors, table.level, false, table.tests)})` : '';
  function* choices(): Iterable<string> {
    for (const placed of [false, true]) {
      for (const depth of depths(Math.min(12, lineOf(items[0]).length))) {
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
function partOf(outline: Outline, items: readonly Spot[], { cells, attribute }: Column): string | undefined {
  const index = cells.findIndex(Boolean);
  const spots = cells.flatMap((cell) => cell?.spot ?? []);
  const line = lineOf(spots[0]);
  const item = items[index] as Spot;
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
export function writeSelector(outline: Outline, tables: readonly Table[]): Recipe {
  const paths = new Map<string, Set<string>>();
  for (const table of tables) {
    for (const column of table.columns) {
      const from = partOf(outline, itemsOf(table), column);
      if (from !== undefined) paths.set(column.name, (paths.get(column.name) ?? new Set()).add(from));
    }
  }
  const parts = Array.from(paths, ([name, froms]) => ({ name, from: eitherOf([...froms]) }));
  return { selector: tables.map((table) => itemSelector(outline, table)).join(', '), parts };
}

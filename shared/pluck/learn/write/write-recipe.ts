import type { RegexMatcher } from '../../../regex/matcher.ts';
import { codeOf } from '../../../trouble.ts';
import { type Captures, captureByRegex } from '../../check/captures.ts';
import type { Recipe } from '../../target.ts';
import { fieldText } from '../../values.ts';
import type { ItemTable } from '../items/columns.ts';
import { type PageIndex, pathToRoot } from '../page/page-index.ts';
import { itemPattern, type PatternStyle } from './item-pattern.ts';
import { scopesOf } from './scopes.ts';
import { writeSelector } from './write-selector.ts';

const STYLES: readonly PatternStyle[] = [
  { fromItem: false, everyTag: false, tight: false },
  { fromItem: true, everyTag: false, tight: false },
  { fromItem: true, everyTag: false, tight: true },
  { fromItem: true, everyTag: true, tight: true },
];

/** The simplest regex that gives exactly the tables' items from the source, or failing that a selector. */
export async function writeRecipe(page: PageIndex, tables: readonly ItemTable[], match: RegexMatcher): Promise<Recipe> {
  // A regex takes each piece of the page once, and a heading belongs to several items.
  if (tables.some(({ columns }) => columns.some(({ isHeading }) => isHeading))) return writeSelector(page, tables);
  try {
    const [main] = merged(tables);
    const regex = main && (await regexFor(page, main, tables, match));
    if (regex) return { regex };
    const parts = [];
    for (const table of tables.length > 1 ? tables : []) parts.push(await regexFor(page, table, [table], match));
    const either = parts.length > 0 && parts.every(Boolean) && parts.join('|');
    if (either && (await isExact(page, tables, either, match))) return { regex: either };
  } catch (error) {
    if (!['runaway-regex', 'too-many-matches', 'bad-regex'].includes(codeOf(error) ?? '')) throw error;
  }
  return writeSelector(page, tables);
}

/** A regex written for `table` that matches exactly the items of all `tables`. */
async function regexFor(
  page: PageIndex,
  table: ItemTable,
  tables: readonly ItemTable[],
  match: RegexMatcher,
): Promise<string | undefined> {
  if (table.keyNodes.length === 0) return undefined;
  const patterns = new Set<string>();
  for (const style of STYLES) {
    const pattern = itemPattern(page, table, style);
    if (!patterns.has(pattern) && (await isExact(page, tables, pattern, match))) return pattern;
    patterns.add(pattern);
  }
  for (const scope of scopesOf(page, table)) {
    for (const pattern of patterns) if (await isExact(page, tables, scope + pattern, match)) return scope + pattern;
  }
  return undefined;
}

/** Items with the same tags at different depths, such as nested comments, need only one regex. */
function merged(tables: readonly ItemTable[]): readonly ItemTable[] {
  const kindOf = ({ keyNodes, level, columns }: ItemTable): string =>
    [
      ...pathToRoot(keyNodes[0])
        .slice(0, level + 1)
        .map(({ tag }) => tag),
      ...columns.map(({ name }) => name),
    ].join();
  const [first] = tables;
  if (!first || tables.some((table) => kindOf(table) !== kindOf(first))) return tables;
  const rows = rowsOf(tables);
  const columns = first.columns.map((column, position) => ({
    ...column,
    cells: rows.map(({ table, index }) => table.columns[position]?.cells[index]),
  }));
  const keyNodes = rows.flatMap(({ table, index }) => table.keyNodes[index] ?? []);
  return [{ keyNodes, columns, level: first.level, conditions: tables.flatMap(({ conditions }) => conditions) }];
}

function rowsOf(tables: readonly ItemTable[]): { table: ItemTable; index: number }[] {
  return tables
    .flatMap((table) => table.keyNodes.map((keyNode, index) => ({ table, index, start: keyNode.element.start })))
    .sort((a, b) => a.start - b.start);
}

/** What the tables' recipe is to capture. */
export function capturesOf(tables: readonly ItemTable[]): Captures {
  const fields = [...new Set(tables.flatMap(({ columns }) => columns.map(({ name }) => name)))];
  const rows = rowsOf(tables).map(({ table, index }) => {
    const row = [-1, -1];
    for (const field of fields)
      row.push(...(table.columns.find(({ name }) => name === field)?.cells[index]?.span ?? [-1, -1]));
    return row;
  });
  return { fields, rows };
}

async function isExact(
  { source }: PageIndex,
  tables: readonly ItemTable[],
  regex: string,
  match: RegexMatcher,
): Promise<boolean> {
  const { fields, rows: found } = await captureByRegex({ regex }, source, match);
  const wanted = rowsOf(tables);
  const textAt = (start = -1, end = -1): string => fieldText(source.slice(start, end)).replace(/^[\s:,–—-]+/, '');
  // Empty spacer rows match too, but are never shown, so they are no error.
  const isBlank = (row: readonly number[]): boolean =>
    fields.every((_, position) => !textAt(row[2 * position + 2], row[2 * position + 3]));
  const rows =
    found.length > wanted.length && found.length <= 3 * wanted.length ? found.filter((row) => !isBlank(row)) : found;
  return (
    rows.length === wanted.length &&
    wanted.every(({ table, index }, number) =>
      table.columns.every(({ name, cells }) => {
        const [start, end] = cells[index]?.span ?? [-1, -1];
        const position = 2 * fields.indexOf(name) + 2;
        const [from, to] = [rows[number]?.[position], rows[number]?.[position + 1]];
        return (start === from && end === to) || textAt(start, end) === textAt(from, to);
      }),
    )
  );
}

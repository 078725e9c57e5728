import type { RegexMatcher } from '../../../regex/matcher.ts';
import { codeOf } from '../../../trouble.ts';
import { captureByRegex } from '../../check/captures.ts';
import type { Recipe } from '../../target.ts';
import { plainText } from '../../values.ts';
import type { ItemTable } from '../items/columns.ts';
import { ancestorsOrSelf, type PageIndex } from '../page/page-index.ts';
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
export async function writeRecipe(
  outline: PageIndex,
  tables: readonly ItemTable[],
  match: RegexMatcher,
): Promise<Recipe> {
  try {
    const [main] = merged(tables);
    const regex = main && (await regexFor(outline, main, tables, match));
    if (regex) return { regex };
    const parts = [];
    for (const table of tables.length > 1 ? tables : []) parts.push(await regexFor(outline, table, [table], match));
    const either = parts.length > 0 && parts.every(Boolean) && parts.join('|');
    if (either && (await isExact(outline, tables, either, match))) return { regex: either };
  } catch (error) {
    if (!['runaway-regex', 'too-many-matches', 'bad-regex'].includes(codeOf(error) ?? '')) throw error;
  }
  return writeSelector(outline, tables);
}

/** A pattern that is written for one `table` often takes in the others as well. */
async function regexFor(
  outline: PageIndex,
  table: ItemTable,
  tables: readonly ItemTable[],
  match: RegexMatcher,
): Promise<string | undefined> {
  if (table.anchors.length === 0) return undefined;
  const patterns = new Set<string>();
  for (const style of STYLES) {
    const pattern = itemPattern(outline, table, style);
    if (!patterns.has(pattern) && (await isExact(outline, tables, pattern, match))) return pattern;
    patterns.add(pattern);
  }
  for (const scope of scopesOf(outline, table)) {
    for (const pattern of patterns) if (await isExact(outline, tables, scope + pattern, match)) return scope + pattern;
  }
  return undefined;
}

/** Items that are built alike at different depths, as in a thread, are one table to a regex. */
function merged(tables: readonly ItemTable[]): readonly ItemTable[] {
  const makeOf = ({ anchors, level, columns }: ItemTable): string =>
    [
      ...ancestorsOrSelf(anchors[0])
        .slice(0, level + 1)
        .map(({ tag }) => tag),
      ...columns.map(({ name }) => name),
    ].join();
  const [first] = tables;
  if (!first || tables.some((table) => makeOf(table) !== makeOf(first))) return tables;
  const rows = rowsOf(tables);
  const columns = first.columns.map((column, place) => ({
    ...column,
    cells: rows.map(({ table, index }) => table.columns[place]?.cells[index]),
  }));
  const anchors = rows.flatMap(({ table, index }) => table.anchors[index] ?? []);
  return [{ anchors, columns, level: first.level, tests: tables.flatMap(({ tests }) => tests) }];
}

function rowsOf(tables: readonly ItemTable[]): { table: ItemTable; index: number }[] {
  return tables
    .flatMap((table) => table.anchors.map((anchor, index) => ({ table, index, start: anchor.element.start })))
    .sort((a, b) => a.start - b.start);
}

async function isExact(
  { source }: PageIndex,
  tables: readonly ItemTable[],
  regex: string,
  match: RegexMatcher,
): Promise<boolean> {
  const { fields, rows: found } = await captureByRegex({ regex }, source, match);
  const wanted = rowsOf(tables);
  const textAt = (start = -1, end = -1): string => plainText(source.slice(start, end)).replace(/^[\s:,–—-]+/, '');
  // Spacer rows are built like items, but nobody sees them.
  const isBlank = (row: readonly number[]): boolean =>
    fields.every((_, place) => !textAt(row[2 * place + 2], row[2 * place + 3]));
  const rows =
    found.length > wanted.length && found.length <= 3 * wanted.length ? found.filter((row) => !isBlank(row)) : found;
  return (
    rows.length === wanted.length &&
    wanted.every(({ table, index }, number) =>
      table.columns.every(({ name, cells }) => {
        const [start, end] = cells[index]?.span ?? [-1, -1];
        const place = 2 * fields.indexOf(name) + 2;
        const [from, to] = [rows[number]?.[place], rows[number]?.[place + 1]];
        return (start === from && end === to) || textAt(start, end) === textAt(from, to);
      }),
    )
  );
}

import { groupBy, groupsByKey } from '../../group-by.ts';
import type { RegexMatcher } from '../../regex/matcher.ts';
import type { Extraction, Repair } from '../result.ts';
import { clickTarget } from './click-target.ts';
import { induceTables } from './example-clicks.ts';
import { keyFieldOf } from './from-captures.ts';
import type { ItemTable } from './items/columns.ts';
import { hasOwnText, indexPage, type PageIndex, type TagNode, textOf } from './page/page-index.ts';
import { writeRecipe } from './write/write-recipe.ts';

const MAX_LISTS = 4;
const MAX_TEXT_LENGTH = 4000;
/** The elements that hold a field whose old value is nowhere on the page, as when its dates are now written another way. */
const TAG_OF_FIELD: Readonly<Record<string, string>> = { date: 'time', image_url: 'img' };

/** An element that has the headline of one of the last items. */
interface HeadlineMatch {
  readonly node: TagNode;
  readonly values: readonly string[];
}

/** Makes the clicks that the user would: on the last items' headlines, wherever they now stand, and on their other fields. */
export async function proposeRepair(
  source: string,
  last: Extraction,
  match: RegexMatcher,
): Promise<Repair | undefined> {
  const page = indexPage(source);
  const key = keyFieldOf(last.fields);
  const withText = [...page.nodes.values()].filter(
    (node) => hasOwnText(node) && node.element.end - node.element.start < MAX_TEXT_LENGTH,
  );
  const byText = groupsByKey(withText, (node) => textOf(page, node));
  const headlines = new Map(last.items.map(({ values }) => [values[key], values]));
  const matches = [...headlines].flatMap(([headline, values]) =>
    (byText.get(headline) ?? []).flatMap((each): HeadlineMatch | never[] => {
      const node = /^(?:title|script|option)$/.test(each.tag) ? undefined : clickTarget(page, each.element.start);
      return node ? { node, values } : [];
    }),
  );
  const lists = listsHolding(matches);
  const found = new Set(lists.flat().map(({ values }) => values)).size;
  // One headline of many may be anywhere, such as under "Most read".
  if (found === 0 || found < Math.min(2, headlines.size)) return undefined;

  const names = new Map<number, string>();
  for (const [place, name] of last.fields.entries()) {
    const holders = (value?: string): readonly TagNode[] =>
      byText.get(value) ?? page.byTag.get(TAG_OF_FIELD[name] ?? '') ?? [];
    const sample = lists[0]?.find(({ values }) => byText.has(values[place])) ?? lists[0]?.[0];
    const node = sample && place !== key && nearestTo(page, sample.node, holders(sample.values[place]));
    if (node) names.set(node.element.start, name);
  }
  const examples = lists.flatMap((list) => [list[0], list.at(-1)].flatMap((each) => each?.node.element.start ?? []));
  const fields = [...names.keys()];
  const tables = induceTables(page, { examples, fields, wrong: [] }).map((table) => withOldNames(table, names, last));
  const missing = last.fields.filter(
    (name) => !tables.some(({ columns }) => columns.some((each) => each.name === name)),
  );
  return { recipe: await writeRecipe(page, tables, match), found, missing };
}

/** The fewest tag paths that hold the items, the fullest first. */
function listsHolding(matches: readonly HeadlineMatch[]): HeadlineMatch[][] {
  const countOf = (list: readonly HeadlineMatch[]): number => new Set(list.map(({ values }) => values)).size;
  const covered = new Set<readonly string[]>();
  return groupBy(matches, ({ node }) => node.samePath)
    .sort((a, b) => countOf(b) - countOf(a))
    .filter((list) => {
      const isOther = !list.some(({ values }) => covered.has(values));
      if (isOther) for (const { values } of list) covered.add(values);
      return isOther;
    })
    .slice(0, MAX_LISTS);
}

/** Nearest in the tree, since the last field of an item is nearer to the next item's headline in the source. */
function nearestTo(page: PageIndex, keyNode: TagNode, nodes: readonly TagNode[]): TagNode | undefined {
  for (let around: TagNode | undefined = keyNode; around; around = around.parent) {
    const { start, end } = around.element;
    const inside = nodes.filter((node) => node !== keyNode && node.element.start >= start && node.element.end <= end);
    const distance = ({ element }: TagNode): number => Math.abs(element.start - keyNode.element.start);
    const [nearest] = inside.sort((a, b) => distance(a) - distance(b));
    if (nearest) return clickTarget(page, nearest.element.start);
  }
  return undefined;
}

/** Templates use the fields by name. */
function withOldNames(table: ItemTable, names: ReadonlyMap<number, string>, { fields }: Extraction): ItemTable {
  const columns = table.columns.flatMap((column, place) => {
    const name =
      place === 0 ? fields[keyFieldOf(fields)] : column.name === 'url' ? 'url' : names.get(column.click ?? -1);
    return name && fields.includes(name) ? { ...column, name } : [];
  });
  return { ...table, columns };
}

import { groupBy } from '../../group-by.ts';
import type { RegexMatch } from '../../regex/matcher.ts';
import type { Captures } from '../check/captures.ts';
import { lastBefore } from '../check/selector.ts';
import { isAddressField } from '../target.ts';
import { clickTarget } from './click-target.ts';
import { type ExampleClicks, induceTables, NO_ANNOTATIONS } from './example-clicks.ts';
import { type PageIndex, pathToRoot, type TagNode } from './page/page-index.ts';

const MAX_WRONG = 20;
const inOrder = new WeakMap<PageIndex, TagNode[]>();

/** The innermost element around a row's field, counting fields from 0. */
export function elementOfField(page: PageIndex, row: RegexMatch, field: number): TagNode | undefined {
  const [start = -1, end = -1] = row.slice(2 * field + 2, 2 * field + 4);
  const nodes = inOrder.get(page) ?? [...page.nodes.values()].sort((a, b) => a.element.start - b.element.start);
  inOrder.set(page, nodes);
  return pathToRoot(lastBefore(nodes, start, ({ element }) => element.start)).find(({ element }) => element.end >= end);
}

/** The field that identifies an item: `title`, or else the first that is not an address. */
export function keyFieldOf(fields: readonly string[]): number {
  const firstText = fields.findIndex((name) => !isAddressField(name));
  return Math.max(0, fields.includes('title') ? fields.indexOf('title') : firstText);
}

/** Clicks that would give these captures, so that a stored or typed recipe can be refined by clicking too. */
export function annotationsFrom(page: PageIndex, { fields, rows }: Captures): ExampleClicks {
  const lead = keyFieldOf(fields);
  const targetOf = (row: RegexMatch, field: number): TagNode | undefined =>
    clickTarget(page, elementOfField(page, row, field)?.element.start ?? -1);
  const offsetsOf = (nodes: readonly (TagNode | undefined)[]): number[] =>
    nodes.flatMap((node) => node?.element.start ?? []);
  const found = rows.flatMap((row) => elementOfField(page, row, lead) ?? []);
  const kinds = groupBy(found, ({ samePath }) => samePath);
  if (kinds.length === 0 || kinds.length > 4) return NO_ANNOTATIONS;
  const examples = offsetsOf(
    kinds.flatMap((kind) => offsetsOf([kind[0], kind.at(-1)]).map((at) => clickTarget(page, at))),
  );
  const others = fields.flatMap((name, field) => {
    const row = field !== lead && name !== 'url' && rows.find((each) => each[2 * field + 2] !== -1);
    return row ? offsetsOf([targetOf(row, field)]) : [];
  });
  const annotations = { examples, fields: others, wrong: [] };
  const known = new Set(found);
  const extra = induceTables(page, annotations).flatMap(({ keyNodes }) =>
    keyNodes.filter((keyNode) => !known.has(keyNode)),
  );
  return extra.length <= MAX_WRONG && extra.length < found.length
    ? { ...annotations, wrong: offsetsOf(extra) }
    : annotations;
}

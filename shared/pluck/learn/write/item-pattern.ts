import { groupBy } from '../../../group-by.ts';
import type { FieldCell, FieldColumn, ItemTable } from '../items/columns.ts';
import { ancestorAt, CELL_TAG, hasStartTag, type PageIndex, pathToRoot, type TagNode } from '../page/page-index.ts';
import { anythingBefore, occurrences, rarestFeature, tagPattern } from './tag-pattern.ts';

/** How much of an item's markup the pattern spells out. Less is easier to read and survives more changes. */
export interface PatternStyle {
  /** Start at the item's own element, even if an element inside it has a feature to match. */
  readonly fromItem: boolean;
  readonly everyTag: boolean;
  /** Allow only white space between tags where there is nothing else today. */
  readonly tight: boolean;
}

/** One element for each item, where the item has it. */
type NodePerItem = readonly (TagNode | undefined)[];

const SAMPLE = 40;
const present = <Value>(values: readonly (Value | undefined)[]): Value[] =>
  values.filter((value) => value !== undefined);

/** Writes the regex for one item by walking through all the items' source side by side. */
export function itemPattern(
  page: PageIndex,
  { keyNodes, level, conditions, columns }: ItemTable,
  style: PatternStyle,
): string {
  const { source } = page;
  const up = (nodes: NodePerItem, step: number): NodePerItem => nodes.map((node) => node && ancestorAt(node, step));
  const nodesOf = ({ cells }: FieldColumn): NodePerItem => cells.map((cell) => cell?.node);
  const hasFeature = (nodes: NodePerItem): boolean => rarestFeature(page, present(nodes)) !== undefined;
  const items = up(keyNodes, level);
  const itemStart = tagPattern(page, present(items));
  const levelOf = ({ cells }: FieldColumn): number => {
    const index = cells.findIndex(Boolean);
    return pathToRoot(keyNodes[index]).indexOf((cells[index] as FieldCell).node);
  };
  const own = columns.filter((column) => levelOf(column) >= 0 && !column.trailing);
  const otherFields = groupBy(
    columns.filter((column) => !own.includes(column)),
    (column) => present(nodesOf(column))[0],
  );
  /** The source offset that the pattern has reached in each item. */
  let at: readonly (number | undefined)[] = [];

  function advance(offsets: readonly (number | undefined)[]): void {
    at = offsets.map((offset, index) => offset ?? at[index]);
  }

  /** What a skip must not cross: the end tag of the nearest enclosing element, or else the next item's start. */
  function boundaryFor(nodes: NodePerItem, gaps: readonly string[]): string | undefined {
    const index = nodes.findIndex(Boolean);
    const ancestors = pathToRoot(nodes[index]);
    const around = ancestors.slice(1, ancestors.indexOf(items[index] as TagNode) + 1);
    const closed = around.filter(({ element }) => element.start < (at[index] ?? 0) && element.end > element.contentEnd);
    const boundaries = [...closed.map(({ tag }) => `</${tag}>`), itemStart];
    return boundaries.find((boundary) => occurrences(boundary, gaps.join('\n')) === 0);
  }

  function skipTo(nodes: NodePerItem, tag: string, bare: string): string {
    const gaps = nodes.flatMap((node, index) => (node ? source.slice(at[index], node.element.start) : []));
    if (style.tight && gaps.every((gap) => gap.trim() === '')) return `\\s*${tag}`;
    const sampledGaps = gaps.filter((_, index) => index % Math.ceil(gaps.length / SAMPLE) === 0);
    const gap = anythingBefore(boundaryFor(nodes, sampledGaps));
    const passed = occurrences(bare, sampledGaps[0] ?? '');
    if (passed === 0) return gap + tag;
    return tag === `${bare}[^>]*>` ? `(?>${gap}${tag}){${passed + 1}}` : `(?>${gap}${bare}){${passed}}${gap}${tag}`;
  }

  function open(nodes: NodePerItem, captured: readonly FieldColumn[], step?: number): string {
    const details = {
      columns: captured.filter(({ attribute }) => attribute),
      conditions: conditions.filter((condition) => condition.level === step),
    };
    const tag = `${tagPattern(page, present(nodes), details)}[^>]*>`;
    const pattern = at.length === 0 ? tag : skipTo(nodes, tag, tagPattern(page, present(nodes)));
    advance(nodes.map((node) => node?.element.contentStart));
    return pattern;
  }

  /** A lazy `.*?` would run on into the next item if something that must follow were missing. */
  function content({ name, cells, trailing }: FieldColumn, mustFollow: boolean): string {
    const endOf = ({ span }: FieldCell): string =>
      /^<\/?[\w-]+/.exec(source.slice(span[1], span[1] + 40))?.[0] ?? '\\z';
    const ends = [...new Set(present(cells).map((cell) => endOf(cell).toLowerCase()))];
    const isClosed = present(cells).every(({ node, span }) => source.charAt(span[1] + 2 + node.tag.length) === '>');
    const end = ends.length === 1 && ends[0]?.startsWith('</') && isClosed ? `${ends[0]}>` : undefined;
    const boundary = end ?? `${ends.length > 1 ? `(?:${ends.join('|')})` : ends[0]}\\b`;
    advance(cells.map((cell) => cell && cell.span[1] + (end?.length ?? 0)));
    const body = mustFollow ? anythingBefore(boundary) : '.*?';
    const isWrapped = present(cells).some(({ span }) => span[0] < span[1] && source.startsWith('</', span[0]));
    const lead = trailing ? `${isWrapped ? `(?:(?!${boundary})</\\w+>)*` : ''}[\\s:,–—-]*` : '';
    return `${lead}(?<${name}>${body})${end ?? `(?=${boundary})`}`;
  }

  /** The levels from `top` down to `nodes` whose start tags the pattern must match. */
  function levelsToMatch(nodes: NodePerItem, top: number, needed: readonly number[]): number[] {
    const steps = [...Array(top + 1).keys()].filter((step) => present(up(nodes, step)).every(hasStartTag));
    const tagAt = (step: number): string => present(up(nodes, step))[0]?.tag ?? '';
    const featureStep = steps.find(
      (step) => hasFeature(up(nodes, step)) || (!style.fromItem && tagAt(step) === 'time'),
    );
    const isCell = (step: number): boolean =>
      CELL_TAG.test(tagAt(step)) && (style.fromItem || step <= (featureStep ?? top));
    return steps
      .filter((step) => style.everyTag || step === featureStep || isCell(step) || needed.includes(step))
      .reverse();
  }

  function otherField(group: readonly FieldColumn[], mustFollow: boolean, asLookahead: boolean): string {
    const [first] = group as [FieldColumn];
    const nodes = nodesOf(first);
    const index = nodes.findIndex(Boolean);
    const from = at;
    const ahead = pathToRoot(nodes[index]).filter(({ element }) => element.start >= (at[index] ?? Infinity));
    const steps = first.trailing ? [] : levelsToMatch(nodes, Math.max(0, ahead.length - 1), [0]);
    const text = group.find(({ attribute }) => !attribute);
    let pattern = steps.map((step) => open(up(nodes, step), step === 0 ? group : [])).join('');
    if (text) pattern += content(text, mustFollow && !asLookahead);
    if (from.length === 0) pattern += anythingBefore(itemStart);
    if (asLookahead || from.length === 0) at = from;
    // The field is optional, so that an item without it is still found.
    return asLookahead ? `(?=(?:${pattern})?)` : `(?:${pattern})?`;
  }

  const sample = Math.max(
    0,
    keyNodes.findIndex((_, index) => columns.every(({ cells }) => cells[index])),
  );
  /** Where a field starts and ends, counted from its item's key node. */
  function positionOf(group: readonly FieldColumn[]): [start: number, end: number] {
    const [{ cells, trailing }] = group as [FieldColumn];
    const index = cells[sample] ? sample : cells.findIndex(Boolean);
    const { node, span } = cells[index] as FieldCell;
    const origin = keyNodes[index]?.element.start ?? 0;
    return [(trailing ? span[0] : node.element.start) - origin, span[1] - origin];
  }
  const pending = otherFields.sort((a, b) => positionOf(a)[0] - positionOf(b)[0]);
  function otherFieldsBefore(offset: number, mustFollow: boolean, asLookahead = false): string {
    const limit = offset - (keyNodes[sample]?.element.start ?? 0);
    let pattern = '';
    while (pending[0] && positionOf(pending[0])[0] < limit) {
      const group = pending.shift() as FieldColumn[];
      pattern += otherField(
        group,
        mustFollow,
        asLookahead || (!!pending[0] && positionOf(pending[0])[0] < positionOf(group)[1]),
      );
    }
    return pattern;
  }

  const needed = [0, ...own.map(levelOf), ...conditions.map((condition) => condition.level)];
  const hasFeatureInside = [...Array(level).keys()].some((step) => hasFeature(up(keyNodes, step)));
  const leads = pending.some((group) => positionOf(group)[0] < 0);
  if (style.fromItem || leads || !hasFeatureInside) needed.push(level);
  const steps = levelsToMatch(keyNodes, level, needed);
  const first = up(keyNodes, steps[0] ?? 0);
  // A cell without features can be found only by counting from the start of its row.
  if (CELL_TAG.test(first[0]?.tag ?? '') && !hasFeature(first) && steps[0] !== level) steps.unshift(level);
  let pattern = '';
  for (const step of steps) {
    const nodes = up(keyNodes, step);
    pattern += otherFieldsBefore(nodes[sample]?.element.start ?? 0, true);
    pattern += open(
      nodes,
      own.filter((column) => levelOf(column) === step),
      step,
    );
  }
  const text = own.find(({ attribute }) => !attribute);
  if (text) pattern += otherFieldsBefore(keyNodes[sample]?.element.contentEnd ?? 0, false, true) + content(text, false);
  return pattern + otherFieldsBefore(Infinity, false);
}

import { groupBy } from '../../../group-by.ts';
import type { FieldCell, FieldColumn, ItemTable } from '../items/columns.ts';
import {
  ancestorAt,
  ancestorsOrSelf,
  CELL_TAG,
  hasStartTag,
  type IndexedElement,
  type PageIndex,
} from '../page/page-index.ts';
import { anythingBefore, occurrences, rarestFeature, tagPattern } from './tag-pattern.ts';

/** How much of an item's markup the pattern spells out. Less is easier to read and survives more changes. */
export interface PatternStyle {
  /** Start at the item's own element, even if something inside it is marked well enough. */
  readonly fromItem: boolean;
  readonly everyTag: boolean;
  /** Allow only white space between tags where there is nothing else today. */
  readonly tight: boolean;
}

/** One element for each item, where the item has it. */
type Spots = readonly (IndexedElement | undefined)[];

const SAMPLE = 40;
const present = <Value>(values: readonly (Value | undefined)[]): Value[] =>
  values.filter((value) => value !== undefined);

/** Writes the regex for one item by walking through all the items' source side by side. */
export function itemPattern(
  outline: PageIndex,
  { anchors, level, tests, columns }: ItemTable,
  style: PatternStyle,
): string {
  const { source } = outline;
  const up = (spots: Spots, step: number): Spots => spots.map((spot) => spot && ancestorAt(spot, step));
  const spotsOf = ({ cells }: FieldColumn): Spots => cells.map((cell) => cell?.spot);
  const isHooked = (spots: Spots): boolean => rarestFeature(outline, present(spots)) !== undefined;
  const items = up(anchors, level);
  const itemStart = tagPattern(outline, present(items));
  const levelOf = ({ cells }: FieldColumn): number => {
    const index = cells.findIndex(Boolean);
    return ancestorsOrSelf(anchors[index]).indexOf((cells[index] as FieldCell).spot);
  };
  const own = columns.filter((column) => levelOf(column) >= 0 && !column.trailing);
  const extras = groupBy(
    columns.filter((column) => !own.includes(column)),
    (column) => present(spotsOf(column))[0],
  );
  /** How far the pattern has come in each item. */
  let at: readonly (number | undefined)[] = [];

  function advance(offsets: readonly (number | undefined)[]): void {
    at = offsets.map((offset, index) => offset ?? at[index]);
  }

  /** The end tag of the nearest element around both ends of a gap, or else the start of the next item. */
  function fenceFor(spots: Spots, gaps: readonly string[]): string | undefined {
    const index = spots.findIndex(Boolean);
    const line = ancestorsOrSelf(spots[index]);
    const around = line.slice(1, line.indexOf(items[index] as IndexedElement) + 1);
    const closed = around.filter(({ element }) => element.start < (at[index] ?? 0) && element.end > element.contentEnd);
    const fences = [...closed.map(({ tag }) => `</${tag}>`), itemStart];
    return fences.find((fence) => occurrences(fence, gaps.join('\n')) === 0);
  }

  function reach(spots: Spots, tag: string, bare: string): string {
    const gaps = spots.flatMap((spot, index) => (spot ? source.slice(at[index], spot.element.start) : []));
    if (style.tight && gaps.every((gap) => gap.trim() === '')) return `\\s*${tag}`;
    const sample = gaps.filter((_, index) => index % Math.ceil(gaps.length / SAMPLE) === 0);
    const gap = anythingBefore(fenceFor(spots, sample));
    const passed = occurrences(bare, sample[0] ?? '');
    if (passed === 0) return gap + tag;
    return tag === `${bare}[^>]*>` ? `(?>${gap}${tag}){${passed + 1}}` : `(?>${gap}${bare}){${passed}}${gap}${tag}`;
  }

  function open(spots: Spots, captured: readonly FieldColumn[], step?: number): string {
    const details = {
      columns: captured.filter(({ attribute }) => attribute),
      tests: tests.filter((test) => test.level === step),
    };
    const tag = `${tagPattern(outline, present(spots), details)}[^>]*>`;
    const pattern = at.length === 0 ? tag : reach(spots, tag, tagPattern(outline, present(spots)));
    advance(spots.map((spot) => spot?.element.contentStart));
    return pattern;
  }

  /** A lazy `.*?` would run on into the next item if something that must follow were missing. */
  function content({ name, cells, trailing }: FieldColumn, mustFollow: boolean): string {
    const endOf = ({ span }: FieldCell): string =>
      /^<\/?[\w-]+/.exec(source.slice(span[1], span[1] + 40))?.[0] ?? '\\z';
    const ends = [...new Set(present(cells).map((cell) => endOf(cell).toLowerCase()))];
    const isClosed = present(cells).every(({ spot, span }) => source.charAt(span[1] + 2 + spot.tag.length) === '>');
    const end = ends.length === 1 && ends[0]?.startsWith('</') && isClosed ? `${ends[0]}>` : undefined;
    const fence = end ?? `${ends.length > 1 ? `(?:${ends.join('|')})` : ends[0]}\\b`;
    advance(cells.map((cell) => cell && cell.span[1] + (end?.length ?? 0)));
    const body = mustFollow ? anythingBefore(fence) : '.*?';
    const isWrapped = present(cells).some(({ span }) => span[0] < span[1] && source.startsWith('</', span[0]));
    const lead = trailing ? `${isWrapped ? `(?:(?!${fence})</\\w+>)*` : ''}[\\s:,–—-]*` : '';
    return `${lead}(?<${name}>${body})${end ?? `(?=${fence})`}`;
  }

  /** Of the elements from level `top` down to `spots`, those worth naming. */
  function landmarks(spots: Spots, top: number, needed: readonly number[]): number[] {
    const steps = [...Array(top + 1).keys()].filter((step) => present(up(spots, step)).every(hasStartTag));
    const tagAt = (step: number): string => present(up(spots, step))[0]?.tag ?? '';
    const hooked = steps.find((step) => isHooked(up(spots, step)) || (!style.fromItem && tagAt(step) === 'time'));
    const isCell = (step: number): boolean => CELL_TAG.test(tagAt(step)) && (style.fromItem || step <= (hooked ?? top));
    return steps.filter((step) => style.everyTag || step === hooked || isCell(step) || needed.includes(step)).reverse();
  }

  function extra(group: readonly FieldColumn[], mustFollow: boolean, peek: boolean): string {
    const [first] = group as [FieldColumn];
    const spots = spotsOf(first);
    const index = spots.findIndex(Boolean);
    const from = at;
    const ahead = ancestorsOrSelf(spots[index]).filter(({ element }) => element.start >= (at[index] ?? Infinity));
    const steps = first.trailing ? [] : landmarks(spots, Math.max(0, ahead.length - 1), [0]);
    const text = group.find(({ attribute }) => !attribute);
    let pattern = steps.map((step) => open(up(spots, step), step === 0 ? group : [])).join('');
    if (text) pattern += content(text, mustFollow && !peek);
    if (from.length === 0) pattern += anythingBefore(itemStart);
    if (peek || from.length === 0) at = from;
    // Tomorrow an item may lack it, and should still be found.
    return peek ? `(?=(?:${pattern})?)` : `(?:${pattern})?`;
  }

  const model = Math.max(
    0,
    anchors.findIndex((_, index) => columns.every(({ cells }) => cells[index])),
  );
  /** Where a field starts and ends, counted from its item's anchor. */
  function placeOf(group: readonly FieldColumn[]): [start: number, end: number] {
    const [{ cells, trailing }] = group as [FieldColumn];
    const index = cells[model] ? model : cells.findIndex(Boolean);
    const { spot, span } = cells[index] as FieldCell;
    const origin = anchors[index]?.element.start ?? 0;
    return [(trailing ? span[0] : spot.element.start) - origin, span[1] - origin];
  }
  const pending = extras.sort((a, b) => placeOf(a)[0] - placeOf(b)[0]);
  function extrasBefore(offset: number, mustFollow: boolean, peek = false): string {
    const limit = offset - (anchors[model]?.element.start ?? 0);
    let pattern = '';
    while (pending[0] && placeOf(pending[0])[0] < limit) {
      const group = pending.shift() as FieldColumn[];
      pattern += extra(group, mustFollow, peek || (!!pending[0] && placeOf(pending[0])[0] < placeOf(group)[1]));
    }
    return pattern;
  }

  const needed = [0, ...own.map(levelOf), ...tests.map((test) => test.level)];
  const isMarkedInside = [...Array(level).keys()].some((step) => isHooked(up(anchors, step)));
  const leads = pending.some((group) => placeOf(group)[0] < 0);
  if (style.fromItem || leads || !isMarkedInside) needed.push(level);
  const steps = landmarks(anchors, level, needed);
  const first = up(anchors, steps[0] ?? 0);
  // A bare cell is known only by its place in the row.
  if (CELL_TAG.test(first[0]?.tag ?? '') && !isHooked(first) && steps[0] !== level) steps.unshift(level);
  let pattern = '';
  for (const step of steps) {
    const spots = up(anchors, step);
    pattern += extrasBefore(spots[model]?.element.start ?? 0, true);
    pattern += open(
      spots,
      own.filter((column) => levelOf(column) === step),
      step,
    );
  }
  const text = own.find(({ attribute }) => !attribute);
  if (text) pattern += extrasBefore(anchors[model]?.element.contentEnd ?? 0, false, true) + content(text, false);
  return pattern + extrasBefore(Infinity, false);
}

import { lazySource } from '../../html/lazy-source.ts';
import { attributeOf } from '../../html/tree.ts';
import { spanOf } from '../selector.ts';
import { INLINE } from '../values.ts';
import type { List } from './list.ts';
import { CELL_TAG, isLink, lineOf, type Outline, type Spot, within, wordsOf } from './outline.ts';
import { follow, itemsOf, type Route, routeTo } from './route.ts';

export interface Cell {
  readonly spot: Spot;
  readonly span: readonly [start: number, end: number];
}

/** One field, with a cell for each item that has it. */
export interface Column {
  readonly name: string;
  readonly attribute?: string;
  /** It is the loose text that follows the anchor. */
  readonly trailing?: boolean;
  /** The offset of the click that asked for it. */
  readonly click?: number;
  readonly cells: readonly (Cell | undefined)[];
}

export interface Table extends List {
  readonly columns: readonly Column[];
}

export interface FieldClick {
  readonly spot: Spot;
  /** Without one, the click was on the text around the items. */
  readonly route?: Route;
}

const NAMES_BY_TEXT: readonly (readonly [string, RegExp])[] = [
  ['price', /^\D{0,4}[$€£¥₹]\s?[\d.,]+$|^[\d.,\s]+(?:[$€£¥₹]|kr|zł|CHF|USD|EUR)$/],
  [
    'date',
    /^(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}.{0,9}|(?:\d\d? \p{L}{3,9}\.?|\p{L}{3,9}\.? \d\d?,?) \d{4}|\d+ \p{L}+ ago)$/u,
  ],
];
const NAMES_BY_CLASS = /author|date|price|score|summary|category|location|company|version|rating|comments|source/i;

/** The anchor's text and link, then the fields that the user clicked. */
export function tableOf(outline: Outline, list: List, clicks: readonly FieldClick[]): Table {
  const { anchors } = list;
  const items = itemsOf(list);
  const all = new Set(items);
  const columns: Column[] = [];
  const has = (name: string): boolean => columns.some((column) => column.name === name);
  const along = (route?: Route): (Spot | undefined)[] => items.map((item) => route && follow(route, item, all));

  function push(wanted: string, cells: Column['cells'], more: Partial<Column>): void {
    let name = wanted;
    for (let number = 2; has(name); number++) name = wanted.replace(/(_url)?$/, `${number}$1`);
    if (cells.some(Boolean)) columns.push({ name, cells, ...more });
  }
  function add(name: string, spots: readonly (Spot | undefined)[], attribute?: string, click?: number): void {
    const cells = spots.map((spot): Cell | undefined => {
      const span = spanOf(outline.source, spot?.element, attribute);
      return spot && span[0] >= 0 ? { spot, span } : undefined;
    });
    push(name, cells, { attribute, click });
  }
  function addContent(spots: readonly (Spot | undefined)[], click?: number): void {
    const model = spots.find(Boolean);
    if (!model) return;
    const picture = lazySource((name) => attributeOf(model.element, name) && name);
    if (model.tag === 'img') add('image_url', spots, picture ?? 'src', click);
    else add(nameOf(outline, model, has('title')), spots, undefined, click);
  }

  addContent(anchors);
  const ownLinks = anchors.map((anchor) => lineOf(anchor).find(isLink));
  if (ownLinks.filter(Boolean).length * 2 > anchors.length) add('url', ownLinks, 'href');
  for (const { spot, route } of clicks) {
    const spots = along(route).map((found, index) => (found === anchors[index] ? undefined : found));
    const click = spot.element.start;
    if (anchors.some((anchor) => anchor !== spot && lineOf(anchor).includes(spot))) {
      const holders = route ? spots : items.map(({ parent }) => parent);
      const cells = anchors.map((anchor, index) => trailingText(anchor, holders[index], all));
      push('summary', cells, { trailing: true, click });
      continue;
    }
    const isTheLink = isLink(spot) && !has('url');
    // "Read more" is the same everywhere, and only its address is wanted.
    const texts = new Set(spots.slice(0, 20).flatMap((each) => (each ? wordsOf(outline, each) : [])));
    if (!isTheLink || texts.size > 1) addContent(spots, click);
    if (isTheLink) add('url', spots, 'href', click);
  }
  const model = anchors[0] && items[0] && [...within(anchors[0]), ...within(items[0])].find(isLink);
  const guessed = model && !has('url') ? along(routeTo(model, all)) : [];
  if (guessed.filter(Boolean).length * 2 > anchors.length) add('url', guessed, 'href');
  if (anchors[0]?.tag === 'img' && !has('title') && anchors.every(({ element }) => attributeOf(element, 'alt'))) {
    add('title', anchors, 'alt');
  }
  return { ...list, columns };
}

/** From the end of the anchor's own element to the end of its line. */
function trailingText(anchor: Spot, holder: Spot | undefined, items: ReadonlySet<Spot>): Cell | undefined {
  const branch = lineOf(anchor).find(({ parent }) => parent === holder);
  if (!holder || !branch) return undefined;
  let end = holder.children[branch.index + 1];
  while (end && INLINE.test(end.tag) && !items.has(end)) end = holder.children[end.index + 1];
  return { spot: holder, span: [branch.element.end, end?.element.start ?? holder.element.contentEnd] };
}

function nameOf(outline: Outline, spot: Spot, hasTitle: boolean): string {
  const words = wordsOf(outline, spot);
  const byText = spot.tag === 'time' ? 'date' : NAMES_BY_TEXT.find(([, form]) => form.test(words))?.[0];
  if (!hasTitle) return byText ?? 'title';
  const line = lineOf(spot).slice(0, 3);
  const cell = line.find(({ tag }) => CELL_TAG.test(tag));
  const table = lineOf(cell).find(({ tag }) => tag === 'table');
  const header = cell && table && within(table).find(({ tag, index }) => tag === 'th' && index === cell.index);
  const byHeader = header?.parent !== cell?.parent && header && /[a-z]{2,}/i.exec(wordsOf(outline, header))?.[0];
  const byClass = NAMES_BY_CLASS.exec(
    line
      .slice(0, 2)
      .flatMap(({ traits }) => traits)
      .join(' '),
  )?.[0];
  const name = byHeader || byClass || byText || (words.length > 40 || /^(?:p|dd)$/.test(spot.tag) ? 'summary' : 'text');
  return name.toLowerCase().replace(/^url$/, 'address');
}

import { lazySource } from '../../../html/lazy-source.ts';
import { attributeOf } from '../../../html/tree.ts';
import { spanOf } from '../../check/selector.ts';
import { INLINE } from '../../values.ts';
import {
  ancestorsOrSelf,
  CELL_TAG,
  type IndexedElement,
  isLink,
  type PageIndex,
  subtreeOf,
  textOf,
} from '../page/page-index.ts';
import { type FieldPath, followPath, itemElementsOf, pathTo } from './field-path.ts';
import type { ItemList } from './find-list.ts';

export interface FieldCell {
  readonly spot: IndexedElement;
  readonly span: readonly [start: number, end: number];
}

/** One field, with a cell for each item that has it. */
export interface FieldColumn {
  readonly name: string;
  readonly attribute?: string;
  /** It is the loose text that follows the anchor. */
  readonly trailing?: boolean;
  /** The offset of the click that asked for it. */
  readonly click?: number;
  readonly cells: readonly (FieldCell | undefined)[];
}

export interface ItemTable extends ItemList {
  readonly columns: readonly FieldColumn[];
}

export interface FieldClick {
  readonly spot: IndexedElement;
  /** Without one, the click was on the text around the items. */
  readonly route?: FieldPath;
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
export function tableOf(outline: PageIndex, list: ItemList, clicks: readonly FieldClick[]): ItemTable {
  const { anchors } = list;
  const items = itemElementsOf(list);
  const all = new Set(items);
  const columns: FieldColumn[] = [];
  const has = (name: string): boolean => columns.some((column) => column.name === name);
  const along = (route?: FieldPath): (IndexedElement | undefined)[] =>
    items.map((item) => route && followPath(route, item, all));

  function push(wanted: string, cells: FieldColumn['cells'], more: Partial<FieldColumn>): void {
    let name = wanted;
    for (let number = 2; has(name); number++) name = wanted.replace(/(_url)?$/, `${number}$1`);
    if (cells.some(Boolean)) columns.push({ name, cells, ...more });
  }
  function add(name: string, spots: readonly (IndexedElement | undefined)[], attribute?: string, click?: number): void {
    const cells = spots.map((spot): FieldCell | undefined => {
      const span = spanOf(outline.source, spot?.element, attribute);
      return spot && span[0] >= 0 ? { spot, span } : undefined;
    });
    push(name, cells, { attribute, click });
  }
  function addContent(spots: readonly (IndexedElement | undefined)[], click?: number): void {
    const model = spots.find(Boolean);
    if (!model) return;
    const picture = lazySource((name) => attributeOf(model.element, name) && name);
    if (model.tag === 'img') add('image_url', spots, picture ?? 'src', click);
    else add(nameOf(outline, model, has('title')), spots, undefined, click);
  }

  addContent(anchors);
  const ownLinks = anchors.map((anchor) => ancestorsOrSelf(anchor).find(isLink));
  if (ownLinks.filter(Boolean).length * 2 > anchors.length) add('url', ownLinks, 'href');
  for (const { spot, route } of clicks) {
    const spots = along(route).map((found, index) => (found === anchors[index] ? undefined : found));
    const click = spot.element.start;
    if (anchors.some((anchor) => anchor !== spot && ancestorsOrSelf(anchor).includes(spot))) {
      const holders = route ? spots : items.map(({ parent }) => parent);
      const cells = anchors.map((anchor, index) => trailingText(anchor, holders[index], all));
      push('summary', cells, { trailing: true, click });
      continue;
    }
    const isTheLink = isLink(spot) && !has('url');
    // "Read more" is the same everywhere, and only its address is wanted.
    const texts = new Set(spots.slice(0, 20).flatMap((each) => (each ? textOf(outline, each) : [])));
    if (!isTheLink || texts.size > 1) addContent(spots, click);
    if (isTheLink) add('url', spots, 'href', click);
  }
  const model = anchors[0] && items[0] && [...subtreeOf(anchors[0]), ...subtreeOf(items[0])].find(isLink);
  const guessed = model && !has('url') ? along(pathTo(model, all)) : [];
  if (guessed.filter(Boolean).length * 2 > anchors.length) add('url', guessed, 'href');
  if (anchors[0]?.tag === 'img' && !has('title') && anchors.every(({ element }) => attributeOf(element, 'alt'))) {
    add('title', anchors, 'alt');
  }
  return { ...list, columns };
}

/** From the end of the anchor's own element to the end of its line. */
function trailingText(
  anchor: IndexedElement,
  holder: IndexedElement | undefined,
  items: ReadonlySet<IndexedElement>,
): FieldCell | undefined {
  const branch = ancestorsOrSelf(anchor).find(({ parent }) => parent === holder);
  if (!holder || !branch) return undefined;
  let end = holder.children[branch.index + 1];
  while (end && INLINE.test(end.tag) && !items.has(end)) end = holder.children[end.index + 1];
  return { spot: holder, span: [branch.element.end, end?.element.start ?? holder.element.contentEnd] };
}

function nameOf(outline: PageIndex, spot: IndexedElement, hasTitle: boolean): string {
  const words = textOf(outline, spot);
  const byText = spot.tag === 'time' ? 'date' : NAMES_BY_TEXT.find(([, form]) => form.test(words))?.[0];
  if (!hasTitle) return byText ?? 'title';
  const line = ancestorsOrSelf(spot).slice(0, 3);
  const cell = line.find(({ tag }) => CELL_TAG.test(tag));
  const table = ancestorsOrSelf(cell).find(({ tag }) => tag === 'table');
  const header = cell && table && subtreeOf(table).find(({ tag, index }) => tag === 'th' && index === cell.index);
  const byHeader = header?.parent !== cell?.parent && header && /[a-z]{2,}/i.exec(textOf(outline, header))?.[0];
  const byClass = NAMES_BY_CLASS.exec(
    line
      .slice(0, 2)
      .flatMap(({ traits }) => traits)
      .join(' '),
  )?.[0];
  const name = byHeader || byClass || byText || (words.length > 40 || /^(?:p|dd)$/.test(spot.tag) ? 'summary' : 'text');
  return name.toLowerCase().replace(/^url$/, 'address');
}

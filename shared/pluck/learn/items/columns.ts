import { lazySource } from '../../../html/lazy-source.ts';
import { INLINE_TAG } from '../../../html/strip-tags.ts';
import { attributeOf } from '../../../html/tree.ts';
import { spanOf } from '../../check/selector.ts';
import { CELL_TAG, isLink, type PageIndex, pathToRoot, subtreeOf, type TagNode, textOf } from '../page/page-index.ts';
import { type FieldPath, followPath, itemElementsOf, pathTo } from './field-path.ts';
import type { InducedList } from './find-list.ts';

export interface FieldCell {
  readonly node: TagNode;
  readonly span: readonly [start: number, end: number];
}

/** One field, with a cell for each item that has it. */
export interface FieldColumn {
  readonly name: string;
  readonly attribute?: string;
  /** The field is the text that follows the key node, with no element of its own. */
  readonly trailing?: boolean;
  /** The offset of the click that asked for it. */
  readonly click?: number;
  readonly cells: readonly (FieldCell | undefined)[];
}

export interface ItemTable extends InducedList {
  readonly columns: readonly FieldColumn[];
}

export interface FieldClick {
  readonly node: TagNode;
  /** Undefined for a click on the text between the items. */
  readonly path?: FieldPath;
}

const NAMES_BY_TEXT: readonly (readonly [string, RegExp])[] = [
  ['price', /^\D{0,4}[$€£¥₹]\s?[\d.,]+$|^[\d.,\s]+(?:[$€£¥₹]|kr|zł|CHF|USD|EUR)$/],
  [
    'date',
    /^(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}.{0,9}|(?:\d\d? \p{L}{3,9}\.?|\p{L}{3,9}\.? \d\d?,?) \d{4}|\d+ \p{L}+ ago)$/u,
  ],
];
const NAMES_BY_CLASS = /author|date|price|score|summary|category|location|company|version|rating|comments|source/i;

/** The columns are the key node's text and link, then the fields that the user clicked. */
export function tableOf(page: PageIndex, list: InducedList, clicks: readonly FieldClick[]): ItemTable {
  const { keyNodes } = list;
  const items = itemElementsOf(list);
  const all = new Set(items);
  const columns: FieldColumn[] = [];
  const has = (name: string): boolean => columns.some((column) => column.name === name);
  const along = (path?: FieldPath): (TagNode | undefined)[] => items.map((item) => path && followPath(path, item, all));

  function push(wanted: string, cells: FieldColumn['cells'], more: Partial<FieldColumn>): void {
    let name = wanted;
    for (let number = 2; has(name); number++) name = wanted.replace(/(_url)?$/, `${number}$1`);
    if (cells.some(Boolean)) columns.push({ name, cells, ...more });
  }
  function add(name: string, nodes: readonly (TagNode | undefined)[], attribute?: string, click?: number): void {
    const cells = nodes.map((node): FieldCell | undefined => {
      const span = spanOf(page.source, node?.element, attribute);
      return node && span[0] >= 0 ? { node, span } : undefined;
    });
    push(name, cells, { attribute, click });
  }
  function addContent(nodes: readonly (TagNode | undefined)[], click?: number): void {
    const sample = nodes.find(Boolean);
    if (!sample) return;
    const picture = lazySource((name) => attributeOf(sample.element, name) && name);
    if (sample.tag === 'img') add('image_url', nodes, picture ?? 'src', click);
    else add(nameOf(page, sample, has('title')), nodes, undefined, click);
  }

  addContent(keyNodes);
  const ownLinks = keyNodes.map((keyNode) => pathToRoot(keyNode).find(isLink));
  if (ownLinks.filter(Boolean).length * 2 > keyNodes.length) add('url', ownLinks, 'href');
  for (const { node, path } of clicks) {
    const nodes = along(path).map((found, index) => (found === keyNodes[index] ? undefined : found));
    const click = node.element.start;
    if (keyNodes.some((keyNode) => keyNode !== node && pathToRoot(keyNode).includes(node))) {
      const containers = path ? nodes : items.map(({ parent }) => parent);
      const cells = keyNodes.map((keyNode, index) => trailingText(keyNode, containers[index], all));
      push('summary', cells, { trailing: true, click });
      continue;
    }
    const isTheLink = isLink(node) && !has('url');
    // "Read more" is the same everywhere, and only its address is wanted.
    const texts = new Set(nodes.slice(0, 20).flatMap((each) => (each ? textOf(page, each) : [])));
    if (!isTheLink || texts.size > 1) addContent(nodes, click);
    if (isTheLink) add('url', nodes, 'href', click);
  }
  const sample = keyNodes[0] && items[0] && [...subtreeOf(keyNodes[0]), ...subtreeOf(items[0])].find(isLink);
  const guessed = sample && !has('url') ? along(pathTo(sample, all)) : [];
  if (guessed.filter(Boolean).length * 2 > keyNodes.length) add('url', guessed, 'href');
  if (keyNodes[0]?.tag === 'img' && !has('title') && keyNodes.every(({ element }) => attributeOf(element, 'alt'))) {
    add('title', keyNodes, 'alt');
  }
  return { ...list, columns };
}

/** The text from the key node's end to the end of its line. */
function trailingText(
  keyNode: TagNode,
  container: TagNode | undefined,
  items: ReadonlySet<TagNode>,
): FieldCell | undefined {
  const branch = pathToRoot(keyNode).find(({ parent }) => parent === container);
  if (!container || !branch) return undefined;
  let end = container.children[branch.index + 1];
  while (end && INLINE_TAG.test(end.tag) && !items.has(end)) end = container.children[end.index + 1];
  return { node: container, span: [branch.element.end, end?.element.start ?? container.element.contentEnd] };
}

function nameOf(page: PageIndex, node: TagNode, hasTitle: boolean): string {
  const words = textOf(page, node);
  const byText = node.tag === 'time' ? 'date' : NAMES_BY_TEXT.find(([, form]) => form.test(words))?.[0];
  if (!hasTitle) return byText ?? 'title';
  const ancestors = pathToRoot(node).slice(0, 3);
  const cell = ancestors.find(({ tag }) => CELL_TAG.test(tag));
  const table = pathToRoot(cell).find(({ tag }) => tag === 'table');
  const header = cell && table && subtreeOf(table).find(({ tag, index }) => tag === 'th' && index === cell.index);
  const byHeader = header?.parent !== cell?.parent && header && /[a-z]{2,}/i.exec(textOf(page, header))?.[0];
  const byClass = NAMES_BY_CLASS.exec(
    ancestors
      .slice(0, 2)
      .flatMap(({ features }) => features)
      .join(' '),
  )?.[0];
  const name = byHeader || byClass || byText || (words.length > 40 || /^(?:p|dd)$/.test(node.tag) ? 'summary' : 'text');
  return name.toLowerCase().replace(/^url$/, 'address');
}

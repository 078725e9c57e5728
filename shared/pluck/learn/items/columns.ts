import { lazySource } from '../../../html/lazy-source.ts';
import { INLINE_TAG } from '../../../html/strip-tags.ts';
import { attributeOf } from '../../../html/tree.ts';
import { spanOf } from '../../check/selector.ts';
import { isLink, type PageIndex, pathToRoot, subtreeOf, type TagNode, textOf } from '../page/page-index.ts';
import { groupNameOf, nameOf } from './field-names.ts';
import { type FieldPath, followPath, itemElementsOf, pathTo } from './field-path.ts';
import type { InducedList } from './find-list.ts';
import { headingOver } from './group-headings.ts';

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
  /** The field is the heading of the item's group, which stands before it. */
  readonly isHeading?: boolean;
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
  /** For a click on the heading of a group of items: all such headings. */
  readonly headings?: readonly TagNode[];
}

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
  for (const { node, path, headings } of clicks) {
    const nodes = along(path).map((found, index) => (found === keyNodes[index] ? undefined : found));
    const click = node.element.start;
    if (headings) {
      const cells = items.map((item): FieldCell | undefined => {
        const heading = headingOver(item, headings);
        return heading && { node: heading, span: spanOf(page.source, heading.element) };
      });
      push(groupNameOf(page, node), cells, { isHeading: true, click });
      continue;
    }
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
  const guessed = keyNodes[0] && !has('url') ? itemLinks(page, keyNodes[0], items) : [];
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

const MAX_LINKS_TRIED = 8;

/**
 * Each item's link, where the key node is in none. The link to a section or an author repeats among the items, and the
 * item's own does not. Of several such, it is the one with no words of its own, as an overlay or "Read more" has none.
 */
function itemLinks(page: PageIndex, keyNode: TagNode, items: readonly TagNode[]): (TagNode | undefined)[] {
  const all = new Set(items);
  const inKey = subtreeOf(keyNode).filter(isLink);
  const samples = inKey.length > 0 ? inKey.slice(0, 1) : subtreeOf(items[0] ?? keyNode).filter(isLink);
  const choices = samples.slice(0, MAX_LINKS_TRIED).map((sample) => {
    const path = pathTo(sample, all);
    const links = items.map((item) => path && followPath(path, item, all));
    const found = links.slice(0, 50).filter((link) => link !== undefined);
    const addresses = new Set(found.map(({ element }) => attributeOf(element, 'href'))).size;
    const words = new Set(found.map((link) => textOf(page, link)));
    const isWordless = words.size === 1 || textOf(page, sample).includes(textOf(page, keyNode));
    return { links, score: 2 * addresses + Number(isWordless) };
  });
  return choices.sort((a, b) => b.score - a.score)[0]?.links ?? [];
}

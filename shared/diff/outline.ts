import { type Block, type Box, isBox, isLogo, OBJECT } from '../page/block.ts';
import { isCell } from '../page/table-cells.ts';
import { mixHash } from '../text/hash.ts';
import { joined, ROW_CLASS, SURE_RECORD } from './groups.ts';
import { BODY, type Group, type Item, LINE_HEADING, ROW_HEADING, TERM } from './item.ts';
import { markLabels } from './labels.ts';
import type { Passage } from './passage.ts';

const NO_GROUPS: readonly Group[] = [];
const RECORDS = new Set(['li', 'tr', 'option', 'optgroup', 'article', 'figure', 'blockquote', 'listitem', 'row']);
const NEVER_RECORDS = new Set(['ul', 'ol', 'dl', 'dd', 'table', 'thead', 'tfoot', 'pre', 'select']);
const named = (words: string): RegExp => new RegExp(`(?:^|[\\s_-])(?:${words})(?:$|[\\s_-])`, 'i');
/** `product-price` is no product. */
const RECORD_CLASS =
  /(?:^|[\s_-])(?:card|item|entry|row|post|product|tile|result|logo|teaser|story|listing|tag|chip|job|event|offer|news|comment|review)(?:$|\s|--|[-_]\d)/i;
/** It has its meaning from its place. */
const SIDE_CLASS = /(?:^|[\s_-])(?:home|away|was|now|from|to|origin|destination|winner|loser)(?:$|\s|[_-]team)/i;
const LABEL = /^\s*[-=_*─—–]{2}|[:：]\s*$/;
const HEADING_CLASS = named('head|header|heading|divider|separator');

export function outlineOf({ root, all }: { root: Box; all: readonly Passage[] }): Item {
  const classNames = new Map<string, string[]>();
  function visit(box: Box): Item | undefined {
    const items: Item[] = [];
    for (const child of box.children) {
      const item = isBox(child) ? visit(child) : leaf(child, all[child.index]);
      if (item) items.push(item);
    }
    const [first] = items;
    if (!first) return undefined;
    const isList = items.length > 1 || SURE_RECORD.test(first.tag);
    const ordered = box.tag === 'ol';
    if (items.length > 2) markLabels(items, classNames);
    return describe(isList ? joined(sectioned(items, ordered), ordered) : first, box);
  }
  return visit(root) ?? joined([], false);
}

function leaf(block: Block, passage: Passage | undefined): Item | undefined {
  const { box, cell, marks, raw, parts, parted } = block;
  if (!passage || passage.index < 0) return undefined;
  const hash = mixHash(passage.hash, cell?.column ?? 0);
  const lead = leadOf(block);
  const hasFields = parts.length > 1 && box.tag === 'div' && box.children.length === 1;
  // A bold paragraph or line, or one that ends in a colon, heads what follows.
  const heads = lead === 'label' && !cell && (box.tag === 'p' || box.children.length > 1);
  const startsWithLink = marks.some(({ kind, start }) => kind === 'link' && start === 0);
  return {
    first: passage.index,
    end: passage.index + 1,
    hash,
    looseHash: hash,
    groups: NO_GROUPS,
    tag: '',
    className: '',
    lead,
    rank: heads ? LINE_HEADING : BODY,
    heads,
    whole: startsWithLink || hasFields,
    isValue: lead !== 'link' && raw.length < 20 && /^\s*[\d.,:%+-]+\s*$/.test(raw),
    parted,
  };
}

function leadOf(block: Block): string {
  const { box, cell, marks, raw, bold } = block;
  if (marks.length > 0) {
    if (marks[0]?.kind === 'image') return isLogo(block) && !cell ? 'logo' : 'picture';
    const link = marks.findLast(({ kind }) => kind === 'link');
    if (link?.start === 0 && raw.slice(link.end).trim() === '') return 'link';
    if (!link && raw === OBJECT) return 'state';
  }
  return bold || (raw.length < 60 && LABEL.test(raw)) ? 'label' : box.tag;
}

/** The outermost of several wrappers gives an item its kind. */
function describe(item: Item, box: Box): Item {
  const { tag, role = '', className } = box;
  const size = item.end - item.first;
  const isRecord = RECORDS.has(tag) || RECORDS.has(role);
  let rank = /^h[1-6]$/.test(tag)
    ? Number(tag[1])
    : role === 'heading'
      ? 3
      : tag === 'dt' || tag === 'caption'
        ? TERM
        : undefined;
  const looksLikeHeading = size === 1 && (item.lead === 'label' || HEADING_CLASS.test(className));
  if (item.rank === BODY && (box.heads || (isRecord && looksLikeHeading))) rank ??= ROW_HEADING;
  if (rank !== undefined) {
    item.rank = rank;
    item.heads = true;
  } else if (item.rank !== BODY && (tag === 'header' || tag === 'hgroup' || HEADING_CLASS.test(className))) {
    item.heads = true;
  }
  const isColumn = isCell(box) || (size === 1 && (/^col(?:$|[\s-])/.test(className) || isListRow(box.parent)));
  item.whole =
    !NEVER_RECORDS.has(tag) &&
    !(size === 1 && item.lead === 'state') &&
    !(className !== '' && SIDE_CLASS.test(className)) &&
    !(item.isValue && tag === 'li' && (box.parent?.slots ?? 0) <= 4) &&
    (!isColumn || (size === 1 && item.lead === 'logo')) &&
    (isRecord || item.whole || (size > 1 && tag !== 'p') || RECORD_CLASS.test(className || tag));
  // Rows with another number of cells are not of one list: one may continue the other.
  item.tag = tag === 'tr' ? `tr${box.children.length === 1 ? 1 : box.width}` : tag;
  item.className = className;
  return item;
}

function isListRow(box: Box | undefined): boolean {
  return box?.tag === 'ul' && ROW_CLASS.test(box.className);
}

/** Makes each heading one item with what follows it. */
function sectioned(items: readonly Item[], ordered: boolean): readonly Item[] {
  if (!items.some(({ heads }) => heads)) return items;
  const result: Item[] = [];
  for (let index = 0; index < items.length; ) {
    const heading = items[index++] as Item;
    const start = index;
    while (heading.heads && (items[index]?.rank ?? 0) > heading.rank) index++;
    if (index === start) {
      result.push(heading);
      continue;
    }
    const section = joined([{ ...heading, whole: false }, ...sectioned(items.slice(start, index), ordered)], ordered);
    result.push(Object.assign(section, { tag: `section${heading.rank}`, whole: true }));
  }
  return result;
}

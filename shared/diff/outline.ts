import { type Block, type Box, isBox, isLogo } from '../page/block.ts';
import { isCell } from '../page/table-cells.ts';
import { mixHash } from '../text/hash.ts';
import type { Passage } from './passage.ts';

/** A stretch of passages that belong together: a box, a heading with its section, or one passage. */
export interface Item {
  readonly first: number;
  readonly end: number;
  readonly hash: number;
  /** The same whatever the order of the records in it. */
  readonly looseHash: number;
  /** The lists in it that are not inside one of their records. */
  readonly groups: readonly Group[];
  /** Items of one kind side by side are a list. */
  tag: string;
  className: string;
  /** What it starts with: a picture, a link, or the tag of its first text. */
  readonly lead: string;
  /** The rank of the heading that it starts with, or BODY. */
  rank: number;
  /** It is only a heading, so what follows belongs to it. */
  heads: boolean;
  /** It can stand alone, as a row or a card can and a paragraph or a cell cannot. */
  whole: boolean;
  /** A bare number. In a short list, such as a score, it has its meaning from its place. */
  readonly isValue?: boolean;
}

/** Records side by side. */
export interface Group {
  readonly records: readonly Item[];
  readonly ordered: boolean;
}

const BODY = 99;
const ROW_HEADING = 7;
const TERM = 8;
const NO_GROUPS: readonly Group[] = [];
const RECORDS = new Set(['li', 'tr', 'option', 'optgroup', 'article', 'figure', 'listitem', 'row']);
/** Kinds of item that are records even when alone, or unlike their neighbours. */
const SURE_RECORD = /^(?:li|tr\d+|option|article|section\d)$/;
const NEVER_RECORDS = new Set(['ul', 'ol', 'dl', 'dd', 'table', 'thead', 'tfoot', 'pre', 'select']);
const named = (words: string): RegExp => new RegExp(`(?:^|[\\s_-])(?:${words})(?:$|[\\s_-])`, 'i');
const RECORD_CLASS = named('card|item|entry|row|post|product|tile|result|logo|teaser|story|listing');
const HEADING_CLASS = named('head|header|heading|divider|separator');

export function outlineOf({ root, all }: { root: Box; all: readonly Passage[] }): Item {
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
    return describe(isList ? joined(sectioned(items, ordered), ordered) : first, box);
  }
  return visit(root) ?? joined([], false);
}

function leaf(block: Block, passage: Passage | undefined): Item | undefined {
  const { box, cell, marks, raw, parts, bold } = block;
  if (!passage || passage.index < 0) return undefined;
  const hash = mixHash(passage.hash, cell?.column ?? 0);
  const link = marks.findLast(({ kind }) => kind === 'link');
  const isLink = link?.start === 0 && raw.slice(link.end).trim() === '';
  const hasFields = parts.length > 1 && box.tag === 'div' && box.children.length === 1;
  return {
    first: passage.index,
    end: passage.index + 1,
    hash,
    looseHash: hash,
    groups: NO_GROUPS,
    tag: '',
    className: '',
    lead:
      isLogo(block) && !cell
        ? 'logo'
        : marks[0]?.kind === 'image'
          ? 'picture'
          : isLink
            ? 'link'
            : bold
              ? 'bold'
              : box.tag,
    rank: BODY,
    heads: false,
    whole: isLink || hasFields,
    isValue: !isLink && raw.length < 20 && /^\s*[\d.,:%+-]+\s*$/.test(raw),
  };
}

/** The outermost of several wrappers gives an item its kind. */
function describe(item: Item, box: Box): Item {
  const { tag, role = '', className } = box;
  const size = item.end - item.first;
  const isRecord = RECORDS.has(tag) || RECORDS.has(role);
  let rank = /^h[1-6]$/.test(tag) ? Number(tag[1]) : role === 'heading' ? 3 : tag === 'dt' ? TERM : undefined;
  const looksLikeHeading = size === 1 && (item.lead === 'bold' || HEADING_CLASS.test(className));
  if (item.rank === BODY && (box.heads || (isRecord && looksLikeHeading))) rank ??= ROW_HEADING;
  if (rank !== undefined) {
    item.rank = rank;
    item.heads = true;
  } else if (item.rank !== BODY && (tag === 'header' || tag === 'hgroup' || HEADING_CLASS.test(className))) {
    item.heads = true;
  }
  const isColumn = isCell(box) || (size === 1 && /^col(?:$|[\s-])/.test(className));
  item.whole =
    !NEVER_RECORDS.has(tag) &&
    !(item.isValue && tag === 'li' && (box.parent?.slots ?? 0) <= 4) &&
    (!isColumn || (size === 1 && item.lead === 'logo')) &&
    (isRecord || item.whole || (size > 1 && tag !== 'p') || (className !== '' && RECORD_CLASS.test(className)));
  // Rows with another number of cells are not of one list: one may continue the other.
  item.tag = tag === 'tr' ? `tr${box.children.length === 1 ? 1 : box.width}` : tag;
  item.className = className;
  return item;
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

function joined(items: readonly Item[], ordered: boolean): Item {
  const groups: Group[] = [];
  let hash = 0;
  let looseHash = 0;
  for (let index = 0; index < items.length; ) {
    const start = index;
    const item = items[index++] as Item;
    while (index < items.length && areAlike(items[index - 1] as Item, items[index] as Item)) index++;
    const run = items.slice(start, index);
    for (const each of run) hash = mixHash(hash, each.hash);
    if (run.length > 1 || (item.whole && SURE_RECORD.test(item.tag))) {
      const records = run.every(isGridRow) ? run.flatMap((row) => row.groups[0]?.records ?? []) : run;
      groups.push({ records, ordered });
      const sum = records.reduce(
        (all, record) => (ordered ? mixHash(all, record.looseHash) : all + mixHash(1, record.looseHash)) | 0,
        0,
      );
      looseHash = mixHash(looseHash, sum);
    } else {
      for (const group of item.groups) groups.push(group);
      looseHash = mixHash(looseHash, item.looseHash);
    }
  }
  const { first = 0, lead = '', rank = BODY } = items[0] ?? {};
  return {
    first,
    end: items.at(-1)?.end ?? 0,
    hash,
    looseHash,
    groups,
    tag: '',
    className: '',
    lead,
    rank,
    heads: false,
    whole: false,
  };
}

function areAlike(a: Item, b: Item): boolean {
  if (!a.whole || !b.whole || a.tag !== b.tag) return false;
  if (a.lead === b.lead || SURE_RECORD.test(a.tag)) return true;
  const names = a.className.split(/\s+/);
  return b.className.split(/\s+/).some((name) => name !== '' && names.includes(name));
}

/** A layout's row of cards. The cards are the records, and may change rows. */
function isGridRow({ tag, className, groups, first, end }: Item): boolean {
  const records = groups.length === 1 ? groups[0]?.records : undefined;
  return (
    (tag.startsWith('tr') || /(?:^|\s)row(?:\s|$)/.test(className)) &&
    records?.[0]?.first === first &&
    records.at(-1)?.end === end &&
    records.every((record) => record.lead === 'logo' || (record.end - record.first > 1 && !tag.startsWith('tr')))
  );
}

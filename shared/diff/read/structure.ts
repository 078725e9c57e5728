import { type Block, type Box, isBox, isLogo, OBJECT_CHAR } from '../../blocks/block.ts';
import { isCell } from '../../blocks/table-cells.ts';
import { mixHash } from '../../hash.ts';
import { markClassHeadings } from './class-headings.ts';
import type { Passage } from './passage.ts';
import { ALWAYS_RECORD, joinNodes, ROW_CLASS } from './record-lists.ts';
import {
  BODY_RANK,
  LINE_HEADING_RANK,
  type RecordList,
  ROW_HEADING_RANK,
  type StructureNode,
  TERM_RANK,
} from './structure-node.ts';

const NO_LISTS: readonly RecordList[] = [];
const RECORDS = new Set(['li', 'tr', 'option', 'optgroup', 'article', 'figure', 'blockquote', 'listitem', 'row']);
const NEVER_RECORDS = new Set(['ul', 'ol', 'dl', 'dd', 'table', 'thead', 'tfoot', 'pre', 'select']);
/** Matches `product` and `product--new`, but not `product-price`, which is only a field of a record. */
const RECORD_CLASS =
  /(?:^|[\s_-])(?:card|item|entry|row|post|product|tile|result|logo|teaser|story|listing|tag|chip|job|event|offer|news|comment|review)(?:$|\s|--|[-_]\d)/i;
/** Class names of elements whose position matters, such as the home and away teams of a match. */
const POSITIONAL_CLASS = /(?:^|[\s_-])(?:home|away|was|now|from|to|origin|destination|winner|loser)(?:$|\s|[_-]team)/i;
const LABEL = /^\s*[-=_*─—–]{2}|[:：]\s*$/;
const HEADING_CLASS = /(?:^|[\s_-])(?:head|header|heading|divider|separator)(?:$|[\s_-])/i;

/** Groups the passages of a page into sections and lists of records, so that reordered records can be recognised. */
export function structureOf({ root, allPassages }: { root: Box; allPassages: readonly Passage[] }): StructureNode {
  const classNames = new Map<string, string[]>();
  function visit(box: Box): StructureNode | undefined {
    const nodes: StructureNode[] = [];
    for (const child of box.children) {
      const node = isBox(child) ? visit(child) : leaf(child, allPassages[child.index]);
      if (node) nodes.push(node);
    }
    const [first] = nodes;
    if (!first) return undefined;
    const isList = nodes.length > 1 || ALWAYS_RECORD.test(first.tag);
    const ordered = box.tag === 'ol';
    if (nodes.length > 2) markClassHeadings(nodes, classNames);
    return applyBox(isList ? joinNodes(joinSections(nodes, ordered), ordered) : first, box);
  }
  return visit(root) ?? joinNodes([], false);
}

function leaf(block: Block, passage: Passage | undefined): StructureNode | undefined {
  const { box, cell, marks, raw, spans, afterDivider } = block;
  if (!passage || passage.index < 0) return undefined;
  const hash = mixHash(passage.hash, cell?.column ?? 0);
  const leadingKind = leadingKindOf(block);
  const hasFields = spans.length > 1 && box.tag === 'div' && box.children.length === 1;
  // A paragraph or line that is bold, or ends in a colon, acts as a heading.
  const isHeading = leadingKind === 'label' && !cell && (box.tag === 'p' || box.children.length > 1);
  const startsWithLink = marks.some(({ kind, start }) => kind === 'link' && start === 0);
  return {
    first: passage.index,
    end: passage.index + 1,
    hash,
    unorderedHash: hash,
    lists: NO_LISTS,
    tag: '',
    className: '',
    leadingKind,
    rank: isHeading ? LINE_HEADING_RANK : BODY_RANK,
    isHeading,
    isRecord: startsWithLink || hasFields,
    isValue: leadingKind !== 'link' && raw.length < 20 && /^\s*[\d.,:%+-]+\s*$/.test(raw),
    afterDivider,
  };
}

function leadingKindOf(block: Block): string {
  const { box, cell, marks, raw, bold } = block;
  if (marks.length > 0) {
    if (marks[0]?.kind === 'image') return isLogo(block) && !cell ? 'logo' : 'picture';
    const link = marks.findLast(({ kind }) => kind === 'link');
    if (link?.start === 0 && raw.slice(link.end).trim() === '') return 'link';
    if (!link && raw === OBJECT_CHAR) return 'state';
  }
  return bold || (raw.length < 60 && LABEL.test(raw)) ? 'label' : box.tag;
}

/** Gives a node the tag and class of its box. Outer boxes come last, so the outermost wrapper decides. */
function applyBox(node: StructureNode, box: Box): StructureNode {
  const { tag, role = '', className } = box;
  const size = node.end - node.first;
  const hasRecordTag = RECORDS.has(tag) || RECORDS.has(role);
  let rank = /^h[1-6]$/.test(tag)
    ? Number(tag[1])
    : role === 'heading'
      ? 3
      : tag === 'dt' || tag === 'caption'
        ? TERM_RANK
        : undefined;
  const looksLikeHeading = size === 1 && (node.leadingKind === 'label' || HEADING_CLASS.test(className));
  if (node.rank === BODY_RANK && (box.isHeaderRow || (hasRecordTag && looksLikeHeading))) rank ??= ROW_HEADING_RANK;
  if (rank !== undefined) {
    node.rank = rank;
    node.isHeading = true;
  } else if (node.rank !== BODY_RANK && (tag === 'header' || tag === 'hgroup' || HEADING_CLASS.test(className))) {
    node.isHeading = true;
  }
  const isColumn = isCell(box) || (size === 1 && (/^col(?:$|[\s-])/.test(className) || isListRow(box.parent)));
  node.isRecord =
    !NEVER_RECORDS.has(tag) &&
    !(size === 1 && node.leadingKind === 'state') &&
    !(className !== '' && POSITIONAL_CLASS.test(className)) &&
    !(node.isValue && tag === 'li' && (box.parent?.boxCount ?? 0) <= 4) &&
    (!isColumn || (size === 1 && node.leadingKind === 'logo')) &&
    (hasRecordTag || node.isRecord || (size > 1 && tag !== 'p') || RECORD_CLASS.test(className || tag));
  // The cell count is part of a row's tag, because a row of a different width may continue the previous record.
  node.tag = tag === 'tr' ? `tr${box.children.length === 1 ? 1 : box.width}` : tag;
  node.className = className;
  return node;
}

function isListRow(box: Box | undefined): boolean {
  return box?.tag === 'ul' && ROW_CLASS.test(box.className);
}

/** Joins each heading and the nodes below it into one section node. */
function joinSections(nodes: readonly StructureNode[], ordered: boolean): readonly StructureNode[] {
  if (!nodes.some(({ isHeading }) => isHeading)) return nodes;
  const result: StructureNode[] = [];
  for (let index = 0; index < nodes.length; ) {
    const heading = nodes[index++] as StructureNode;
    const start = index;
    while (heading.isHeading && (nodes[index]?.rank ?? 0) > heading.rank) index++;
    if (index === start) {
      result.push(heading);
      continue;
    }
    const section = joinNodes(
      [{ ...heading, isRecord: false }, ...joinSections(nodes.slice(start, index), ordered)],
      ordered,
    );
    result.push(Object.assign(section, { tag: `section${heading.rank}`, isRecord: true }));
  }
  return result;
}

import { type Block, type Box, plainText } from '../../blocks/block.ts';
import { meaningfulClasses } from '../../blocks/element-state.ts';
import { isGenerated } from '../../blocks/generated-names.ts';
import type { NodeReader } from '../../blocks/node-reader.ts';
import { getOrCreate } from '../../get-or-create.ts';
import type { Traits } from './traits.ts';

/** An element or a block. It holds the texts from `start` up to `end`. */
export interface OutlineNode extends Pick<Traits, 'tag' | 'names' | 'path' | 'column' | 'leadsList'> {
  readonly node: object;
  readonly start: number;
  end: number;
  /** The index of the text that is its heading, or -1. */
  readonly heading: number;
}

/** A page as its texts in order, and the parts that can be picked or ignored, each before those inside it. */
export interface Outline {
  readonly texts: readonly string[];
  readonly parts: readonly OutlineNode[];
}

const PATH_LENGTH = 3;
const MAX_NAMES = 8;
const MAX_TEXT = 200;
const HEADING = /^h[1-6]$/;
const RECORD = /^(?:tr|li)$/;
const WITHOUT_TEXT = /^(?:head|script|style|template|noscript)$/;
const NAMING_ATTRIBUTES = ['itemprop', 'data-testid', 'role'];

const clip = (text: string): string => text.slice(0, MAX_TEXT);

function classNames(className: string): string[] {
  return meaningfulClasses(className)
    .slice(0, MAX_NAMES)
    .map((name) => clip(`.${name}`));
}

function stepOf(tag: string, names: readonly string[]): string {
  return clip(tag + names.slice(0, 2).join(''));
}

/** What an element takes over from those around it. */
interface Surroundings extends Pick<OutlineNode, 'path' | 'column'> {
  /** Where the text of the nearest row or list item starts, and that of the first entry of a list. */
  readonly recordStart?: number;
  readonly listStart?: number;
  /** The texts of the first row of the nearest table. */
  readonly headers?: string[];
}

export function outlineOfElements(reader: NodeReader, root: object): Outline {
  const texts: string[] = [];
  const parts: OutlineNode[] = [];
  const classes = new Map<string, string[]>();
  let lastHeading = -1;

  function namesOf(node: object): string[] {
    const names = getOrCreate(classes, reader.attribute(node, 'class') ?? '', classNames);
    const id = reader.attribute(node, 'id');
    const others = NAMING_ATTRIBUTES.flatMap((name) => reader.attribute(node, name) || []);
    return [...(id && !isGenerated(id) ? [clip(`#${id}`)] : []), ...others.map((name) => clip(`[${name}]`)), ...names];
  }

  function visit(node: object, tag: string, around: Surroundings, opensList: boolean): void {
    const start = texts.length;
    const names = namesOf(node);
    const { path, column, recordStart = start } = around;
    const listStart = opensList ? start : around.listStart;
    const heading = recordStart < start ? recordStart : lastHeading;
    const part = { node, tag, names, path, column, heading, start, end: start, leadsList: listStart === start };
    parts.push(part);
    visitChildren(node, {
      // The classes of the page as a whole are states, such as `menu-open`.
      path: tag === 'html' || tag === 'body' ? [] : [stepOf(tag, names), ...path.slice(0, PATH_LENGTH - 1)],
      column,
      listStart,
      recordStart: RECORD.test(tag) ? start : around.recordStart,
      headers: tag === 'table' ? [] : around.headers,
    });
    part.end = texts.length;
    if (HEADING.test(tag) && part.end > start) lastHeading = start;
  }

  function visitChildren(parent: object, around: Surroundings): void {
    const children = Array.from(reader.children(parent));
    const [first, second] = children.filter((child) => reader.tag(child) && !HEADING.test(reader.tag(child) ?? ''));
    const isList = first && second && areListEntries(reader, first, second);
    const isHeaderRow = around.headers?.length === 0;
    let cells = 0;
    for (const child of children) {
      const tag = reader.tag(child);
      if (tag === undefined) {
        const text = plainText(reader.text(child) ?? '');
        if (text) texts.push(clip(text));
      } else if (tag === 'td' || tag === 'th') {
        const start = texts.length;
        visit(child, tag, { ...around, column: (!isHeaderRow && around.headers?.[cells++]) || '' }, false);
        if (isHeaderRow) around.headers?.push((tag === 'th' && texts[start]) || '');
      } else if (!WITHOUT_TEXT.test(tag)) visit(child, tag, around, !!isList && child === first);
    }
  }

  visitChildren(root, { path: [], column: '' });
  return { texts, parts };
}

function areListEntries(reader: NodeReader, first: object, second: object): boolean {
  const [tag = '', className] = [reader.tag(first), reader.attribute(first, 'class')];
  if (tag !== reader.tag(second) || /^t[rdh]$/.test(tag)) return false;
  return tag === 'li' || tag === 'article' || (!!className && className === reader.attribute(second, 'class'));
}

/** Each block is one text and one part, at the block's own index. */
export function outlineOfBlocks(blocks: readonly Block[]): Outline {
  const classes = new Map<string, string[]>();
  const namesOf = ({ className }: Box): string[] => getOrCreate(classes, className, classNames);
  const recordStarts = new Map<Box, number>();
  let lastHeading = -1;
  const parts = blocks.map((block, start): OutlineNode => {
    const { box, cell } = block;
    const outer: Box[] = [];
    for (let at = box.parent; at?.tag && outer.length < PATH_LENGTH; at = at.parent) outer.push(at);
    const record = [box, ...outer].find(({ tag }) => RECORD.test(tag));
    const recordStart = record ? getOrCreate(recordStarts, record, () => start) : start;
    const heading = recordStart < start ? recordStart : lastHeading;
    if (HEADING.test(box.tag)) lastHeading = start;
    const path = outer.filter(({ tag }) => !/^(?:html|body)$/.test(tag)).map((at) => stepOf(at.tag, namesOf(at)));
    const column = clip(cell?.headers[cell.column] ?? '');
    return { node: block, tag: box.tag, names: namesOf(box), path, column, heading, start, end: start + 1 };
  });
  return { texts: blocks.map(({ raw }) => clip(plainText(raw))), parts };
}

/** The start of a part's text. */
export function textIn({ texts }: Outline, { start, end }: OutlineNode): string {
  let text = texts[start < end ? start : -1] ?? '';
  for (let at = start + 1; at < end && text.length < MAX_TEXT; at++) text += ` ${texts[at]}`;
  return clip(text);
}

export function shapeOf(text: string): Traits['shape'] {
  if (text === '' || text.length >= MAX_TEXT) return text ? 'section' : 'empty';
  if (!/\p{Nd}/u.test(text) || text.replace(/\P{L}/gu, '').length > 12) return 'line';
  return /\p{Sc}/u.test(text) ? 'price' : 'number';
}

export const isValue = (shape: Traits['shape']): boolean => shape === 'price' || shape === 'number';

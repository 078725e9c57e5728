import { endsElement, isEmptyElement } from '../../html/open-elements.ts';
import { scanTokens } from '../../html/scan.ts';
import type { Tag } from '../../html/tag.ts';

/**
 * The rows, items, paragraphs and lines of a page, in order. Each can be left out of the source without changing how
 * the rest is parsed. They are held as columns, since an object for each of a million lines would cost too much.
 */
export interface SourceParts {
  readonly source: string;
  readonly starts: readonly number[];
  readonly ends: readonly number[];
  readonly flags: readonly number[];
}

/** The parts of one page that a coarse change consists of. */
export interface CoarseParts {
  readonly parts: SourceParts;
  readonly indexes: readonly number[];
}

/** The part is text up to a line break, and no element. */
export const LINE = 1;
/** Other parts are read by it, as by a style sheet or a table's first row. */
export const ESSENTIAL = 2;
/** It may point to a hidden panel, which a reader can then reach. */
export const CONTROL = 4;

/** A larger element is divided into the parts inside it. */
const MAX_ELEMENT_LENGTH = 16_000;
const PART_TAG = /^(?:li|tr|p|div|d[dlt]|[ou]l|h[1-6]|table|article|section|figure|blockquote|option|pre)$/;
const BARE_TAGS = new Map(
  ['li', 'ul', 'ol', 'tr', 'td'].map((name) => [(name.charCodeAt(0) << 16) | name.charCodeAt(1), name]),
);
const DOCUMENT_TAG = /^(?:html|head)$/;
const ESSENTIAL_TAG = /^(?:style|base|title|template|thead)$/;
const FIRST_PART_MATTERS = /^(?:table|tbody|pre)$/;

interface OpenElement {
  readonly name: string;
  readonly start: number;
  /** The number of parts that came before it. */
  readonly firstPart: number;
  readonly preformatted: boolean;
  lineStart: number;
  /** The flags of what it holds since `lineStart`, and since its start. */
  lineFlags: number;
  flags: number;
}

/** Reads tokens and builds no tree, so its memory is small at any size. */
export function partsOf(source: string): SourceParts {
  const [starts, ends, flags]: [number[], number[], number[]] = [[], [], []];
  const ancestors: OpenElement[] = [];
  let open: OpenElement = {
    name: '',
    start: 0,
    firstPart: 0,
    preformatted: false,
    lineStart: 0,
    lineFlags: 0,
    flags: 0,
  };
  let tagStart = 0;
  let endTag: string | undefined;

  /** A part takes the place of those inside it. */
  function add(start: number, end: number, own: number): void {
    while (starts.length > 0 && (starts[starts.length - 1] as number) >= start) {
      starts.pop();
      ends.pop();
      flags.pop();
    }
    const isFirst = starts.length === open.firstPart && FIRST_PART_MATTERS.test(open.name);
    starts.push(start);
    ends.push(end);
    flags.push(isFirst ? own | ESSENTIAL : own);
    open.lineStart = end;
    open.lineFlags = 0;
  }
  function addFlags(own: number): void {
    open.flags |= own;
    open.lineFlags |= own;
  }
  function endLine(end: number): void {
    add(open.lineStart, end, LINE | open.lineFlags);
  }
  function close(end: number): void {
    const { name, start, firstPart, flags: own } = open;
    open = ancestors.pop() as OpenElement;
    addFlags(own);
    const hasParts = starts.length > firstPart;
    if (PART_TAG.test(name) && (!hasParts || end - start <= MAX_ELEMENT_LENGTH)) add(start, end, own);
    else if (hasParts) open.lineStart = end;
  }
  function closeNamed(name: string, end: number): void {
    // The search is bounded, so that stray end tags in a deep page stay cheap.
    let depth = 0;
    while (depth < 8 && (depth === 0 ? open : ancestors[ancestors.length - depth])?.name !== name) depth++;
    if (depth === 8) return;
    for (; depth > 0; depth--) close(tagStart);
    close(end);
  }

  function enter(name: string, start: number, end: number, own: number): void {
    const preformatted = open.preformatted || name === 'pre';
    ancestors.push(open);
    open = { name, start, firstPart: starts.length, preformatted, lineStart: end, lineFlags: 0, flags: own };
  }
  /** Reads on while there are only bare tags of lists and tables, which is much quicker than the tokenizer. */
  function readBareTags(from: number): number {
    let at = from;
    while (!open.preformatted) {
      const start = source.indexOf('<', at);
      if (start < 0 || source[start + (source[start + 1] === '/' ? 4 : 3)] !== '>') break;
      const isEnd = source[start + 1] === '/';
      const name = BARE_TAGS.get(
        (source.charCodeAt(start + (isEnd ? 2 : 1)) << 16) | source.charCodeAt(start + (isEnd ? 3 : 2)),
      );
      if (!name) break;
      tagStart = start;
      at = start + (isEnd ? 5 : 4);
      if (isEnd) closeNamed(name, at);
      else {
        while (endsElement(name, open.name)) close(start);
        enter(name, start, at, 0);
      }
    }
    return at;
  }

  scanTokens(source, {
    onStartTag(tag): void {
      const { name, start, end } = tag;
      while (endsElement(name, open.name)) close(start);
      if (name === 'br' && !DOCUMENT_TAG.test(open.name)) endLine(end);
      if (isEmptyElement(tag)) addFlags(flagsOf(tag));
      else enter(name, start, end, flagsOf(tag));
    },
    onEndTag(name): void {
      endTag = name;
    },
    onText(start, end, rawElement): void {
      tagStart = end;
      if (!open.preformatted || rawElement) return;
      for (let at = start; at < end; at++) if (source.charCodeAt(at) === 0x0a) endLine(at + 1);
    },
    // Only this callback learns where an end tag ends.
    skip(offset): number {
      if (endTag !== undefined) closeNamed(endTag, offset);
      endTag = undefined;
      tagStart = readBareTags(offset);
      return tagStart;
    },
  });
  return { source, starts, ends, flags };
}

function flagsOf({ name, attributes }: Tag): number {
  if (ESSENTIAL_TAG.test(name)) return ESSENTIAL;
  const pointsToElement = attributes.some(
    (each) => each.raw.startsWith('#') || /^(?:aria-|for$|role$)|target$/.test(each.name),
  );
  return pointsToElement ? CONTROL : 0;
}

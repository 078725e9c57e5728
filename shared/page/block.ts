/** Stands where two nodes touch without a space. It may be the middle of a word, or a gap that styles make. */
export const SEAM = '\x1f';
/** Stands for an image, or a control without a label. */
export const OBJECT = '\ufffc';

/** A stretch of a block's raw text that comes from one node. */
export interface Part {
  readonly node: object;
  readonly start: number;
  readonly end: number;
  /** Where it starts in the text node. Undefined when the node is an element, such as an image. */
  readonly from: number | undefined;
}

/** Something true of a stretch of text that its letters do not show. */
export interface Mark {
  /** `time`, `mail` and `shifted` (`sup` or `sub`) give what the text stands for. The others add to it. */
  readonly kind: 'link' | 'image' | 'state' | 'struck' | 'time' | 'mail' | 'shifted';
  readonly value: string;
  /** An image's alt text. */
  readonly label?: string;
  readonly start: number;
  readonly end: number;
}

export type Facet = Pick<Mark, 'kind' | 'value' | 'label'>;

export interface Cell {
  readonly column: number;
  readonly span: number;
  readonly row: { width: number };
  /** The text at the top of each column, where the table has such. */
  readonly headers: string[];
}

/** An element that stands on lines of its own. */
export interface Box {
  readonly node: object;
  readonly tag: string;
  readonly className: string;
  readonly role: string | undefined;
  parent: Box | undefined;
  readonly children: (Box | Block)[];
  /** Its place among its parent's boxes, and how many it has itself. Empty ones count. */
  readonly slot: number;
  slots: number;
  /** For a row: how many columns it has, and whether it heads the rows below. */
  width: number;
  heads: boolean;
}

/** A paragraph, line, cell or label: visible text that runs together. */
export interface Block {
  readonly index: number;
  /** The nodes' text as it is, with SEAM and OBJECT. */
  readonly raw: string;
  readonly parts: readonly Part[];
  /** In order of their ends. */
  readonly marks: readonly Mark[];
  readonly box: Box;
  readonly cell: Cell | undefined;
  readonly bold: boolean;
  /** A line of preformatted text, whose blanks show. */
  readonly spaced: boolean;
  /** A rule or another divider without text stands before it. */
  readonly parted: boolean;
}

export type Run = Pick<Block, 'raw' | 'parts' | 'marks'>;

export function newBox(
  node: object,
  tag: string,
  className: string,
  role: string | undefined,
  parent: Box | undefined,
): Box {
  return {
    node,
    tag,
    className,
    role,
    parent,
    children: [],
    slot: parent ? parent.slots++ : 0,
    slots: 0,
    width: 0,
    heads: false,
  };
}

/** A linked picture and nothing else. */
export function isLogo({ raw, marks }: Pick<Run, 'raw' | 'marks'>): boolean {
  return marks.length === 2 && marks[0]?.kind === 'image' && marks[1]?.kind === 'link' && plainText(raw) === '';
}

export function isBox(child: Box | Block): child is Box {
  return 'tag' in child;
}

/** Raw text as a reader sees it. */
export function plainText(raw: string): string {
  return raw
    .replaceAll(SEAM, '')
    .replace(/[\s\ufffc]+/g, ' ')
    .trim();
}

import type { TextRange } from '../html/splice.ts';

/** Marks where two nodes meet without a space. That may be inside a word, or at a gap that only styles make. */
export const NODE_BOUNDARY = '\x1f';
/** Stands for an image, or a control without a label. */
export const OBJECT_CHAR = '\ufffc';

/** The range of a block's raw text that comes from one node. */
export interface NodeSpan extends TextRange {
  readonly node: object;
  /** Where it starts in the text node. Undefined when the node is an element, such as an image. */
  readonly from: number | undefined;
}

/** A property of a range of text that comes from its markup, such as being a link. */
export interface Mark extends TextRange {
  /** `time`, `mail`, `number` and `sub-sup` marks replace their text in a comparison. The others are compared along with it. */
  readonly kind: 'link' | 'image' | 'state' | 'struck' | 'time' | 'mail' | 'number' | 'sub-sup';
  readonly value: string;
  /** An image's alt text. */
  readonly label?: string;
}

export type MarkValue = Pick<Mark, 'kind' | 'value' | 'label'>;

export interface TableCell {
  readonly column: number;
  readonly span: number;
  readonly row: { width: number };
  /** The text at the top of each column, where the table has such. */
  readonly headers: string[];
}

/** A block-level element. */
export interface Box {
  readonly node: object;
  readonly tag: string;
  readonly className: string;
  readonly role: string | undefined;
  parent: Box | undefined;
  readonly children: (Box | Block)[];
  /** Its index among its parent's boxes, and the number of its own child boxes. Both count empty boxes too. */
  readonly boxIndex: number;
  boxCount: number;
  /** For a row: its number of columns, and whether it is a header for the rows below. */
  width: number;
  isHeaderRow: boolean;
}

/** A paragraph, line, cell or label: visible text that runs together. */
export interface Block {
  readonly index: number;
  /** The nodes' text as written, with NODE_BOUNDARY and OBJECT_CHAR. */
  readonly raw: string;
  readonly spans: readonly NodeSpan[];
  /** In order of their ends. */
  readonly marks: readonly Mark[];
  readonly box: Box;
  readonly cell: TableCell | undefined;
  readonly bold: boolean;
  /** Whether it is a line of preformatted text, whose whitespace is visible. */
  readonly preformatted: boolean;
  /** Whether an `<hr>` or another empty divider comes before it. */
  readonly afterDivider: boolean;
  /** Whether it is hidden prose that no control opens, so that it is news when the page shows it. */
  readonly withheld: boolean;
  /** Whether any of it is in a plain button, or else in a link or another control. */
  readonly control: 'button' | 'other' | undefined;
}

export type TextRun = Pick<Block, 'raw' | 'spans' | 'marks'>;

export function newBox(node: object, tag: string, className: string, role?: string, parent?: Box): Box {
  const boxIndex = parent ? parent.boxCount++ : 0;
  return { node, tag, className, role, parent, children: [], boxIndex, boxCount: 0, width: 0, isHeaderRow: false };
}

/** A linked picture and nothing else. */
export function isLogo({ raw, marks }: Pick<TextRun, 'raw' | 'marks'>): boolean {
  return marks.length === 2 && marks[0]?.kind === 'image' && marks[1]?.kind === 'link' && plainText(raw) === '';
}

export function isBox(child: Box | Block): child is Box {
  return 'tag' in child;
}

/** Raw text as a reader sees it. */
export function plainText(raw: string): string {
  return raw
    .replaceAll(NODE_BOUNDARY, '')
    .replace(/[\s\ufffc]{2,}|[^\S ]|\ufffc/g, ' ')
    .trim();
}

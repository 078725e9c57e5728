/** A box, a heading with its section, or one passage. `first` and `end` are passage indexes. */
export interface StructureNode {
  readonly first: number;
  readonly end: number;
  readonly hash: number;
  /** A hash that stays the same when the records in the node are reordered. */
  readonly unorderedHash: number;
  /** The lists in it that are not inside one of their records. */
  readonly lists: readonly RecordList[];
  /** Adjacent nodes with the same tag can form a list. */
  tag: string;
  className: string;
  /** What it starts with: `picture`, `logo`, `link`, `state`, `label`, or else the tag of its first text. */
  readonly leadingKind: string;
  /** The rank of the heading that it starts with, or BODY_RANK. */
  rank: number;
  /** The node is only a heading, so the nodes after it form its section. */
  isHeading: boolean;
  /** It keeps its meaning when it moves. A row or a card does; a paragraph or a cell does not. */
  isRecord: boolean;
  /** It is only a number. In a short list, such as a score, its position gives it its meaning. */
  readonly isValue: boolean;
  readonly afterDivider: boolean;
}

/** Adjacent records of one kind, such as the rows of a table or the cards of a grid. */
export interface RecordList {
  readonly records: readonly StructureNode[];
  readonly ordered: boolean;
  /** For a list that dividers split: the number of each record's partition. */
  readonly partitions?: readonly number[];
}

/** Heading ranks that follow the 1 to 6 of `h1` to `h6`. */
export const BODY_RANK = 99;
export const ROW_HEADING_RANK = 7;
export const TERM_RANK = 8;
export const LINE_HEADING_RANK = 9;

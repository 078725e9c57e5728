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
  /** A bare number or state. In a short list, such as a score, it has its meaning from its place. */
  readonly isValue: boolean;
  /** A divider stands before it. */
  readonly parted: boolean;
}

/** Records side by side. */
export interface Group {
  readonly records: readonly Item[];
  readonly ordered: boolean;
  /** Where dividers part the list: the number of each record's part. */
  readonly parts?: readonly number[];
}

/** Ranks below those of `h1` to `h6`. */
export const BODY = 99;
export const ROW_HEADING = 7;
export const TERM = 8;
export const LINE_HEADING = 9;

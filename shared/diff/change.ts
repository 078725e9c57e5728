/** One thing that a reader would call a change. */
export interface Change {
  readonly kind: 'added' | 'removed' | 'changed';
  /** The whole block's text, with the address or alt text where a link or image changed. */
  readonly before?: string;
  readonly after?: string;
}

/** A piece of a changed block's word diff. */
export interface DiffPiece {
  readonly kind: 'same' | 'added' | 'removed';
  readonly text: string;
}

export interface DetailedChange extends Change {
  /** For a short value: what it belongs to, such as its row and column. In a PDF: its page. */
  readonly context?: string;
  readonly pieces: readonly DiffPiece[];
}

export const HIGHLIGHT_COLORS = ['blue', 'pink', 'yellow', 'grey'] as const;
export type HighlightColor = (typeof HIGHLIGHT_COLORS)[number];

/** Text at a place on a page, in points from its top left corner. `y` is the baseline. */
export interface PlacedText {
  readonly text: string;
  readonly left: number;
  readonly right: number;
  readonly y: number;
  readonly size: number;
}

export interface PdfLine extends PlacedText {
  readonly page: number;
  /** Whether it has wide gaps, as a table's row does. */
  readonly hasCells: boolean;
}

/** Gaps, in font sizes. */
const WORD_GAP = 0.15;
const CELL_GAP = 2;
/** One word with wide tracking, which PDF.js returns as `T E R M S`. In a longer run the words cannot be told apart. */
const LETTER_SPACED = /^(?:\p{L} ){2,14}\p{L}$/u;
const RIGHT_TO_LEFT = /[\p{Script=Hebrew}\p{Script=Arabic}]/u;

/** Joins the pieces that are drawn one after another on a baseline. */
export function joinIntoLines(pieces: readonly PlacedText[], page: number): PdfLine[] {
  const groups: PlacedText[][] = [];
  for (const piece of pieces) {
    if (piece.text.trim() === '') continue;
    const last = groups.at(-1)?.at(-1);
    if (last && Math.abs(last.y - piece.y) < 0.6 * Math.max(last.size, piece.size)) groups.at(-1)?.push(piece);
    else groups.push([piece]);
  }
  return groups.map((group) => joinPieces(group, page));
}

function joinPieces(pieces: PlacedText[], page: number): PdfLine {
  const isRightToLeft = pieces.filter(({ text }) => RIGHT_TO_LEFT.test(text)).length * 2 > pieces.length;
  pieces.sort((a, b) => (isRightToLeft ? b.left - a.left : a.left - b.left));
  const { y, size } = pieces.reduce((a, b) => (b.text.length > a.text.length ? b : a));
  let [text, left, right, hasCells] = ['', Infinity, -Infinity, false];
  for (const [index, piece] of pieces.entries()) {
    const gap = index === 0 ? 0 : isRightToLeft ? left - piece.right : piece.left - right;
    // Some writers make bold text by drawing it twice.
    if (piece.text === pieces[index - 1]?.text && -gap > (piece.right - piece.left) / 2) continue;
    // The gap after a bullet or a clause's number makes no table.
    hasCells ||= gap > CELL_GAP * size && /\p{L}{2}/u.test(text);
    text +=
      (gap > WORD_GAP * size ? ' ' : '') +
      (LETTER_SPACED.test(piece.text) ? piece.text.replaceAll(' ', '') : piece.text);
    [left, right] = [Math.min(left, piece.left), Math.max(right, piece.right)];
  }
  return { text: text.replace(/\s+/g, ' ').trim(), left, right, y, size, page, hasCells };
}

export function overlap(a: PlacedText, b: PlacedText): boolean {
  return a.left < b.right && b.left < a.right;
}

/**
 * Writers draw a page's columns in reading order, but may draw a table or a title last. So the drawing order stands,
 * except that a line comes before those that lie below it.
 */
export function inReadingOrder(lines: readonly PdfLine[]): PdfLine[] {
  const ordered: PdfLine[] = [];
  let at = 0;
  for (const line of lines) {
    const below = ordered.findIndex((other) => other.y > line.y + line.size / 2 && overlap(other, line));
    if (below >= 0 && below < at) at = below;
    else while (at !== below && (ordered[at]?.y ?? Infinity) < line.y) at++;
    ordered.splice(at++, 0, line);
  }
  return ordered;
}

import { oneLine } from '../../text/one-line.ts';
import type { DetailedChange, DiffPiece } from '../change.ts';

const CONTEXT = 40;

/** A change's pieces, with long unchanged text cut down to the words next to the change. */
export function excerpt(
  { pieces, context: label }: Pick<DetailedChange, 'pieces' | 'context'>,
  context = CONTEXT,
): DiffPiece[] {
  const cut = pieces.map((piece, index): DiffPiece => {
    if (piece.kind !== 'same' || piece.text.length <= 2 * context) return piece;
    const head = index > 0 ? piece.text.slice(0, context).replace(/(?<=\S)\s+\S*$|[\ud800-\udbff]$/, '') : '';
    const tail =
      index < pieces.length - 1 ? piece.text.slice(-context).replace(/^\S*\s+(?=\S)|^[\udc00-\udfff]/, '') : '';
    return { kind: 'same', text: [head, '…', tail].filter(Boolean).join(' ') };
  });
  return label ? [{ kind: 'same', text: `${label}: ` }, ...cut] : cut;
}

/** A change's text without one kind of piece: without `added` it is the old text, and without `removed` the new. */
export function textWithout(kind: DiffPiece['kind'], pieces: readonly DiffPiece[]): string {
  let text = '';
  pieces.forEach((piece, index) => {
    if (piece.kind !== kind) text += piece.text;
    // Drops the space before an omitted piece, which would otherwise end up before punctuation.
    else if (pieces[index + 1]?.kind === 'same' && /^\p{P}/u.test(pieces[index + 1]?.text ?? '')) text = text.trimEnd();
  });
  return oneLine(text);
}

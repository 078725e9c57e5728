import { count, shorten } from '../../text/format.ts';
import { oneLine } from '../../text/one-line.ts';
import type { DetailedChange, DiffPiece } from '../change.ts';

const CONTEXT = 40;
/** An unchanged start longer than this is not repeated after the arrow, where it would push the change out of view. */
const MAX_REPEATED = 16;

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

/** One line for a notification or an inbox. */
export function summarize(changes: readonly DetailedChange[], length = 160): string {
  const first = changes.find(({ kind }) => kind !== 'removed') ?? changes[0];
  if (!first) return 'No changes';
  const more = changes.length > 1 ? ` (and ${count(changes.length - 1, 'more change')})` : '';
  return shorten(sentence(first), length - more.length) + more;
}

function sentence(change: DetailedChange): string {
  const pieces = excerpt({ pieces: change.pieces }, CONTEXT / 2);
  if (change.kind === 'added') return `New: ${textWithout('removed', pieces)}`;
  if (change.kind === 'removed') return `Removed: ${textWithout('added', pieces)}`;
  const [lead, ...rest] = pieces;
  const isLong = lead?.kind === 'same' && lead.text.length > MAX_REPEATED;
  const now = isLong ? `… ${textWithout('removed', rest)}` : textWithout('removed', pieces);
  return `${change.context ? `${change.context}: ` : ''}${shorten(textWithout('added', pieces), 70)} → ${now}`;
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

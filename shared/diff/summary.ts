import { count, shorten } from '../text/format.ts';
import { oneLine } from '../text/one-line.ts';
import type { DetailedChange, Piece } from './change.ts';

const CONTEXT = 40;
/** A longer start is not said twice, or a narrow list would cut off the news itself. */
const REPEATED = 16;

/** A change's pieces, with the long unchanged stretches cut down to what stands next to the change. */
export function excerpt(
  { pieces, context: whose }: Pick<DetailedChange, 'pieces' | 'context'>,
  context = CONTEXT,
): Piece[] {
  const cut = pieces.map((piece, index): Piece => {
    if (piece.kind !== 'same' || piece.text.length <= 2 * context) return piece;
    const head = index > 0 ? piece.text.slice(0, context).replace(/(?<=\S)\s+\S*$|[\ud800-\udbff]$/, '') : '';
    const tail =
      index < pieces.length - 1 ? piece.text.slice(-context).replace(/^\S*\s+(?=\S)|^[\udc00-\udfff]/, '') : '';
    return { kind: 'same', text: [head, '…', tail].filter(Boolean).join(' ') };
  });
  return whose ? [{ kind: 'same', text: `${whose}: ` }, ...cut] : cut;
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
  const isLong = lead?.kind === 'same' && lead.text.length > REPEATED;
  const now = isLong ? `… ${textWithout('removed', rest)}` : textWithout('removed', pieces);
  return `${change.context ? `${change.context}: ` : ''}${shorten(textWithout('added', pieces), 70)} → ${now}`;
}

/** A change as it read before, without what was added, or as it reads now. */
export function textWithout(kind: Piece['kind'], pieces: readonly Piece[]): string {
  let text = '';
  pieces.forEach((piece, index) => {
    if (piece.kind !== kind) text += piece.text;
    // The space before it goes with it, or would stand before a full stop.
    else if (pieces[index + 1]?.kind === 'same' && /^\p{P}/u.test(pieces[index + 1]?.text ?? '')) text = text.trimEnd();
  });
  return oneLine(text);
}

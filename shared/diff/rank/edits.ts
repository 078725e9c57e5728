import type { DetailedChange, DiffPiece } from '../change.ts';
import type { Difference } from '../match/word-diff.ts';
import type { Annotation } from '../read/annotations.ts';
import { editWeight, SENTENCE_WORDS } from './edit-weight.ts';

/** Changed words that lie close together, with the unchanged text on either side. */
export interface WordEdit {
  readonly lead: string;
  readonly pieces: readonly DiffPiece[];
  readonly trail: string;
  readonly weight: number;
  readonly startsSentence: boolean;
  /** Whether `lead` is the start of the block, and `trail` its end. */
  readonly isFirst: boolean;
  readonly isLast: boolean;
}

/** Changed words with less unchanged text than this between them read as one edit. */
const JOINING_LENGTH = 30;
const SENTENCE_END = /(?:^|[.!?:。！？]["”')]?)\s*$/;
/** Only the start of a huge block is read, which keeps the cost of ranking bounded. */
const MAX_PIECES = 200;
const MAX_PIECE_LENGTH = 600;

/** The addresses of links, images and frames that one side of a difference lost or gained. */
export function addressesOf({ replacements }: Difference, side: 'removed' | 'added'): Annotation[] {
  return replacements
    .slice(0, MAX_PIECES)
    .flatMap((each) => each[side].slice(0, MAX_PIECE_LENGTH))
    .flatMap(({ annotation }) => (annotation && !/^(?:state|struck)$/.test(annotation.kind) ? [annotation] : []));
}

/** The weightiest edit to a block's words, or undefined when only addresses changed. */
export function leadingEdit(change: DetailedChange, difference: Difference): WordEdit | undefined {
  const pieces = wordPieces(change, difference);
  const isApart = ({ kind, text }: DiffPiece, index: number): boolean =>
    kind === 'same' && (text.length > JOINING_LENGTH || index === 0 || index === pieces.length - 1);
  let best: WordEdit | undefined;
  for (let start = 0, end = 0; start < pieces.length; start = ++end) {
    while (end < pieces.length && !isApart(pieces[end] as DiffPiece, end)) end++;
    if (end === start) continue;
    const own = pieces.slice(start, end);
    const [lead, trail] = [pieces[start - 1]?.text ?? '', pieces[end]?.text ?? ''];
    const around = lead.slice(-3) + own.map(({ text }) => text).join('') + trail.slice(0, 3);
    const startsSentence = SENTENCE_END.test(lead.slice(-10)) || /^[.!?。！？]/.test(own[0]?.text ?? '');
    let weight = editWeight(textOfKind(own, 'removed'), textOfKind(own, 'added'), around);
    // A new sentence is plainer news than one whose second half was reworded.
    if (weight === SENTENCE_WORDS && !startsSentence) weight--;
    if (best && weight <= best.weight) continue;
    best = { lead, pieces: own, trail, weight, startsSentence, isFirst: start <= 1, isLast: end >= pieces.length - 1 };
  }
  return best;
}

export function textOfKind(pieces: readonly DiffPiece[], kind: DiffPiece['kind']): string {
  return pieces.map((piece) => (piece.kind === kind ? piece.text : '')).join(' ');
}

/** A change's pieces without addresses. */
function wordPieces({ pieces }: DetailedChange, difference: Difference): DiffPiece[] {
  const labels = { removed: addressesOf(difference, 'removed'), added: addressesOf(difference, 'added') };
  const result: DiffPiece[] = [];
  for (const piece of pieces.slice(0, MAX_PIECES)) {
    let { kind, text } = piece;
    if (kind !== 'same') {
      text = text.slice(0, MAX_PIECE_LENGTH * 10);
      for (const { label } of labels[kind].slice(0, MAX_PIECES)) text = text.replace(`[${label}]`, '');
      text = text.slice(0, MAX_PIECE_LENGTH).trim();
      if (text === '') continue;
    }
    const last = result.at(-1);
    if (last?.kind === 'same' && kind === 'same') result[result.length - 1] = { kind, text: last.text + text };
    else result.push({ kind, text });
  }
  return result;
}

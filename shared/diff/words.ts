import { plainText } from '../page/block.ts';
import { shorten } from '../text/format.ts';
import type { Alignment } from './align.ts';
import type { DetailedChange, Piece } from './change.ts';
import type { Passage } from './passage.ts';
import { commonSubsequence, eachGap, fillGaps, type Match } from './sequence.ts';
import { likeness, type Token, tokensOf } from './tokens.ts';

/** Tokens that gave way to others. */
interface Replacement {
  readonly removed: readonly Token[];
  readonly added: readonly Token[];
  /** How many tokens of the newer passage come before it. */
  readonly at: number;
}

export interface Difference extends Alignment {
  readonly replacements: readonly Replacement[];
}

/** Long passages with less than this in common share only "the" and "of", which is no help to a reader. */
const REWRITTEN = 0.3;
const BARE_LENGTH = 40;

export function replacementsOf({ before, after }: Alignment): Replacement[] {
  const [a, b] = [before ? tokensOf(before) : [], after ? tokensOf(after) : []];
  const isRewritten = Math.min(a.length, b.length) > 8 && likeness(a, b) < REWRITTEN;
  const matches = isRewritten ? [] : commonTokens(a, b);
  const replacements: Replacement[] = [];
  eachGap(matches, a.length, b.length, (fromA, toA, fromB, toB) => {
    replacements.push({ removed: a.slice(fromA, toA), added: b.slice(fromB, toB), at: fromB });
  });
  return replacements;
}

/** Words first, so that a state which passes from one word to the next is seen to move, and not the word. */
function commonTokens(a: readonly Token[], b: readonly Token[]): Match[] {
  const keys = (tokens: readonly Token[]): string[] => tokens.map(({ key }) => key);
  const words = (tokens: readonly Token[]): unknown[] => tokens.map(({ key, note }) => note ?? key);
  return fillGaps(commonSubsequence(words(a), words(b)), a, b, (x, y) => commonSubsequence(keys(x), keys(y)));
}

export function describe({ before, after, title, replacements }: Difference): DetailedChange {
  const { headers = [], column = 0 } = after?.block.cell ?? {};
  const isBare = title && after && title !== after && after.text.length <= BARE_LENGTH;
  const context = isBare && [shorten(title.text, BARE_LENGTH), headers[column]].filter(Boolean).join(', ');
  const told = (passage: Passage, tokens: readonly Token[]): string =>
    [passage.text, ...tokens.flatMap(({ label }) => (label ? `[${label}]` : []))].join(' ').trim();
  return {
    kind: before && after ? 'changed' : after ? 'added' : 'removed',
    ...(before && {
      before: told(
        before,
        replacements.flatMap(({ removed }) => removed),
      ),
    }),
    ...(after && {
      after: told(
        after,
        replacements.flatMap(({ added }) => added),
      ),
    }),
    ...(context && { context }),
    pieces: piecesOf({ before, after, replacements }),
  };
}

function piecesOf({ before, after, replacements }: Difference): Piece[] {
  const pieces: Piece[] = [];
  function add(kind: Piece['kind'], passage: Passage | undefined, tokens: readonly Token[]): void {
    const text = passage ? spoken(passage, kind === 'same' ? tokens.filter(({ note }) => !note) : tokens) : '';
    const last = pieces.at(-1);
    if (text.trim() === '') return;
    if (last && text.startsWith(' ') && kind !== 'same') {
      if (last.kind === 'same') pieces[pieces.length - 1] = { kind: 'same', text: `${last.text} ` };
      else pieces.push({ kind: 'same', text: ' ' });
    }
    pieces.push({ kind, text: last && kind === 'same' ? text : text.trimStart() });
  }
  const tokens = after ? tokensOf(after) : [];
  let done = 0;
  for (const { removed, added, at } of replacements) {
    add('same', after, tokens.slice(done, at));
    // A new headline reads better without its address, which matters only where it is what changed.
    const hasWords = [removed, added].some((side) => side.some(({ note }) => !note));
    add('removed', before, hasWords ? withoutLinks(removed) : removed);
    add('added', after, hasWords ? withoutLinks(added) : added);
    done = at + added.length;
  }
  add('same', after, tokens.slice(done));
  return pieces;
}

/** The tokens as text, each with a space before it where the page has one, or all that a preformatted line has. */
export function spoken({ block: { raw, spaced } }: Passage, tokens: readonly Token[]): string {
  let text = '';
  for (const { start, end, note, label } of tokens) {
    let from = start;
    while (!note && /[\s\ufffc]/.test(raw.charAt(from - 1)) && (spaced || from === start)) from--;
    if (note) text += ` [${note.label}]`;
    else text += ' '.repeat(start - from) + (label ?? plainText(raw.slice(start, end)));
  }
  return text;
}

export function withoutLinks(tokens: readonly Token[]): Token[] {
  return tokens.filter(({ note }) => note?.kind !== 'link');
}

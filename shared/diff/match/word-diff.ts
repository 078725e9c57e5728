import { plainText } from '../../blocks/block.ts';
import { pageLabelOf } from '../../formats/page-label.ts';
import { shorten } from '../../text/format.ts';
import type { DetailedChange, DiffPiece } from '../change.ts';
import type { Passage } from '../read/passage.ts';
import type { CoarseParts } from '../read/source-parts.ts';
import { similarity, type Token, tokensOf } from '../read/tokens.ts';
import type { Alignment } from './align.ts';
import { commonSubsequence, eachGap, fillGaps, type IndexPair } from './sequence.ts';

/** Tokens that were replaced by others. Either side may be empty. */
interface Replacement {
  readonly removed: readonly Token[];
  readonly added: readonly Token[];
  /** How many tokens of the newer passage come before it. */
  readonly at: number;
}

export interface Difference extends Alignment {
  readonly replacements: readonly Replacement[];
  /** A coarse change of a large page has these in place of passages and replacements. */
  readonly coarse?: Readonly<Record<'removed' | 'added', CoarseParts>>;
}

/** Long passages that are less similar than this share only words like "the", so they are shown as replaced whole. */
const REWRITE_SIMILARITY = 0.3;
const SHORT_VALUE_LENGTH = 40;

export function replacementsOf({ before, after }: Alignment): Replacement[] {
  const [a, b] = [before ? tokensOf(before) : [], after ? tokensOf(after) : []];
  const isRewritten = Math.min(a.length, b.length) > 8 && similarity(a, b) < REWRITE_SIMILARITY;
  const matches = isRewritten ? [] : commonTokens(a, b);
  const replacements: Replacement[] = [];
  eachGap(matches, a.length, b.length, (fromA, toA, fromB, toB) => {
    replacements.push({ removed: a.slice(fromA, toA), added: b.slice(fromB, toB), at: fromB });
  });
  return replacements;
}

/** Matches words first, so that when a state passes to the next word, the state is reported and not the word. */
function commonTokens(a: readonly Token[], b: readonly Token[]): IndexPair[] {
  const keys = (tokens: readonly Token[]): string[] => tokens.map(({ key }) => key);
  const words = (tokens: readonly Token[]): unknown[] => tokens.map(({ key, annotation }) => annotation ?? key);
  return fillGaps(commonSubsequence(words(a), words(b)), a, b, (x, y) => commonSubsequence(keys(x), keys(y)));
}

export function changeOf({ before, after, title, replacements }: Difference): DetailedChange {
  const { headers = [], column = 0 } = after?.block.cell ?? {};
  const isShortValue = title && after && title !== after && after.text.length <= SHORT_VALUE_LENGTH;
  const record = isShortValue && [shorten(title.text, SHORT_VALUE_LENGTH), headers[column]].filter(Boolean).join(', ');
  const context = pageLabelOf((after ?? before)?.block.box.node) ?? record;
  const withLabels = (passage: Passage, side: 'removed' | 'added'): string => {
    const labels = replacements.flatMap((each) => each[side]).flatMap(({ label }) => (label ? `[${label}]` : []));
    return [passage.text, ...labels].join(' ').trim();
  };
  return {
    kind: before && after ? 'changed' : after ? 'added' : 'removed',
    ...(before && { before: withLabels(before, 'removed') }),
    ...(after && { after: withLabels(after, 'added') }),
    ...(context && { context }),
    pieces: piecesOf({ before, after, replacements }),
  };
}

function piecesOf({ before, after, replacements }: Difference): DiffPiece[] {
  const pieces: DiffPiece[] = [];
  function add(kind: DiffPiece['kind'], passage: Passage | undefined, tokens: readonly Token[]): void {
    const text = passage
      ? textOfTokens(passage, kind === 'same' ? tokens.filter(({ annotation }) => !annotation) : tokens)
      : '';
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
    // Link addresses are shown only when no word changed, since they would clutter a new headline.
    const hasWords = [removed, added].some((side) => side.some(({ annotation }) => !annotation));
    add('removed', before, hasWords ? withoutLinks(removed) : removed);
    add('added', after, hasWords ? withoutLinks(added) : added);
    done = at + added.length;
  }
  add('same', after, tokens.slice(done));
  return pieces;
}

/** The tokens as text, with a space wherever the page has one. A preformatted line keeps all its spaces. */
export function textOfTokens({ block: { raw, preformatted } }: Passage, tokens: readonly Token[]): string {
  let text = '';
  for (const { start, end, annotation, label } of tokens) {
    let from = start;
    while (!annotation && /[\s\ufffc]/.test(raw.charAt(from - 1)) && (preformatted || from === start)) from--;
    if (annotation) text += ` [${annotation.label}]`;
    else text += ' '.repeat(start - from) + (label ?? plainText(raw.slice(start, end)));
  }
  return text;
}

export function withoutLinks(tokens: readonly Token[]): Token[] {
  return tokens.filter(({ annotation }) => annotation?.kind !== 'link');
}

import { NODE_BOUNDARY, OBJECT_CHAR, plainText } from '../../blocks/block.ts';
import type { TextRange } from '../../html/splice.ts';
import { normalizeSpelling, UNSPACED_SCRIPT } from '../noise/spelling.ts';
import type { Annotation } from './annotations.ts';
import type { Passage } from './passage.ts';
import { wordRunsOf } from './word-runs.ts';

/** A word, a symbol, a mask or an annotation. An annotation's token follows the tokens of the words that it covers. */
export interface Token extends TextRange {
  readonly key: string;
  readonly annotation?: Annotation;
  readonly label?: string;
}

const LETTER = '[\\p{L}\\p{N}\\p{M}]';
/** What may occur inside a word or a number. A node boundary counts only before lower case, as after a drop cap. */
const WORD_JOINER = `[\\u00ad\\u200b-\\u200d\\u2060'’]|(?<=\\p{L})${NODE_BOUNDARY}(?=\\p{Ll})|(?<=\\d)${NODE_BOUNDARY}?[.,:]${NODE_BOUNDARY}?(?=\\d)`;
const TOKEN = new RegExp(
  `${LETTER}+(?:(?:${WORD_JOINER})${LETTER}+)*|\\.{3}|[^\\s${NODE_BOUNDARY}${OBJECT_CHAR}]\\p{M}*`,
  'gu',
);
/** Intl.Segmenter takes quadratic time, so it gets short runs. */
const SEGMENT_RUN = /.{1,200}/gsu;

const tokenCache = new WeakMap<Passage, { key: string; tokens: Token[] }>();
let segmenter: Intl.Segmenter | undefined;

const LONG_PASSAGE = 200_000;
const coarsePassages = new WeakSet<Passage>();

/** Gives each very long passage of plain text a token for each run of words, since millions of tokens cost too much. */
export function coarsenLongPassages(passages: readonly Passage[]): void {
  for (const passage of passages)
    if (passage.block.raw.length > LONG_PASSAGE && passage.annotations.length === 0) coarsePassages.add(passage);
}

export function tokensOf(passage: Passage): readonly Token[] {
  const cached = tokenCache.get(passage);
  if (cached?.key === passage.key) return cached.tokens;
  const { raw } = passage.block;
  const tokens: Token[] = [];
  const add = (text: string, start: number): void => {
    const key = normalizeSpelling(text.replaceAll(NODE_BOUNDARY, ''));
    if (key) tokens.push({ key, start, end: start + text.length });
  };
  const addWords = (start: number, end: number): void => {
    if (coarsePassages.has(passage)) {
      for (const run of wordRunsOf(raw, start, end))
        tokens.push({ ...run, key: normalizeSpelling(plainText(raw.slice(run.start, run.end))) });
      return;
    }
    for (const { 0: word, index } of raw.slice(start, end).matchAll(TOKEN)) {
      if (!UNSPACED_SCRIPT.test(word)) add(word, start + index);
      else for (const [segment, offset] of segmentsOf(word)) add(segment, start + index + offset);
    }
  };
  let done = 0;
  for (const mask of passage.sortedMasks()) {
    addWords(done, mask.start);
    tokens.push(mask);
    done = mask.end;
  }
  addWords(done, raw.length);
  for (const annotation of passage.annotations)
    tokens.push({
      key: annotation.key,
      start: annotation.start,
      end: annotation.end,
      annotation,
      label: annotation.label,
    });
  if (passage.annotations.length > 0) tokens.sort((a, b) => a.end - b.end);
  tokenCache.set(passage, { key: passage.key, tokens });
  return tokens;
}

function* segmentsOf(word: string): Iterable<[segment: string, offset: number]> {
  segmenter ??= new Intl.Segmenter(undefined, { granularity: 'word' });
  for (const run of word.matchAll(SEGMENT_RUN)) {
    for (const { segment, index } of segmenter.segment(run[0])) yield [segment, run.index + index];
  }
}

const wordSets = new WeakMap<readonly Token[], Set<string>>();

/** The Dice coefficient of two sets of words, from 0 to 1. */
export function similarity(a: readonly Token[], b: readonly Token[]): number {
  const [one, other] = [wordSetOf(a), wordSetOf(b)];
  const [small, large] = one.size < other.size ? [one, other] : [other, one];
  let common = 0;
  for (const word of small) if (large.has(word)) common++;
  return (2 * common) / (one.size + other.size || 1);
}

function wordSetOf(tokens: readonly Token[]): Set<string> {
  const known = wordSets.get(tokens);
  if (known) return known;
  const words = new Set<string>();
  for (const { key } of tokens) if (key.length > 1 || !/^[!-/:-@]$/.test(key)) words.add(key.toLowerCase());
  wordSets.set(tokens, words);
  return words;
}

import { OBJECT, SEAM } from '../page/block.ts';
import type { Note } from './annotations.ts';
import type { Found } from './noise/phrase.ts';
import type { Passage } from './passage.ts';
import { hasUnspacedScript, oneSpelling } from './spelling.ts';

/** A word, a sign, a stand-in or a note. A note covers words that are tokens too, and comes after them. */
export interface Token extends Found {
  readonly key: string;
  readonly note?: Note;
  readonly label?: string;
}

const LETTER = '[\\p{L}\\p{N}\\p{M}]';
/** What can stand inside a word or a number. Markup does only before a small letter, as after a drop cap. */
const JOINT = `[\\u00ad\\u200b-\\u200d\\u2060'’]|(?<=\\p{L})${SEAM}(?=\\p{Ll})|(?<=\\d)${SEAM}?[.,:]${SEAM}?(?=\\d)`;
const TOKEN = new RegExp(`${LETTER}+(?:(?:${JOINT})${LETTER}+)*|\\.{3}|[^\\s${SEAM}${OBJECT}]\\p{M}*`, 'gu');
/** Intl.Segmenter takes quadratic time, so it gets short runs. */
const SEGMENT_RUN = /.{1,200}/gsu;

const known = new WeakMap<Passage, { key: string; tokens: Token[] }>();
let segmenter: Intl.Segmenter | undefined;

export function tokensOf(passage: Passage): readonly Token[] {
  const cached = known.get(passage);
  if (cached?.key === passage.key) return cached.tokens;
  const { raw } = passage.block;
  const tokens: Token[] = [];
  const add = (text: string, start: number): void => {
    const key = oneSpelling(text.replaceAll(SEAM, ''));
    if (key) tokens.push({ key, start, end: start + text.length });
  };
  const addWords = (start: number, end: number): void => {
    for (const { 0: word, index } of raw.slice(start, end).matchAll(TOKEN)) {
      if (!hasUnspacedScript(word)) add(word, start + index);
      else for (const [segment, offset] of segmentsOf(word)) add(segment, start + index + offset);
    }
  };
  let done = 0;
  for (const standIn of passage.standInsInOrder()) {
    addWords(done, standIn.start);
    tokens.push(standIn);
    done = standIn.end;
  }
  addWords(done, raw.length);
  for (const note of passage.notes)
    tokens.push({ key: note.key, start: note.start, end: note.end, note, label: note.label });
  if (passage.notes.length > 0) tokens.sort((a, b) => a.end - b.end);
  known.set(passage, { key: passage.key, tokens });
  return tokens;
}

function* segmentsOf(word: string): Iterable<[segment: string, offset: number]> {
  segmenter ??= new Intl.Segmenter(undefined, { granularity: 'word' });
  for (const run of word.matchAll(SEGMENT_RUN)) {
    for (const { segment, index } of segmenter.segment(run[0])) yield [segment, run.index + index];
  }
}

const bags = new WeakMap<readonly Token[], Set<string>>();

/** From 0 to 1: the share of their words that two lists of tokens have in common. */
export function likeness(a: readonly Token[], b: readonly Token[]): number {
  const [one, other] = [bagOf(a), bagOf(b)];
  const [small, large] = one.size < other.size ? [one, other] : [other, one];
  let common = 0;
  for (const word of small) if (large.has(word)) common++;
  return (2 * common) / (one.size + other.size || 1);
}

function bagOf(tokens: readonly Token[]): Set<string> {
  const bag =
    bags.get(tokens) ?? new Set(tokens.flatMap(({ key }) => (/^[!-/:-@]$/.test(key) ? [] : key.toLowerCase())));
  bags.set(tokens, bag);
  return bag;
}

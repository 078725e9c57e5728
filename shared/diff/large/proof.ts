// Decides whether what a comparison found in two abridged pages also holds for the whole pages.
import { decodeHTML } from 'entities/decode';
import { type Box, OBJECT_CHAR } from '../../blocks/block.ts';
import { hashOf } from '../../hash.ts';
import { splice } from '../../html/splice.ts';
import type { Comparison } from '../compare.ts';
import type { Difference } from '../match/word-diff.ts';
import { normalizeSpelling } from '../noise/spelling.ts';
import type { SnapshotContent } from '../read/content.ts';
import type { Passage } from '../read/passage.ts';

/** Each change that is tried costs a search of the other page. */
const MAX_TRIED = 60;
const CONTEXT_PASSAGES = 6;
const MAX_ANNOTATIONS = 10;
const MASK = /⟦[^⟧]*⟧/g;

/**
 * For pages of which only equal parts were omitted. A part that merely moved may have passed an omitted heading, and an
 * address is judged by the page's other addresses, so neither settles the verdict.
 */
export function isAbridgedResultValid({ changed, before, after }: Comparison): boolean {
  if (changed) return sumOfWords(before) !== sumOfWords(after);
  const [a, b] = [before.passages, after.passages];
  return a.length === b.length && a.every(({ key }, index) => key === b[index]?.key);
}

function sumOfWords({ passages }: SnapshotContent): number {
  return passages.reduce((sum, { key }) => (sum + hashOf(key.replace(MASK, ''))) >>> 0, 0);
}

/**
 * For pages of which differing parts were omitted too. What seems new may only have moved out of those, so a change is
 * certain only when its text is nowhere in the whole other page.
 */
export function hasCertainChange({ differences, before, after }: Comparison): boolean {
  const step = Math.ceil(differences.length / MAX_TRIED);
  const tried = differences.filter((_difference, index) => index % step === 0);
  function isCertain(own: SnapshotContent, other: SnapshotContent, quotes: string[]): boolean {
    if (quotes.length === 0) return false;
    const omitted = (own.converted.omitted ?? []).map((range) => ({ ...range, text: '\0' }));
    const [ownText, otherText] = [lettersOf(splice(own.source, omitted)), lettersOf(other.source)];
    // Finding it in its own page shows that this rough reading can see it, unlike the value of a field.
    const letters = quotes.map((quote) => quote.replace(/\s+/g, ''));
    return letters.some((quote) => ownText.includes(quote) && !otherText.includes(quote));
  }
  if (after.rules.additionsOnly) {
    const words = tried.flatMap(({ replacements }) => replacements.flatMap(({ added }) => added).slice(0, 3));
    const quotes = words.map(({ key }) => key);
    return isCertain(after, before, quotes);
  }
  const added = tried.flatMap((difference) => quoteOf(difference, difference.after, after));
  const removed = tried.flatMap((difference) => quoteOf(difference, difference.before, before));
  return isCertain(after, before, added) || isCertain(before, after, removed);
}

/** The longest text between a passage's masks. A value is quoted with those that must come before it. */
function quoteOf({ before, after }: Difference, passage: Passage | undefined, page: SnapshotContent): string[] {
  if (!passage) return [];
  let first = passage.index;
  const isEdited = before !== undefined && after !== undefined;
  while (passage.index - first < CONTEXT_PASSAGES && mustPrecede(page.passages[first - 1], passage, isEdited)) first--;
  const keys = page.passages.slice(first, passage.index + 1).map(wordsOf);
  const pieces = keys.join('').split(MASK);
  return [pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest))];
}

/** A passage's key without its links and images, which stand between its words and replace none. */
function wordsOf({ key, annotations }: Passage): string {
  if (annotations.length > MAX_ANNOTATIONS) return key;
  return annotations.reduce((words, each) => words.replace(each.key, ''), key).replaceAll(OBJECT_CHAR, '');
}

/** Whether both are cells of one row, lines of one text, or in one numbered list. */
function mustPrecede(earlier: Passage | undefined, { block }: Passage, isEdited: boolean): boolean {
  if (!earlier) return false;
  if (block.cell) return earlier.block.cell?.row === block.cell.row;
  if (block.preformatted) return earlier.block.box === block.box;
  // A record that only the limit of detail left without its counterpart may have its fields in another order.
  const list = isEdited ? numberedListOf(block.box) : undefined;
  return list !== undefined && list === numberedListOf(earlier.block.box);
}

function numberedListOf(box: Box | undefined): Box | undefined {
  return !box || box.tag === 'ol' ? box : numberedListOf(box.parent);
}

function lettersOf(html: string): string {
  let letters = '';
  // One replacement over the whole page would hold millions of pieces at once.
  for (let start = 0, end = 0; start < html.length; start = end) {
    end = html.indexOf('<', start + 50_000) >>> 0;
    const text = decodeHTML(html.slice(start, Math.min(end, html.length)).replace(TAG, ''));
    letters += normalizeSpelling(text).replace(/\s+/g, '');
  }
  return letters;
}

export const TAG = /(?:<[a-z/!][^<>]*>)+/gi;

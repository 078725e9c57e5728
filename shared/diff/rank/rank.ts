import type { DetailedChange } from '../change.ts';
import type { Comparison } from '../compare.ts';
import { omitsMostlyEqualParts } from '../large/compare-large.ts';
import { changedRole } from '../match/position.ts';
import type { Difference } from '../match/word-diff.ts';
import type { Passage } from '../read/passage.ts';
import { isClockOrCounterChange, isDateLine, REMOVED_WORD, REVERSAL, SENTENCE_WORDS, wordsOf } from './edit-weight.ts';
import { leadingEdit, textOfKind, type WordEdit } from './edits.ts';
import { noveltyAgainst } from './novelty.ts';
import { type Overhaul, overhaulOf } from './overhaul.ts';
import { type PageArea, pageAreaFinder } from './page-areas.ts';

export interface Ranking {
  /** The index of the change that matters most. */
  readonly lead: number;
  /** The area of the page that each change is in. */
  readonly areas: readonly PageArea[];
  readonly overhaul?: Overhaul;
}

/** These put a sentence in a banner between a word and a date line of the main content, and a menu's below both. */
const AREA_WEIGHTS: Readonly<Record<PageArea, number>> = { main: 1, margin: 0.06, menu: 0.005 };
const COUNTER = 1;
const DATE_LINE = 0.3;
const RENUMBERING = 0.1;
/** A block with fewer words is a label, a button or a counter. */
const LABEL_WORDS = 4;
const LABEL = 0.6;
const MOVED = 0.1;
/** Any words of the page, even a menu's, come before an address. */
const ADDRESS = 0.0001;
/** How many changes are weighed, those of the main content first. It bounds the cost on a huge page. */
const MAX_WEIGHED = 1000;

/** Finds the news among a comparison's changes. */
export function rankChanges(comparison: Comparison): Ranking {
  const { changes, differences, before, after } = comparison;
  if (changes.length === 0) return { lead: 0, areas: [] };
  const [areaBefore, areaAfter] = [pageAreaFinder(before), pageAreaFinder(after)];
  // A coarse change of a large page has no passage.
  const areas = differences.map((each) =>
    each.after ? areaAfter(each.after.block) : each.before ? areaBefore(each.before.block) : 'main',
  );
  if (changes.length === 1) return { lead: 0, areas };

  // Each side has its own quota, because a rewrite lists all its removals before its additions.
  const sample = (side: 'before' | 'after'): number[] =>
    (['main', 'margin', 'menu'] as const)
      .flatMap((area) => indexesWhere(differences, (each, at) => areas[at] === area && each[side] !== undefined))
      .slice(0, MAX_WEIGHED);
  const [older, newer] = [sample('before'), sample('after')];
  const novelty = {
    before: noveltyAgainst(
      newer.map((index) => differences[index]?.after as Passage),
      after.passages,
    ),
    after: noveltyAgainst(
      older.map((index) => differences[index]?.before as Passage),
      before.passages,
    ),
  };

  let [lead, best] = [0, 0];
  for (const index of [...new Set([...older, ...newer])].sort((a, b) => a - b)) {
    const [change, difference] = [changes[index] as DetailedChange, differences[index] as Difference];
    const areaWeight = AREA_WEIGHTS[areas[index] as PageArea];
    if (areaWeight * (change.kind === 'changed' ? REVERSAL : SENTENCE_WORDS) <= best) continue;
    const edit = leadingEdit(change, difference);
    let weight = areaWeight * (edit ? weightOf(edit, difference) : ADDRESS);
    if (edit && weight > best && (change.kind !== 'changed' || edit.pieces.some(isLong))) {
      const isRemoval = edit.pieces.every(({ kind }) => kind !== 'added');
      const share = isRemoval
        ? novelty.before(difference.before as Passage)
        : novelty.after(difference.after as Passage);
      // The rest of an edited block is old wording, so only a block with next to nothing new is known to have moved.
      const needed = change.kind === 'changed' ? 0.05 : 0.6;
      weight *= Math.max(MOVED, Math.min(1, share / needed));
    }
    if (weight > best) [lead, best] = [index, weight];
  }
  return {
    lead,
    areas,
    overhaul: omitsMostlyEqualParts(comparison)
      ? undefined
      : overhaulOf(comparison, { areaBefore, areaAfter, areas, novelty }),
  };
}

function weightOf({ pieces, lead, trail, weight }: WordEdit, { before, after }: Difference): number {
  const { text, block } = (after ?? before) as Passage;
  // The same words in another role, as when a heading becomes a list item.
  if (before && after && before.key === after.key && changedRole(before.block, after.block)) return MOVED;
  const changed = pieces.map((piece) => (piece.kind === 'same' ? '' : piece.text)).join(' ');
  // In a table, a date or a number is the value of its row.
  if (!block.cell) {
    // Of two such lines, the longer is the more likely to be about something other than the page itself.
    if (isDateLine(text, changed)) return Math.min(weight, DATE_LINE + text.length / 1000);
    if (isClockOrCounterChange(text, textOfKind(pieces, 'removed'), textOfKind(pieces, 'added'))) return COUNTER;
  }
  const isNumbering = /^[\d.\s]*$/.test(lead + changed) && /^(?:\.\d+)*[.)]\s/.test(trail);
  if (isNumbering || /^(?:\s*\[number \w+\])+\s*$/.test(changed)) return RENUMBERING;
  if (before && after) {
    // A sentence says more than a label or a counter with the same edit.
    return weight * (wordsOf(text.slice(0, 200)).length < LABEL_WORDS && weight < SENTENCE_WORDS ? LABEL : 1);
  }
  // In a block that is wholly new or gone, a number or a "not" has replaced nothing.
  const { length } = wordsOf(changed);
  return Math.min(
    weight,
    Math.max(length, 1) * (length < LABEL_WORDS ? LABEL : 1) * (after ? 1 : REMOVED_WORD),
    SENTENCE_WORDS,
  );
}

function isLong({ text }: { text: string }): boolean {
  return text.length > 60;
}

function indexesWhere<Item>(items: readonly Item[], test: (item: Item, index: number) => boolean): number[] {
  const indexes: number[] = [];
  for (let index = 0; index < items.length && indexes.length < MAX_WEIGHED; index++)
    if (test(items[index] as Item, index)) indexes.push(index);
  return indexes;
}

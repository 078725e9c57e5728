import { getOrCreate } from '../../get-or-create.ts';
import { numberPattern } from '../noise/ignored-numbers.ts';
import { type Outline, type OutlineNode, textIn } from './outline.ts';
import type { Traits } from './traits.ts';

/** "Room 12" and "Room 13" agree this far. */
const SAME_BUT_NUMBERS = 0.7;
/** What a neighbour is worth when something else now stands between it and the part. */
const DISPLACED = 0.5;
/** Words are cut to this length, so that "visitor" is "visitors". */
const STEM_LENGTH = 6;
/** How many texts away a label or a displaced neighbour may be. */
const LABEL_REACH = 30;
const NEIGHBOUR_REACH = 2;

/** The share of their members that two lists have in common. */
export function overlap(one: readonly string[], other: readonly string[]): number {
  const shared = one.reduce((sum, member) => sum + Number(other.includes(member)), 0);
  return shared && (2 * shared) / (one.length + other.length);
}

function stemsOf(text: string): string[] {
  const words =
    numberPattern(text)
      .toLowerCase()
      .match(/\p{Ideographic}|\p{L}+/gu) ?? (text ? ['#'] : []);
  return [...new Set(words.map((word) => word.slice(0, STEM_LENGTH)))];
}

/** Measures, from 0 to 1, how far the parts of one page agree with remembered traits. */
export class TraitScorer {
  readonly outline: Outline;
  private readonly stems = new Map<string, string[]>();
  private readonly likenesses = new Map<string, Map<string, number>>();

  constructor(outline: Outline) {
    this.outline = outline;
  }

  labelOf({ start }: OutlineNode): string {
    for (let at = start - 1; at >= Math.max(0, start - LABEL_REACH); at--) {
      const text = this.outline.texts[at] ?? '';
      if (/\p{L}{2}/u.test(text)) return text;
    }
    return '';
  }

  headingOf({ heading }: OutlineNode): string {
    return this.outline.texts[heading] ?? '';
  }

  /** Of the part's own words, whatever its numbers are. */
  wording({ text }: Traits, part: OutlineNode): number {
    return overlap(this.stemsOf(text), this.stemsOf(textIn(this.outline, part)));
  }

  /** Of its label, heading, column and neighbours together. */
  context(traits: Traits, part: OutlineNode): number {
    const { label, heading, column, before, after } = traits;
    let [sum, total] = [0, 0];
    const add = (weight: number, remembered: string | undefined, likeness: (text: string) => number): void => {
      if (!remembered) return;
      sum += weight * likeness(remembered);
      total += weight;
    };
    const above = (text: string, distance: number): number => this.near(text, part.start - distance, -1);
    add(2, label, (text) => Math.max(this.likeness(text, this.labelOf(part)), DISPLACED * above(text, 2)));
    add(2, heading, (text) => this.likeness(text, this.headingOf(part)));
    add(3, column, (text) => this.likeness(text, part.column));
    add(1, before[0], (text) => above(text, 1));
    add(0.5, before[1], (text) => above(text, 2));
    add(2, after[0], (text) => this.near(text, part.end, 1));
    add(0.5, after[1], (text) => this.near(text, part.end + 1, 1));
    return total && sum / total;
  }

  /** How well `text` is found at the index `at`, or a little further in `direction`. */
  private near(text: string, at: number, direction: number): number {
    let best = this.likeness(text, this.outline.texts[at]);
    for (let step = 1; step <= NEIGHBOUR_REACH && best < DISPLACED; step++) {
      best = Math.max(best, DISPLACED * this.likeness(text, this.outline.texts[at + step * direction]));
    }
    return best;
  }

  private likeness(remembered: string, text = ''): number {
    if (remembered === text) return 1;
    const known = getOrCreate(this.likenesses, remembered, () => new Map<string, number>());
    return getOrCreate(known, text, () => SAME_BUT_NUMBERS * overlap(this.stemsOf(remembered), this.stemsOf(text)));
  }

  private stemsOf(text: string): string[] {
    return getOrCreate(this.stems, text, stemsOf);
  }
}

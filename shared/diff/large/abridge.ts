import type { TextRange } from '../../html/splice.ts';
import { eachGap } from '../match/sequence.ts';
import { CONTROL, ESSENTIAL, type SourceParts } from '../read/source-parts.ts';
import { equalParts } from './equal-parts.ts';

/** What the comparison of two large pages leaves out of one of them. */
export interface Abridgement {
  readonly parts: SourceParts;
  readonly omitted: readonly TextRange[];
  /** The indexes of the omitted parts that differ from the other page, in groups that both pages number alike. */
  readonly groups: readonly (readonly number[])[];
}

/** How much of what differs on each page is compared word by word. */
const DETAILED_PARTS = 1000;
const DETAILED_LENGTH = 400_000;
/** Equal parts that stay on each side of a difference, so that it keeps its neighbours. */
const CONTEXT = 2;
/** A group of omitted parts ends after about this much source. */
const GROUP_LENGTH = 100_000;

/** Omits the parts that are the same on both pages, and those that differ once the limits of detail are reached. */
export function abridge(older: SourceParts, newer: SourceParts): [Abridgement, Abridgement] {
  const matches = equalParts(older, newer);
  const [before, after] = [new Selection(older), new Selection(newer)];
  eachGap(matches, older.starts.length, newer.starts.length, (fromA, toA, fromB, toB) => {
    const group = Math.max(before.lastGroup, after.lastGroup);
    before.addDiffering(fromA, toA, group);
    after.addDiffering(fromB, toB, group);
  });
  // An equal part stays on both pages or on neither.
  for (const [i, j] of matches) {
    if (!before.needs(i) && !after.needs(j)) continue;
    before.kept[i] = 1;
    after.kept[j] = 1;
  }
  return [before.result(), after.result()];
}

/** Joins the parts that have only white space between them. */
export function rangesOf({ source, starts, ends }: SourceParts, indexes: Iterable<number>): TextRange[] {
  const ranges: { start: number; end: number }[] = [];
  let previous = -1;
  for (const index of indexes) {
    const last = index === previous + 1 ? ranges[ranges.length - 1] : undefined;
    const start = starts[index] as number;
    const end = ends[index] as number;
    previous = index;
    if (last && start - last.end < 100 && source.slice(last.end, start).trim() === '') last.end = end;
    else ranges.push({ start, end });
  }
  return ranges;
}

/** Collects what stays of one page. */
class Selection {
  readonly kept: Uint8Array;
  lastGroup = 0;
  private readonly parts: SourceParts;
  private readonly nearDifference: Uint8Array;
  private readonly groups: number[][] = [];
  private groupLength = 0;
  private partsLeft = DETAILED_PARTS;
  private lengthLeft = DETAILED_LENGTH;

  constructor(parts: SourceParts) {
    this.parts = parts;
    this.kept = new Uint8Array(parts.starts.length);
    this.nearDifference = new Uint8Array(parts.starts.length);
  }

  addDiffering(from: number, to: number, group: number): void {
    const { starts, ends, flags } = this.parts;
    if (group > this.lastGroup) [this.lastGroup, this.groupLength] = [group, 0];
    const hasRoom = (): boolean => this.partsLeft > 0 && this.lengthLeft > 0;
    if (hasRoom()) this.nearDifference.fill(1, Math.max(0, from - CONTEXT), to + CONTEXT);
    // The neighbours of what only the other page has count too.
    if (from === to) this.partsLeft--;
    for (let index = from; index < to; index++) {
      const length = (ends[index] as number) - (starts[index] as number);
      if (hasRoom() || (flags[index] as number) & ESSENTIAL) {
        this.kept[index] = 1;
        this.partsLeft--;
        this.lengthLeft -= length;
        continue;
      }
      while (this.groups.length <= this.lastGroup) this.groups.push([]);
      this.groups[this.lastGroup]?.push(index);
      this.groupLength += length;
      if (this.groupLength > GROUP_LENGTH) [this.lastGroup, this.groupLength] = [this.lastGroup + 1, 0];
    }
  }

  needs(index: number): boolean {
    return this.nearDifference[index] === 1 || ((this.parts.flags[index] as number) & (ESSENTIAL | CONTROL)) !== 0;
  }

  result(): Abridgement {
    const omitted: number[] = [];
    for (let index = 0; index < this.kept.length; index++) if (!this.kept[index]) omitted.push(index);
    return { parts: this.parts, omitted: rangesOf(this.parts, omitted), groups: this.groups };
  }
}

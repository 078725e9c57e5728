import { type Block, plainText, SEAM } from '../page/block.ts';
import { splice } from '../page/splice.ts';
import { hashOf } from '../text/hash.ts';
import { type Note, notesOf, numbersOf, type StandIn, standInsOf } from './annotations.ts';
import { oneSpelling } from './spelling.ts';

/** A block as it is compared. Two with the same `key` read the same. */
export class Passage {
  /** Its place among the passages that count. */
  index = -1;
  key = '';
  hash = 0;
  private ignoresNumbers = false;
  readonly block: Block;
  readonly notes: readonly Note[];
  private standIns: readonly StandIn[];

  /** `twin` is a passage with the same raw text and base. Two versions of a page share most, so this halves the work. */
  constructor(block: Block, base: string, twin?: Passage) {
    this.block = block;
    if (twin && !twin.ignoresNumbers && haveSameMarks(block, twin.block)) {
      this.notes = twin.notes;
      this.standIns = twin.standIns;
      this.key = twin.key;
      this.hash = twin.hash;
      return;
    }
    this.notes = notesOf(block, base);
    this.standIns = standInsOf(block);
    this.makeKey();
  }

  get text(): string {
    return plainText(this.block.raw);
  }

  ignoreNumbers(): void {
    this.ignoresNumbers = true;
    this.standIns = [...this.standIns, ...numbersOf(this.block)];
    this.makeKey();
  }

  /** In order, and without overlaps. */
  standInsInOrder(without: readonly StandIn['kind'][] = []): StandIn[] {
    let done = 0;
    const sorted = this.standIns.toSorted((a, b) => a.start - b.start || b.end - a.end);
    return sorted.filter(({ start, end, kind }) => {
      if (start < done || without.includes(kind)) return false;
      done = end;
      return true;
    });
  }

  /** What counts of it, with its gaps as they are. The kinds of stand-in that it is `without` count by their text. */
  wording(without?: readonly StandIn['kind'][]): string {
    const { raw } = this.block;
    if (this.standIns.length + this.notes.length === 0) return oneSpelling(raw);
    const standIns = this.standInsInOrder(without);
    const edits = standIns.map(({ start, end, key }) => ({ start, end, text: key }));
    let next = 0;
    for (const { end, key } of this.notes) {
      while ((standIns[next]?.end ?? Infinity) < end) next++;
      const over = standIns[next];
      const at = over && over.start < end ? over.end : end;
      edits.push({ start: at, end: at, text: key });
    }
    return oneSpelling(splice(raw, edits));
  }

  private makeKey(): void {
    this.key = this.wording()
      .replaceAll(SEAM, '')
      .replace(/\s{2,}|[^\S ]/g, ' ')
      .trim();
    this.hash = hashOf(this.key);
  }
}

function haveSameMarks({ marks: a }: Block, { marks: b }: Block): boolean {
  return (
    a.length === b.length &&
    a.every(({ kind, value, label, start, end }, index) => {
      const other = b[index];
      return (
        other?.kind === kind &&
        other.value === value &&
        other.label === label &&
        other.start === start &&
        other.end === end
      );
    })
  );
}

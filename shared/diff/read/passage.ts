import { type Block, type Mark, NODE_BOUNDARY, plainText } from '../../blocks/block.ts';
import { hashOf } from '../../hash.ts';
import { splice } from '../../html/splice.ts';
import { numberMasksOf } from '../noise/ignored-numbers.ts';
import { type Mask, masksOf } from '../noise/masks.ts';
import { normalizeSpelling } from '../noise/spelling.ts';
import { type Annotation, annotationsOf } from './annotations.ts';

/** A block with its noise masked and its spelling normalised. Two passages with the same `key` are equal. */
export class Passage {
  /** Its index among the compared passages, or -1 when it is ignored. */
  index = -1;
  key = '';
  hash = 0;
  private ignoresNumbers = false;
  readonly block: Block;
  readonly annotations: readonly Annotation[];
  private masks: readonly Mask[];

  /** `previous` is the other version's passage with the same raw text and base. Reusing its key halves the work. */
  constructor(block: Block, base: string, previous?: Passage) {
    this.block = block;
    if (previous && !previous.ignoresNumbers && haveSameMarks(block, previous.block)) {
      this.annotations = previous.annotations;
      this.masks = previous.masks;
      this.key = previous.key;
      this.hash = previous.hash;
      return;
    }
    this.annotations = annotationsOf(block, base);
    this.masks = masksOf(block);
    this.makeKey();
  }

  get text(): string {
    return plainText(this.block.raw);
  }

  withAnnotations(annotations: readonly Annotation[]): Passage {
    const copy: Passage = Object.assign(Object.create(Passage.prototype), this, { annotations });
    copy.makeKey();
    return copy;
  }

  ignoreNumbers(): void {
    this.ignoresNumbers = true;
    this.masks = [...this.masks, ...numberMasksOf(this.block)];
    this.makeKey();
  }

  /** The masks in text order, without those that overlap an earlier one. */
  sortedMasks(without: readonly Mask['kind'][] = []): Mask[] {
    let done = 0;
    const sorted = this.masks.toSorted((a, b) => a.start - b.start || b.end - a.end);
    return sorted.filter(({ start, end, kind }) => {
      if (start < done || without.includes(kind)) return false;
      done = end;
      return true;
    });
  }

  /** The text with its annotations and masks applied, except the mask kinds in `without`. Whitespace is kept. */
  maskedText(without?: readonly Mask['kind'][]): string {
    const { raw } = this.block;
    if (this.masks.length + this.annotations.length === 0) return normalizeSpelling(raw);
    const masks = this.sortedMasks(without);
    const edits = masks.map(({ start, end, key }) => ({ start, end, text: key }));
    let next = 0;
    for (const { end, key } of this.annotations) {
      while ((masks[next]?.end ?? Infinity) < end) next++;
      const over = masks[next];
      const at = over && over.start < end ? over.end : end;
      edits.push({ start: at, end: at, text: key });
    }
    return normalizeSpelling(splice(raw, edits));
  }

  private makeKey(): void {
    this.key = this.maskedText()
      .replaceAll(NODE_BOUNDARY, '')
      .replace(/\s{2,}|[^\S ]/g, ' ')
      .trim();
    this.hash = hashOf(this.key);
  }
}

function haveSameMarks({ marks: a }: Block, { marks: b }: Block): boolean {
  const isSame = (x: Mark, y?: Mark): boolean =>
    x.kind === y?.kind && x.value === y.value && x.label === y.label && x.start === y.start && x.end === y.end;
  return a.length === b.length && a.every((mark, index) => isSame(mark, b[index]));
}

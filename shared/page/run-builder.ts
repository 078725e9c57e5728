import { type Facet, type Mark, type Part, type Run, SEAM } from './block.ts';

const VISIBLE = /[^\s\u00ad\u200b-\u200f\u2060]/;

/** Collects the text of the block being read, with the marks that are open over it. */
export class RunBuilder {
  /** Counts what is visible, so that a caller can tell whether an element showed anything. */
  shown = 0;
  private raw = '';
  private parts: Part[] = [];
  private marks: Mark[] = [];
  private touching = false;
  /** `start` is -1 until visible text comes. */
  private readonly open: { facet: Facet; start: number }[] = [];

  get isEmpty(): boolean {
    return this.raw === '';
  }

  /** Tells whether the text was more than blanks. */
  add(node: object, text: string, from: number | undefined, blanksShow: boolean): boolean {
    const visible = VISIBLE.test(text);
    if (!visible && ((this.raw === '' && !blanksShow) || text === '')) return false;
    if (this.touching && text.charCodeAt(0) > 0x20) this.raw += SEAM;
    const start = this.raw.length;
    this.raw += text;
    this.parts.push({ node, start, end: start + text.length, from });
    this.touching = text.charCodeAt(text.length - 1) > 0x20;
    if (!visible) return false;
    this.shown++;
    for (const mark of this.open) if (mark.start === -1) mark.start = start;
    return true;
  }

  openMark(facet: Facet): void {
    this.open.push({ facet, start: -1 });
  }

  get openMarks(): number {
    return this.open.length;
  }

  closeMarksDownTo(count: number): void {
    while (this.open.length > count) {
      const mark = this.open.pop();
      if (mark) this.keep(mark.facet, mark.start);
    }
  }

  /** Ends the block. Open marks go on into the next, but a state is told only once. */
  take(): Run {
    for (let index = this.open.length - 1; index >= 0; index--) {
      const mark = this.open[index];
      if (!mark || mark.start < 0) continue;
      this.keep(mark.facet, mark.start);
      mark.start = mark.facet.kind === 'state' ? -2 : -1;
    }
    const run = { raw: this.raw, parts: this.parts, marks: this.marks };
    this.raw = '';
    this.parts = [];
    this.marks = [];
    this.touching = false;
    return run;
  }

  private keep({ kind, value, label }: Facet, start: number): void {
    if (start >= 0) this.marks.push({ kind, value, label, start, end: this.raw.length });
  }
}

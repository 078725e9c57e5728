import { type Mark, type MarkValue, NODE_BOUNDARY, type NodeSpan, type TextRun } from './block.ts';

const VISIBLE = /[^\s\u00ad\u200b-\u200f\u2060]/;

/** Collects the text of the block being read, with the marks that are open over it. */
export class TextRunBuilder {
  /** Counts the visible texts added, so that a caller can tell whether an element showed anything. */
  visibleCount = 0;
  private raw = '';
  private spans: NodeSpan[] = [];
  private marks: Mark[] = [];
  private endsWithoutSpace = false;
  /** `start` is -1 until visible text comes, and -2 for a state that an earlier block already has. */
  private readonly open: { value: MarkValue; start: number }[] = [];

  get isEmpty(): boolean {
    return this.raw === '';
  }

  /** Returns whether the text has anything but whitespace. */
  add(node: object, text: string, from: number | undefined, preformatted: boolean): boolean {
    const visible = VISIBLE.test(text);
    if (!visible && ((this.raw === '' && !preformatted) || text === '')) return false;
    if (this.endsWithoutSpace && text.charCodeAt(0) > 0x20) this.raw += NODE_BOUNDARY;
    const start = this.raw.length;
    this.raw += text;
    this.spans.push({ node, start, end: start + text.length, from });
    this.endsWithoutSpace = text.charCodeAt(text.length - 1) > 0x20;
    if (!visible) return false;
    this.visibleCount++;
    for (const mark of this.open) if (mark.start === -1) mark.start = start;
    return true;
  }

  openMark(value: MarkValue): void {
    this.open.push({ value, start: -1 });
  }

  get openMarks(): number {
    return this.open.length;
  }

  closeMarksDownTo(count: number): void {
    while (this.open.length > count) {
      const mark = this.open.pop();
      if (mark) this.keep(mark.value, mark.start);
    }
  }

  /** Ends the block. Open marks continue in the next one, except states, which apply only to their first block. */
  take(): TextRun {
    for (let index = this.open.length - 1; index >= 0; index--) {
      const mark = this.open[index];
      if (!mark || mark.start < 0) continue;
      this.keep(mark.value, mark.start);
      mark.start = mark.value.kind === 'state' ? -2 : -1;
    }
    const run = { raw: this.raw, spans: this.spans, marks: this.marks };
    this.raw = '';
    this.spans = [];
    this.marks = [];
    this.endsWithoutSpace = false;
    return run;
  }

  private keep({ kind, value, label }: MarkValue, start: number): void {
    if (start >= 0) this.marks.push({ kind, value, label, start, end: this.raw.length });
  }
}

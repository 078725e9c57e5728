import type { NodeSpan } from '../../blocks/block.ts';
import { getOrCreate } from '../../get-or-create.ts';
import { sourceOffsets } from '../../html/source-offset.ts';
import { type Edit, insertion, type TextRange } from '../../html/splice.ts';
import { isElement, type PageElement, type PageNode, type PageText } from '../../html/tree.ts';
import type { Passage } from '../read/passage.ts';

/** Elements that cannot contain `<ins>` or `<del>`, and so are highlighted as a whole. */
const ATOMIC_ELEMENTS = new Set(['select', 'textarea', 'xmp', 'plaintext', 'svg', 'math']);

/** Finds the nodes of a parsed page in its source. */
export class SourceLocator {
  private readonly offsets = new Map<object, ReturnType<typeof sourceOffsets>>();
  private readonly source: string;

  constructor(source: string) {
    this.source = source;
  }

  /** The source ranges for a range of a text node. There are several when stray tags interrupt the text. */
  ranges(node: object, { start, end }: TextRange): TextRange[] {
    const text = node as PageText;
    const known = getOrCreate(this.offsets, node, () => sourceOffsets(this.source, text));
    const cuts = [start, ...(text.resumes ?? []).map(([at]) => at).filter((at) => at > start && at < end), end];
    return cuts.slice(1).map((cut, index) => ({
      start: known.starts[cuts[index] as number] as number,
      end: known.ends[cut - 1] as number,
    }));
  }

  /** The source ranges of all text nodes that `ranges` was called with. */
  texts(): TextRange[] {
    return [...this.offsets].flatMap(([node, { starts }]) => this.ranges(node, { start: 0, end: starts.length }));
  }

  /** Where markup can go just before or after the character at `offset` of a passage's raw text. */
  beside({ block: { spans } }: Passage, offset: number, side: 'start' | 'end'): number {
    let [low, high] = [0, spans.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((spans[middle]?.end ?? 0) > offset) high = middle;
      else low = middle + 1;
    }
    const { node, from, start, end } = spans[low] as NodeSpan;
    const element = atomicAncestorOf(node);
    if (element || from === undefined) return (element ?? (node as PageElement))[side];
    const at = from + Math.min(Math.max(offset, start), end - 1) - start;
    return (this.ranges(node, { start: at, end: at + 1 })[0] as TextRange)[side];
  }
}

function parentOf(node: object): PageElement | undefined {
  const parent = (node as PageText).parentNode as PageNode | null;
  return parent && isElement(parent) ? parent : undefined;
}

export function atomicAncestorOf(node: object): PageElement | undefined {
  // Text is never deep inside a control or a drawing, so the search can stop early.
  let element = parentOf(node);
  for (let level = 0; element && level < 12; level++, element = parentOf(element)) {
    if (ATOMIC_ELEMENTS.has(element.tagName)) return element;
  }
  return undefined;
}

/** An edit that adds attributes to an element. They come first, so they override duplicates of the page's own. */
export function withAttributes(element: PageElement, attributes: string): Edit {
  const at = element.start + 1 + element.tagName.length;
  return insertion(at, element.contentStart > element.start ? ` ${attributes}` : '');
}

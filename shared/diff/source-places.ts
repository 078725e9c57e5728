import { sourceOffsets } from '../page/source-offset.ts';
import { type Edit, insertion } from '../page/splice.ts';
import { isElement, type PageElement, type PageNode, type PageText } from '../page/tree.ts';
import { remembered } from '../remembered.ts';
import type { Found } from './noise/phrase.ts';
import type { Passage } from './passage.ts';

/** Elements whose text cannot hold a highlight of its own. */
const SEALED = new Set(['select', 'textarea', 'xmp', 'plaintext', 'svg', 'math']);

/** Finds the nodes of a parsed page in its source. */
export class SourcePlaces {
  private readonly offsets = new Map<object, ReturnType<typeof sourceOffsets>>();
  private readonly source: string;

  constructor(source: string) {
    this.source = source;
  }

  /** A range of a text node. Stray tags inside it part it into several. */
  ranges(node: object, { start, end }: Found): Found[] {
    const text = node as PageText;
    const known = remembered(this.offsets, node, () => sourceOffsets(this.source, text));
    const cuts = [start, ...(text.resumes ?? []).map(([at]) => at).filter((at) => at > start && at < end), end];
    return cuts.slice(1).map((cut, index) => ({
      start: known.starts[cuts[index] as number] as number,
      end: known.ends[cut - 1] as number,
    }));
  }

  /** The whole of each text node that was asked about. */
  texts(): Found[] {
    return [...this.offsets].flatMap(([node, { starts }]) => this.ranges(node, { start: 0, end: starts.length }));
  }

  /** Where markup can go just before or after the character at `offset` of a passage's raw text. */
  beside({ block: { parts } }: Passage, offset: number, side: 'start' | 'end'): number {
    let [low, high] = [0, parts.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((parts[middle]?.end ?? 0) > offset) high = middle;
      else low = middle + 1;
    }
    const { node, from, start, end } = parts[low] as (typeof parts)[number];
    const element = sealedAround(node);
    if (element || from === undefined) return (element ?? (node as PageElement))[side];
    const at = from + Math.min(Math.max(offset, start), end - 1) - start;
    return (this.ranges(node, { start: at, end: at + 1 })[0] as Found)[side];
  }
}

function parentOf(node: object): PageElement | undefined {
  const parent = (node as PageText).parentNode as PageNode | null;
  return parent && isElement(parent) ? parent : undefined;
}

export function sealedAround(node: object): PageElement | undefined {
  // Text stands at most a few levels inside a control or a drawing.
  let element = parentOf(node);
  for (let level = 0; element && level < 12; level++, element = parentOf(element)) {
    if (SEALED.has(element.tagName)) return element;
  }
  return undefined;
}

/** An edit that gives an element further attributes. They come first, and so outrank the page's own. */
export function withAttributes(element: PageElement, attributes: string): Edit {
  const at = element.start + 1 + element.tagName.length;
  return insertion(at, element.contentStart > element.start ? ` ${attributes}` : '');
}

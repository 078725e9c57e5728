// React sends a page's slow parts last, each in a hidden box, and a script moves them to their placeholders:
// <!--$?--><template id="B:0"></template>Loading…<!--/$--> … <div hidden id="S:0">Seats left: 3</div>
import { getOrCreate } from '../get-or-create.ts';
import { type Edit, splice } from './splice.ts';
import {
  attributeOf,
  childrenOf,
  isElement,
  type PageDocument,
  type PageElement,
  type PageNode,
  parsePage,
} from './tree.ts';

const HAS_PLACEHOLDER = /<template id="[^"]{0,40}[BP]:[\da-f]+"/;
const STREAM_ID = /^(.*)([BPS]):([\da-f]+)$/;

interface Slot {
  readonly placeholder: PageElement;
  /** What shows until the box arrives. */
  fallback: readonly PageNode[];
  /** The streamed box that holds the placeholder. */
  readonly within: PageElement | undefined;
  readonly box: PageElement;
}

function slotsOf(document: PageDocument): Slot[] {
  const boxes = new Map<string, PageElement>();
  const placeholders = new Map<string, Omit<Slot, 'box'>>();
  function visit(parent: PageNode, within?: PageElement): void {
    const siblings = childrenOf(parent);
    /** The open Suspense boundaries, which comments delimit. */
    const boundaries: { start: number; slot?: Omit<Slot, 'box'> }[] = [];
    for (const [index, node] of siblings.entries()) {
      const { data } = node as { data?: string };
      if (data?.startsWith('$')) boundaries.push({ start: index });
      const closed = data === '/$' ? boundaries.pop() : undefined;
      if (closed?.slot) closed.slot.fallback = siblings.slice(closed.start + 1, index);
      if (!isElement(node)) continue;
      const [, prefix, kind, number] = STREAM_ID.exec(attributeOf(node, 'id') ?? '') ?? [];
      if (kind === 'S') boxes.set(`${prefix}:${number}`, node);
      else if (kind && node.tagName === 'template') {
        const slot = { placeholder: node, fallback: [], within };
        placeholders.set(`${prefix}:${number}`, slot);
        if (kind === 'B') Object.assign(boundaries.at(-1) ?? {}, { start: index, slot });
      }
      visit(node, kind === 'S' ? node : within);
    }
  }
  visit(document);
  return [...placeholders].flatMap(([id, slot]) => {
    const box = boxes.get(id);
    // A box always follows its placeholder, so that none can end up inside itself.
    return box && box.start >= slot.placeholder.end ? { ...slot, box } : [];
  });
}

/** Moves each streamed box's nodes to their place in the tree, as the page's script would. Offsets stay as they are. */
export function placeStreamedNodes(document: PageDocument, source: string): void {
  if (!HAS_PLACEHOLDER.test(source)) return;
  const slots = slotsOf(document);
  const replacements = new Map<PageNode, PageElement | undefined>();
  for (const { placeholder, fallback, box } of slots) {
    for (const node of fallback) replacements.set(node, undefined);
    replacements.set(placeholder, box);
  }
  const resolved = (node: PageNode): PageNode[] =>
    replacements.has(node) ? (replacements.get(node)?.childNodes.splice(0).flatMap(resolved) ?? []) : [node];
  for (const parent of new Set(slots.map(({ placeholder }) => placeholder.parentNode))) {
    if (!parent) continue;
    parent.childNodes = parent.childNodes.flatMap(resolved) as typeof parent.childNodes;
    for (const child of parent.childNodes) child.parentNode = parent;
  }
}

/** The same move in the markup, for showing a page without its scripts. */
export function withStreamedInPlace(html: string): string {
  if (!HAS_PLACEHOLDER.test(html)) return html;
  const slots = slotsOf(parsePage(html));
  const moved = new Set<PageElement | undefined>(slots.map(({ box }) => box));
  const edits = new Map<PageElement | undefined, Edit[]>();
  // The last placeholder comes first, so that the edits inside a box are known by the time that the box is moved.
  for (const { placeholder, fallback, within, box } of slots.reverse()) {
    const { contentStart: start, contentEnd: end } = box;
    const inner = (edits.get(box) ?? []).map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start }));
    const lastElement = fallback.findLast(isElement) ?? placeholder;
    const fallbackEnd = fallback.length > 0 ? html.indexOf('<!--/$-->', lastElement.end) : -1;
    const text = splice(html.slice(start, end), inner);
    const filling = { start: placeholder.start, end: Math.max(fallbackEnd, placeholder.end), text };
    getOrCreate(edits, moved.has(within) ? within : undefined, () => []).push(filling);
    getOrCreate(edits, undefined, () => []).push({ start, end, text: '' });
  }
  return splice(html, edits.get(undefined) ?? []);
}

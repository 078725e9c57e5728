// React sends a page's slow parts last, each in a hidden box, and a script moves them to their placeholders:
// <!--$?--><template id="B:0"></template>Loading…<!--/$--> … <div hidden id="S:0">Seats left: 3</div>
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
  readonly fallback: readonly PageNode[];
  readonly box: PageElement;
}

function slotsOf(document: PageDocument): Slot[] {
  const boxes = new Map<string, PageElement>();
  const placeholders = new Map<string, Omit<Slot, 'box'>>();
  function visit(parent: PageNode): void {
    const siblings = childrenOf(parent);
    siblings.forEach((node, index) => {
      if (!isElement(node)) return;
      const [, prefix, kind, number] = STREAM_ID.exec(attributeOf(node, 'id') ?? '') ?? [];
      if (kind === 'S') boxes.set(`${prefix}:${number}`, node);
      else if (kind && node.tagName === 'template')
        placeholders.set(`${prefix}:${number}`, {
          placeholder: node,
          fallback: kind === 'B' ? fallbackAfter(siblings, index) : [],
        });
      visit(node);
    });
  }
  visit(document);
  return [...placeholders].flatMap(([id, slot]) => {
    const box = boxes.get(id);
    // A box always follows its placeholder, so that none can end up inside itself.
    return box && box.start >= slot.placeholder.end ? { ...slot, box } : [];
  });
}

function fallbackAfter(siblings: readonly PageNode[], index: number): PageNode[] {
  for (let end = index + 1, depth = 1; end < siblings.length; end++) {
    const { data = '' } = siblings[end] as { data?: string };
    if (data.startsWith('$')) depth++;
    else if (data === '/$' && --depth === 0) return siblings.slice(index + 1, end);
  }
  return [];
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
  // The last placeholder comes first, so that the edits inside a box are known by the time that the box is moved.
  let edits: Edit[] = [];
  for (const { placeholder, fallback, box } of slotsOf(parsePage(html)).reverse()) {
    const { contentStart: start, contentEnd: end } = box;
    const isInside = (edit: Edit): boolean => edit.start >= start && edit.end <= end;
    const inner = edits.filter(isInside).map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start }));
    const lastElement = fallback.findLast(isElement) ?? placeholder;
    const fallbackEnd = fallback.length > 0 ? html.indexOf('<!--/$-->', lastElement.end) : placeholder.end;
    edits = edits.filter((edit) => !isInside(edit));
    edits.push(
      {
        start: placeholder.start,
        end: Math.max(fallbackEnd, placeholder.end),
        text: splice(html.slice(start, end), inner),
      },
      { start, end, text: '' },
    );
  }
  return splice(html, edits);
}

// Cleaning a page costs more than all else in opening it. So the frame first gets the start of a long page, and the
// rest follows in parts, each of which takes the place of a `<template>`.
import { sanitizePage } from '../../../../shared/html/sanitize.ts';
import type { TextRange } from '../../../../shared/html/splice.ts';
import { childrenOf, isElement, type PageElement, type PageNode } from '../../../../shared/html/tree.ts';

const PART = 'data-sitewake-part';
/** So much of the body is shown at once. */
const FIRST_LENGTH = 20_000;
const PART_LENGTH = 20_000;
/** What a part needs around it to be parsed as it is inside its parent. Other parents are not divided. */
const CONTEXTS: readonly (readonly [parent: RegExp, tags: readonly string[]])[] = [
  [/^(?:body|main|div|section|article|aside|footer|nav|form|center|[dou]l|li|dd|t[dh])$|-/, []],
  [/^table$/, ['table']],
  [/^tbody$/, ['table', 'tbody']],
  [/^tr$/, ['table', 'tbody', 'tr']],
];

/** A run of sibling elements. */
export interface PagePart extends TextRange {
  readonly context: readonly string[];
  /** Stands for it in the first piece of the page. */
  readonly text: string;
}

export function laterParts(tree: PageNode): PagePart[] {
  const [html] = childrenOf(tree).filter(isElement);
  const body =
    html &&
    childrenOf(html)
      .filter(isElement)
      .find(({ tagName }) => tagName === 'body');
  const from = (body?.start ?? 0) + FIRST_LENGTH;
  const parts: PagePart[] = [];

  function divide(parent: PageElement): void {
    const context = CONTEXTS.find(([tag]) => tag.test(parent.tagName))?.[1];
    const children = childrenOf(parent).filter(isElement);
    // Misnested tags make the parser move elements, whose source is then out of order.
    if (!context || children.some(({ start }, index) => start < (children[index - 1]?.end ?? 0))) return;
    let open: PagePart | undefined;
    for (const [index, child] of children.entries()) {
      const { start, end } = child;
      if (start < from || end - start > PART_LENGTH) {
        open = undefined;
        if (end > from) divide(child);
      } else if (open && end - open.start <= PART_LENGTH) {
        parts[parts.length - 1] = open = { ...open, end };
      } else {
        const before = open ? undefined : children[index - 1];
        // After an `<li>` that is not closed, the template would be inside it.
        const isUnclosed = before && before.end === before.contentEnd && before.end > before.contentStart;
        const text = `${isUnclosed ? `</${before.tagName}>` : ''}<template ${PART}="${parts.length}"></template>`;
        open = { start, end, context, text };
        parts.push(open);
      }
    }
  }
  if (body) divide(body);
  return parts;
}

/** Fills in the parts while the browser is idle. Gives a function that does all that are left at once. */
export function fillParts(
  page: Document,
  parts: readonly PagePart[],
  htmlOf: (part: PagePart) => string,
  onFilled: (nodes: DocumentFragment, isLast: boolean) => void,
): () => void {
  const places = [...page.querySelectorAll(`template[${PART}]`)].reverse();
  function fillNext(): void {
    const place = places.pop();
    const part = parts[Number(place?.getAttribute(PART))];
    if (!place || !part) return;
    const opening = ['body', ...part.context].map((tag) => `<${tag}>`).join('');
    const root = sanitizePage(window, `<!doctype html>${opening}${htmlOf(part)}`, page.baseURI);
    const nodes = page.createDocumentFragment();
    nodes.append(...(root.querySelector(['body', ...part.context].join(' > '))?.childNodes ?? []));
    onFilled(nodes, places.length === 0);
    place.replaceWith(nodes);
  }
  function whenIdle(): void {
    if (!page.defaultView) return;
    fillNext();
    if (places.length > 0) requestIdleCallback(whenIdle, { timeout: 200 });
  }
  requestIdleCallback(whenIdle, { timeout: 200 });
  return () => {
    while (places.length > 0) fillNext();
  };
}

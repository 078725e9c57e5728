import { insertion, splice } from '../../../../shared/html/splice.ts';
import type { PageIndex, TagNode } from '../../../../shared/pluck/learn/page/page-index.ts';
import styles from './page-pane.css?inline';

const AT = 'data-sitewake-at';
/** Boxes this far into the source are laid out only when they come into view. */
const LAZY_OFFSET = 100_000;
const BOX = /^(?:div|section|article|[dou]l|pre)$/;
const LAZY_LENGTH = 500;

function isLazyBlock({ tag, element: { start, end } }: TagNode): boolean {
  return start > LAZY_OFFSET && end - start > LAZY_LENGTH && BOX.test(tag);
}

/** The source with each element's offset written on it, which ties a click in the frame to the source as fetched. */
export function markedSource({ source, nodes }: PageIndex): string {
  // The style goes first, or the browser would lay the page out twice.
  const first = [...nodes.values()].find(({ tag }) => tag !== 'html' && tag !== 'head')?.element.start ?? 0;
  const edits = [insertion(first, `<style>${styles.replace(/;?\s*}|;/g, (end) => `!important${end}`)}</style>`)];
  for (const [at, node] of nodes) {
    const attributes = ` ${AT}="${at}" ${isLazyBlock(node) ? 'data-sitewake-lazy ' : ''}`;
    edits.push(insertion(at + node.tag.length + 1, attributes));
  }
  return splice(source, edits);
}

export function offsetOf(element: Element): number {
  return Number(element.closest?.(`[${AT}]`)?.getAttribute(AT) ?? -1);
}

/** With their offsets, in the order of the page. */
export function elementsOf(page: ParentNode): [number, HTMLElement][] {
  const elements = page.querySelectorAll<HTMLElement>(`[${AT}]`);
  return Array.from(elements, (element) => [Number(element.getAttribute(AT)), element]);
}

/** Without its scripts, a page's cookie banner cannot be dismissed and would cover what the user came for. */
export function clearOverlays(page: Document): void {
  const length = page.body.textContent.length;
  for (const element of page.querySelectorAll<HTMLElement>('body > *, body > * > *, body > * > * > *, [role=dialog]')) {
    const isFixed = page.defaultView?.getComputedStyle(element).position === 'fixed';
    if (isFixed && element.textContent.length < length / 2) element.style.setProperty('display', 'none', 'important');
  }
}

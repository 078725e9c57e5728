import { type Edit, splice, type TextRange } from '../../../../shared/html/splice.ts';
import type { PageIndex, TagNode } from '../../../../shared/pluck/learn/page/page-index.ts';
import styles from './page-pane.css?inline';
import type { PagePart } from './page-parts.ts';

const AT = 'data-sitewake-at';
/** Boxes this far into the source are laid out only when they come into view. */
const LAZY_OFFSET = 100_000;
const BOX = /^(?:div|section|article|[dou]l|pre)$/;
const LAZY_LENGTH = 500;

function isLazyBlock({ tag, element: { start, end } }: TagNode): boolean {
  return start > LAZY_OFFSET && end - start > LAZY_LENGTH && BOX.test(tag);
}

/**
 * A range of the source with each element's offset written on it, which ties a click in the frame to the source as
 * fetched. `replaced` are the ranges that are left for later.
 */
export function markedSource({ source, nodes }: PageIndex, range: TextRange, replaced: readonly Edit[] = []): string {
  const edits = [...replaced];
  const skipped = [...replaced].reverse();
  for (let at = source.indexOf('<', range.start); at >= 0 && at < range.end; at = source.indexOf('<', at + 1)) {
    const node = nodes.get(at);
    const start = at + (node?.tag.length ?? 0) + 1 - range.start;
    if (at >= (skipped.at(-1)?.start ?? Infinity)) at = Math.max(at, skipped.pop()?.end ?? 0) - 1;
    else if (node)
      edits.push({ start, end: start, text: ` ${AT}="${at}" ${isLazyBlock(node) ? 'data-sitewake-lazy ' : ''}` });
  }
  return splice(source.slice(range.start, range.end), edits);
}

/** The page without its later parts. */
export function firstPiece(page: PageIndex, parts: readonly PagePart[]): string {
  // The style goes first, or the browser would lay the page out twice.
  const first = [...page.nodes.values()].find(({ tag }) => tag !== 'html' && tag !== 'head')?.element.start ?? 0;
  const text = `<style>${styles.replace(/;?\s*}|;/g, (end) => `!important${end}`)}</style>`;
  return markedSource(page, { start: 0, end: page.source.length }, [{ start: first, end: first, text }, ...parts]);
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

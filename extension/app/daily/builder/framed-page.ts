import { splice } from '../../../../shared/html/splice.ts';
import type { IndexedElement, PageIndex } from '../../../../shared/pluck/learn/page/page-index.ts';
import styles from './page-pane.css?inline';

const AT = 'data-sitewake-at';
/** Boxes this far into the source are laid out only when they come into view. */
const FAR_LETTERS = 100_000;
const BOX = /^(?:div|section|article|[dou]l|pre)$/;
const BOX_LETTERS = 500;

function isFarBox({ tag, element: { start, end } }: IndexedElement): boolean {
  return start > FAR_LETTERS && end - start > BOX_LETTERS && BOX.test(tag);
}

/** The source with each element's offset written on it, which ties a click in the frame to the source as fetched. */
export function markedSource({ source, spots }: PageIndex): string {
  const edits = Array.from(spots, ([offset, spot]) => {
    const start = offset + spot.tag.length + 1;
    return { start, end: start, text: ` ${AT}="${offset}" ${isFarBox(spot) ? 'data-sitewake-far ' : ''}` };
  });
  // Styles that came later would have the whole page worked out twice.
  const first = [...spots.values()].find(({ tag }) => tag !== 'html' && tag !== 'head')?.element.start ?? 0;
  const text = `<style>${styles.replace(/;?\s*}|;/g, (end) => `!important${end}`)}</style>`;
  return splice(source, [{ start: first, end: first, text }, ...edits]);
}

export function offsetOf(element: Element): number {
  return Number(element.closest?.(`[${AT}]`)?.getAttribute(AT) ?? -1);
}

/** By their offsets, in the order of the page. */
export function elementsOf(page: Document): Map<number, HTMLElement> {
  const elements = page.querySelectorAll<HTMLElement>(`[${AT}]`);
  return new Map(Array.from(elements, (element) => [Number(element.getAttribute(AT)), element]));
}

/** Without its scripts, a page's cookie banner cannot be dismissed and would cover what the user came for. */
export function clearOverlays(page: Document): void {
  const length = page.body.textContent.length;
  for (const element of page.querySelectorAll<HTMLElement>('body > *, body > * > *, body > * > * > *, [role=dialog]')) {
    const isFixed = page.defaultView?.getComputedStyle(element).position === 'fixed';
    if (isFixed && element.textContent.length < length / 2) element.style.setProperty('display', 'none', 'important');
  }
}

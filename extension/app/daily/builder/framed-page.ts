import { splice } from '../../../../shared/page/splice.ts';
import type { Move } from '../../../../shared/pluck/learn/lesson.ts';
import type { Outline } from '../../../../shared/pluck/learn/outline.ts';
import styles from './page-pane.css?inline';

const AT = 'data-sitewake-at';
const HINTS: Readonly<Record<Move['kind'], string>> = {
  example: 'Take all like this',
  confirm: 'Yes, like this one',
  missing: 'Take these too',
  wrong: 'Leave this out',
  field: 'Add to every item',
  unfield: 'Drop from every item',
};

/** The source with each element's offset written on it, which ties a click in the frame to the source as fetched. */
export function withOffsets({ source, spots }: Outline): string {
  const edits = Array.from(spots, ([offset, { tag }]) => {
    const start = offset + tag.length + 1;
    return { start, end: start, text: ` ${AT}="${offset}" ` };
  });
  return splice(source, edits);
}

export interface Picker {
  moveAt(offset: number): Move | undefined;
  click(offset: number): void;
}

/** Without its scripts, a page's cookie banner cannot be dismissed and would cover what the user came for. */
function clearOverlays(page: Document): void {
  const length = page.body.textContent.length;
  for (const element of page.querySelectorAll<HTMLElement>('body > *, body > * > *, body > * > * > *, [role=dialog]')) {
    const isFixed = page.defaultView?.getComputedStyle(element).position === 'fixed';
    if (isFixed && element.textContent.length < length / 2) element.style.setProperty('display', 'none', 'important');
  }
}

/** Makes the framed page answer the pointer and the keyboard. Gives its elements by their offsets. */
export function enablePicking(page: Document, picker: Picker, leave: () => void): Map<number, HTMLElement> {
  const elements = new Map<number, HTMLElement>();
  for (const element of page.querySelectorAll<HTMLElement>(`[${AT}]`)) {
    elements.set(Number(element.getAttribute(AT)), element);
    const isLeaf =
      element.childElementCount === 0 && (element.localName === 'img' || element.textContent.trim() !== '');
    if (isLeaf && !element.closest('a[href]')) element.tabIndex = 0;
  }
  page.head.append(
    Object.assign(page.createElement('style'), {
      textContent: styles.replace(/;?\s*}|;/g, (end) => `!important${end}`),
    }),
  );
  // After the styles, so that the page's are worked out once more and not twice.
  clearOverlays(page);
  const hint = page.documentElement.appendChild(page.createElement('sitewake-hint'));
  const look = 'position:fixed;z-index:2147483647;padding:3px 8px;border-radius:6px;font:600 12px system-ui;color:#fff';
  let aimed: HTMLElement | undefined;

  const offsetOf = ({ target }: Event): number =>
    Number((target as Element).closest?.(`[${AT}]`)?.getAttribute(AT) ?? -1);
  function aim(move?: Move): void {
    aimed?.removeAttribute('data-sitewake-aim');
    aimed = move && elements.get(move.spot.element.start);
    hint.style.cssText = 'display:none';
    if (!move || !aimed) return;
    aimed.dataset.sitewakeAim = move.kind;
    const { left, top, bottom } = aimed.getBoundingClientRect();
    const color = move.kind === 'wrong' || move.kind === 'unfield' ? '#b02a24' : '#0b6b8a';
    const place = `left:${Math.max(0, left - 4)}px;top:${top > 30 ? top - 28 : bottom + 6}px`;
    hint.style.cssText = `all:initial;pointer-events:none;background:${color};${look};${place}`;
    hint.textContent = HINTS[move.kind];
  }
  function pick(event: Event): void {
    // A closed section must still open, or its items could not be reached.
    if ((event.target as Element).localName === 'summary') return;
    event.preventDefault();
    aim();
    picker.click(offsetOf(event));
  }

  for (const type of ['pointerover', 'focusin'])
    page.addEventListener(type, (event) => aim(picker.moveAt(offsetOf(event))));
  page.documentElement.addEventListener('pointerleave', () => aim());
  page.addEventListener('scroll', () => aim());
  page.addEventListener('click', pick);
  page.addEventListener('keydown', (event) => {
    if (event.key === 'Enter') pick(event);
    if (event.key === 'Escape') leave();
  });
  return elements;
}

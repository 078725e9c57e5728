import { escapeRegExp } from '../../../../shared/text/escape.ts';
import { arrowOf } from '../../../ui/drag.ts';

/** Letters that follow within this time are one search. */
const TYPING_MS = 1200;

interface PageCursor {
  current(): HTMLElement | undefined;
  /** Gives the new current element, or undefined for a key that it does not handle. */
  move(event: KeyboardEvent): HTMLElement | undefined;
}

/** Leaves out the text of child elements, which the cursor visits separately. */
const ownText = ({ childNodes }: HTMLElement): string =>
  Array.from(childNodes, (node) => (node.nodeType === Node.TEXT_NODE ? node.nodeValue : '')).join(' ');

const hasContent = (element: HTMLElement): boolean =>
  element.localName === 'img' || /[\p{L}\p{N}]/u.test(ownText(element));

/** A keyboard cursor over a page's texts and pictures. Typing jumps to the next word with that prefix. */
export function pageCursor(page: Document, elements: () => HTMLElement[]): PageCursor {
  let stops: HTMLElement[] | undefined;
  let place = -1;
  let typed = { text: '', at: 0 };

  function seek(from: number, step: number, isWanted: (stop: HTMLElement) => boolean = () => true): number {
    stops ??= elements().filter(hasContent);
    for (let at = from; stops[at]; at += step) {
      const stop = stops[at] as HTMLElement;
      if (isWanted(stop) && stop.checkVisibility({ visibilityProperty: true })) return at;
    }
    return -1;
  }

  function search(letter: string, now: number): number {
    typed = { text: (now - typed.at < TYPING_MS ? typed.text : '') + letter, at: now };
    const words = new RegExp(`(?<![a-z\\d])${escapeRegExp(typed.text).replace(/ +/g, '\\s+')}`, 'i');
    const isWanted = (stop: HTMLElement): boolean => words.test(ownText(stop));
    const ahead = seek(Math.max(0, typed.text.length > 1 ? place : place + 1), 1, isWanted);
    return ahead < 0 ? seek(0, 1, isWanted) : ahead;
  }

  function placeFor(event: KeyboardEvent): number | undefined {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return undefined;
    if ([...key].length === 1) return search(key, event.timeStamp);
    if (key !== 'Shift') typed.text = '';
    const [across = 0, down = 0] = arrowOf(event) ?? [];
    const screens = { PageUp: -1, PageDown: 1 }[key];
    if (key === 'Home') return seek(0, 1);
    if (key === 'End') return seek(0, 1) < 0 ? -1 : seek((stops?.length ?? 0) - 1, -1);
    const step = screens ?? across + down;
    if (!step) return undefined;
    const topOf = (stop?: HTMLElement): number => stop?.getBoundingClientRect().top ?? 0;
    const top = topOf(stops?.[place]);
    // Up and Down go by lines, where Left and Right visit each thing on it.
    const distance = screens ? 0.8 * (page.defaultView?.innerHeight ?? 0) : down && place >= 0 ? 6 : 0;
    return seek(Math.max(0, place + step), step, (stop) => Math.abs(topOf(stop) - top) >= distance);
  }

  return {
    current: () => stops?.[place],
    move(event): HTMLElement | undefined {
      const next = placeFor(event);
      if (next === undefined) return undefined;
      if (next >= 0) place = next;
      stops?.[place]?.scrollIntoView({ block: 'nearest' });
      return stops?.[place];
    },
  };
}

import { select } from '../../html/select.ts';
import {
  attributeOf,
  childElementsOf,
  childrenOf,
  isElement,
  type PageDocument,
  type PageElement,
  type PageNode,
} from '../../html/tree.ts';
import { LIMITS } from '../../limits.ts';
import { MAX_MATCHES, tooManyMatches } from '../../regex/matcher.ts';
import { Trouble } from '../../trouble.ts';
import { DEFAULT_PARTS, isAddressField, type Recipe } from '../target.ts';
import type { Captures } from './captures.ts';

const ATTRIBUTE = /([^\s"'<>/=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?/dg;

/** Added to a selector's time for each item, so that a long list is not taken for a runaway. */
export const ITEM_MS = 0.5;

const places = new WeakMap<PageElement, { readonly siblings: readonly PageElement[]; readonly index: number }>();

/** The element that stands `distance` elements after this one, or before it. */
export function siblingOf(element: PageElement, distance: number): PageElement | undefined {
  if (!places.has(element)) {
    const siblings = childElementsOf(element.parentNode ?? element);
    for (const [index, sibling] of siblings.entries()) places.set(sibling, { siblings, index });
  }
  const place = places.get(element);
  return place?.siblings[place.index + distance];
}

/** Where an element's content stands in the source, or the value of one of its attributes. */
export function spanOf(source: string, element?: PageElement, attribute?: string): [start: number, end: number] {
  if (!element) return [-1, -1];
  if (!attribute) return [element.contentStart, element.contentEnd];
  const from = element.start + element.tagName.length + 1;
  for (const found of source.slice(from, element.contentStart).matchAll(ATTRIBUTE)) {
    const span = found[1]?.toLowerCase() === attribute && found.indices?.slice(2).find(Boolean);
    if (span) return [from + span[0], from + span[1]];
  }
  return [-1, -1];
}

function firstWithin(root: PageNode, holds: (element: PageElement) => unknown): PageElement | undefined {
  for (const child of childrenOf(root)) {
    const found = isElement(child) && (holds(child) ? child : firstWithin(child, holds));
    if (found) return found;
  }
  return undefined;
}

/** The first match below a root. A selector of one step means the same everywhere, so it is run just once. */
function finderOf(selector: string, tree: PageDocument): (root: PageNode) => PageElement | undefined {
  if (/[\s>+~]|:scope/.test(selector)) return (root) => select(root, selector)[0];
  const all = new Set(select(tree, selector));
  return (root) => firstWithin(root, (element) => all.has(element));
}

/** `h2 a@href` is within the item, `+ dd` within the element after it, `^ h3` the last match before it, and `@title` is the item's own. */
export function parseField(from: string): { distance: number; within: string; attribute?: string } {
  const [, onward = '', within = '', named] = /^((?:\s*\+)*)\s*(.*?)(?:@([\w:-]+))?$/s.exec(from.trim()) ?? [];
  return { distance: onward.split('+').length - 1, within: within.trim(), attribute: named?.toLowerCase() };
}

/** Of elements in the page's order, the last that starts before `offset`. */
export function lastBefore<Each>(
  all: readonly Each[],
  offset: number,
  startOf: (each: Each) => number,
): Each | undefined {
  let [low, high] = [0, all.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (startOf(all[middle] as Each) < offset) low = middle + 1;
    else high = middle;
  }
  return all[low - 1];
}

function elementFinder(
  distance: number,
  within: string,
  tree: PageDocument,
): (item: PageElement) => PageElement | undefined {
  if (within.startsWith('^')) {
    const headings = select(tree, within.slice(1).trim());
    return (item) => lastBefore(headings, item.start, ({ start }) => start);
  }
  const find = within && finderOf(within, tree);
  return (item) => {
    const root = siblingOf(item, distance);
    // A temporary parent lets the selector match the sibling itself.
    const scope = distance > 0 ? ({ nodeName: '#document', childNodes: [root] } as unknown as PageDocument) : item;
    return root && find ? find(scope) : root;
  };
}

export function partFinder(
  name: string,
  from: string,
  source: string,
  tree: PageDocument,
): (item: PageElement) => [number, number] {
  const { distance, within, attribute: named } = parseField(from);
  const find = elementFinder(distance, within, tree);
  const wanted = named ? [named] : isAddressField(name) ? ['href', 'src'] : [];
  return (item) => {
    const found = find(item);
    if (!found || wanted.length === 0) return spanOf(source, found);
    // A link may be inside what was named, or around it.
    for (const attribute of wanted) {
      const has = (element: PageElement): boolean => attributeOf(element, attribute) !== undefined;
      let holder = has(found) ? found : firstWithin(found, has);
      for (let up = found.parentNode; !holder && attribute === 'href' && up && isElement(up); up = up.parentNode) {
        if (has(up)) holder = up;
      }
      if (holder) return spanOf(source, holder, attribute);
    }
    return [-1, -1];
  };
}

export function captureBySelector({ selector = '', parts }: Recipe, source: string, tree: PageDocument): Captures {
  const wanted = parts?.length ? parts : DEFAULT_PARTS;
  const finders = wanted.map(({ name, from }) => partFinder(name, from, source, tree));
  const items = select(tree, selector);
  if (items.length > MAX_MATCHES) throw tooManyMatches();
  const deadline = performance.now() + LIMITS.selectorMs;
  const rows = items.map((item, index) => {
    if (performance.now() > deadline + index * ITEM_MS) {
      throw new Trouble('bad-selector', "The fields' selectors take too long on this page. Make them simpler.");
    }
    return [item.start, item.end, ...finders.flatMap((find) => find(item))];
  });
  return { fields: wanted.map(({ name }) => name), rows };
}

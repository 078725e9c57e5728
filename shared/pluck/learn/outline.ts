import { getOrCreate } from '../../get-or-create.ts';
import { attributeOf, childrenOf, isElement, type PageDocument, type PageElement, parsePage } from '../../html/tree.ts';
import { plainText } from '../values.ts';
import { classesOf, traitsOf } from './traits.ts';

/** An element, seen without the bold and italic tags that only some items of a list have. */
export interface Spot {
  readonly element: PageElement;
  readonly tag: string;
  readonly parent?: Spot;
  readonly children: Spot[];
  /** Its place among `parent.children`, and among those of its own tag. */
  readonly index: number;
  readonly nth: number;
  /** All the spots that have the same tags from the top down to here. */
  readonly kin: Spot[];
  readonly classes: readonly string[];
  readonly traits: readonly string[];
}

export interface Outline {
  readonly source: string;
  readonly tree: PageDocument;
  /** By the offset of their start tag. */
  readonly spots: ReadonlyMap<number, Spot>;
  readonly byTag: ReadonlyMap<string, readonly Spot[]>;
}

const EMPHASIS = /^(?:b|strong|em|i|u|font|small|big|nobr|mark|s|del|ins)$/;
export const CELL_TAG = /^t[dh]$/;
export const HEADING = /^h[1-6]$/;
export const WORDY = /[\p{L}\p{N}]/u;

export function outlineOf(source: string): Outline {
  const tree = parsePage(source);
  const spots = new Map<number, Spot>();
  const byTag = new Map<string, Spot[]>();
  const families = new Map<Spot[] | undefined, Map<string, Spot[]>>();
  // Most elements repeat the attributes of another, and judging names is the slow part.
  const judged = new Map<string, string[]>();

  function visit(node: PageElement | PageDocument, parent: Spot | undefined, counts: Map<string, number>): void {
    for (const element of childrenOf(node)) {
      if (!isElement(element)) continue;
      const tag = element.tagName;
      const kin = getOrCreate(
        getOrCreate(families, parent?.kin, () => new Map()),
        tag,
        (): Spot[] => [],
      );
      const key = element.attrs.reduce(
        (all, { name, value }) => (name === 'href' ? all : `${all} ${name}=${value}`),
        tag,
      );
      const traits = getOrCreate(judged, key, () => traitsOf(element));
      const nth = counts.get(tag) ?? 0;
      const index = parent?.children.length ?? 0;
      const spot: Spot = { element, tag, parent, children: [], index, nth, kin, classes: classesOf(element), traits };
      counts.set(tag, nth + 1);
      kin.push(spot);
      parent?.children.push(spot);
      if (isWritten(spot)) {
        spots.set(element.start, spot);
        getOrCreate(byTag, tag, () => []).push(spot);
      }
      if (EMPHASIS.test(tag) && traits.length === 0) visit(element, parent, counts);
      else visit(element, spot, new Map());
    }
  }
  visit(tree, undefined, new Map());
  return { source, tree, spots, byTag };
}

/** False for a tag that the parser supplied, such as `<tbody>`. */
export function isWritten({ element }: Spot): boolean {
  return element.contentStart > element.start;
}

/** The spot itself, its parent, and so on upward. An index into it is called a level. */
export function lineOf(spot: Spot | undefined): Spot[] {
  const line: Spot[] = [];
  for (let each = spot; each; each = each.parent) line.push(each);
  return line;
}

export function above(spot: Spot, level: number): Spot {
  let found = spot;
  for (let step = 0; step < level; step++) found = found.parent ?? found;
  return found;
}

/** The spot and all below it, in the order of the page. */
export function within(spot: Spot): Spot[] {
  const found: Spot[] = [];
  function add(each: Spot): void {
    found.push(each);
    each.children.forEach(add);
  }
  add(spot);
  return found;
}

export function isLink({ tag, element }: Spot): boolean {
  return tag === 'a' && attributeOf(element, 'href') !== undefined;
}

export function wordsOf({ source }: Outline, { element }: Spot): string {
  return plainText(source.slice(element.contentStart, element.contentEnd));
}

export function hasOwnWords({ element }: Spot): boolean {
  return element.childNodes.some((node) => 'value' in node && WORDY.test(node.value));
}

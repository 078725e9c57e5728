import { getOrCreate } from '../../../get-or-create.ts';
import {
  attributeOf,
  childrenOf,
  isElement,
  type PageDocument,
  type PageElement,
  parsePage,
} from '../../../html/tree.ts';
import { plainText } from '../../values.ts';
import { classesOf, featuresOf } from './features.ts';

/** An element, seen without the bold and italic tags that only some items of a list have. */
export interface IndexedElement {
  readonly element: PageElement;
  readonly tag: string;
  readonly parent?: IndexedElement;
  readonly children: IndexedElement[];
  /** Its place among `parent.children`, and among those of its own tag. */
  readonly index: number;
  readonly nth: number;
  /** All the spots that have the same tags from the top down to here. */
  readonly kin: IndexedElement[];
  readonly classes: readonly string[];
  readonly traits: readonly string[];
}

export interface PageIndex {
  readonly source: string;
  readonly tree: PageDocument;
  /** By the offset of their start tag. */
  readonly spots: ReadonlyMap<number, IndexedElement>;
  readonly byTag: ReadonlyMap<string, readonly IndexedElement[]>;
}

const EMPHASIS = /^(?:b|strong|em|i|u|font|small|big|nobr|mark|s|del|ins)$/;
export const CELL_TAG = /^t[dh]$/;
export const HEADING = /^h[1-6]$/;
export const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;

export function indexPage(source: string): PageIndex {
  const tree = parsePage(source);
  const spots = new Map<number, IndexedElement>();
  const byTag = new Map<string, IndexedElement[]>();
  const families = new Map<IndexedElement[] | undefined, Map<string, IndexedElement[]>>();
  // Most elements repeat the attributes of another, and judging names is the slow part.
  const judged = new Map<string, string[]>();

  function visit(
    node: PageElement | PageDocument,
    parent: IndexedElement | undefined,
    counts: Map<string, number>,
  ): void {
    for (const element of childrenOf(node)) {
      if (!isElement(element)) continue;
      const tag = element.tagName;
      const kin = getOrCreate(
        getOrCreate(families, parent?.kin, () => new Map()),
        tag,
        (): IndexedElement[] => [],
      );
      const key = element.attrs.reduce(
        (all, { name, value }) => (name === 'href' ? all : `${all} ${name}=${value}`),
        tag,
      );
      const traits = getOrCreate(judged, key, () => featuresOf(element));
      const nth = counts.get(tag) ?? 0;
      const index = parent?.children.length ?? 0;
      const spot: IndexedElement = {
        element,
        tag,
        parent,
        children: [],
        index,
        nth,
        kin,
        classes: classesOf(element),
        traits,
      };
      counts.set(tag, nth + 1);
      kin.push(spot);
      parent?.children.push(spot);
      if (hasStartTag(spot)) {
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
export function hasStartTag({ element }: IndexedElement): boolean {
  return element.contentStart > element.start;
}

/** The spot itself, its parent, and so on upward. An index into it is called a level. */
export function ancestorsOrSelf(spot: IndexedElement | undefined): IndexedElement[] {
  const line: IndexedElement[] = [];
  for (let each = spot; each; each = each.parent) line.push(each);
  return line;
}

export function ancestorAt(spot: IndexedElement, level: number): IndexedElement {
  let found = spot;
  for (let step = 0; step < level; step++) found = found.parent ?? found;
  return found;
}

/** The spot and all below it, in the order of the page. */
export function subtreeOf(spot: IndexedElement): IndexedElement[] {
  const found: IndexedElement[] = [];
  function add(each: IndexedElement): void {
    found.push(each);
    each.children.forEach(add);
  }
  add(spot);
  return found;
}

export function isLink({ tag, element }: IndexedElement): boolean {
  return tag === 'a' && attributeOf(element, 'href') !== undefined;
}

export function textOf({ source }: PageIndex, { element }: IndexedElement): string {
  return plainText(source.slice(element.contentStart, element.contentEnd));
}

export function hasOwnText({ element }: IndexedElement): boolean {
  return element.childNodes.some((node) => 'value' in node && LETTER_OR_DIGIT.test(node.value));
}

import { getOrCreate } from '../../../get-or-create.ts';
import {
  attributeOf,
  childrenOf,
  isElement,
  type PageDocument,
  type PageElement,
  parsePage,
} from '../../../html/tree.ts';
import { fieldText } from '../../values.ts';
import { classesOf, featuresOf } from './features.ts';

/** An element. Plain emphasis tags are skipped as parents, since only some items of a list are bold or italic. */
export interface TagNode {
  readonly element: PageElement;
  readonly tag: string;
  readonly parent?: TagNode;
  readonly children: TagNode[];
  /** Its position among `parent.children`. `nth` counts only those with the same tag. */
  readonly index: number;
  readonly nth: number;
  /** All elements with the same tag path, such as `html > body > ul > li`. */
  readonly samePath: TagNode[];
  readonly classes: readonly string[];
  readonly features: readonly string[];
}

export interface PageIndex {
  readonly source: string;
  readonly tree: PageDocument;
  /** By the offset of their start tag. */
  readonly nodes: ReadonlyMap<number, TagNode>;
  readonly byTag: ReadonlyMap<string, readonly TagNode[]>;
}

const EMPHASIS = /^(?:b|strong|em|i|u|font|small|big|nobr|mark|s|del|ins)$/;
export const CELL_TAG = /^t[dh]$/;
export const HEADING = /^h[1-6]$/;
export const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;

export function indexPage(source: string): PageIndex {
  const tree = parsePage(source);
  const nodes = new Map<number, TagNode>();
  const byTag = new Map<string, TagNode[]>();
  const byParentPath = new Map<TagNode[] | undefined, Map<string, TagNode[]>>();
  // Most elements have the same attributes as another, and `featuresOf` is slow.
  const featureCache = new Map<string, string[]>();

  function visit(domNode: PageElement | PageDocument, parent: TagNode | undefined, counts: Map<string, number>): void {
    for (const element of childrenOf(domNode)) {
      if (!isElement(element)) continue;
      const tag = element.tagName;
      const samePath = getOrCreate(
        getOrCreate(byParentPath, parent?.samePath, () => new Map()),
        tag,
        (): TagNode[] => [],
      );
      const key = element.attrs.reduce(
        (all, { name, value }) => (name === 'href' ? all : `${all} ${name}=${value}`),
        tag,
      );
      const features = getOrCreate(featureCache, key, () => featuresOf(element));
      const nth = counts.get(tag) ?? 0;
      const index = parent?.children.length ?? 0;
      const node: TagNode = {
        element,
        tag,
        parent,
        children: [],
        index,
        nth,
        samePath,
        classes: classesOf(element),
        features,
      };
      counts.set(tag, nth + 1);
      samePath.push(node);
      parent?.children.push(node);
      if (hasStartTag(node)) {
        nodes.set(element.start, node);
        getOrCreate(byTag, tag, () => []).push(node);
      }
      if (EMPHASIS.test(tag) && features.length === 0) visit(element, parent, counts);
      else visit(element, node, new Map());
    }
  }
  visit(tree, undefined, new Map());
  return { source, tree, nodes, byTag };
}

/** False for a tag that the parser supplied, such as `<tbody>`. */
export function hasStartTag({ element }: TagNode): boolean {
  return element.contentStart > element.start;
}

/** The element, its parent, and so on. An index into this list is called a level. */
export function pathToRoot(node: TagNode | undefined): TagNode[] {
  const ancestors: TagNode[] = [];
  for (let each = node; each; each = each.parent) ancestors.push(each);
  return ancestors;
}

export function ancestorAt(node: TagNode, level: number): TagNode {
  let found = node;
  for (let step = 0; step < level; step++) found = found.parent ?? found;
  return found;
}

/** The element and its descendants, in document order. */
export function subtreeOf(node: TagNode): TagNode[] {
  const found: TagNode[] = [];
  function add(each: TagNode): void {
    found.push(each);
    each.children.forEach(add);
  }
  add(node);
  return found;
}

export function isLink({ tag, element }: TagNode): boolean {
  return tag === 'a' && attributeOf(element, 'href') !== undefined;
}

export function textOf({ source }: PageIndex, { element }: TagNode): string {
  return fieldText(source.slice(element.contentStart, element.contentEnd));
}

export function hasOwnText({ element }: TagNode): boolean {
  return element.childNodes.some((domNode) => 'value' in domNode && LETTER_OR_DIGIT.test(domNode.value));
}

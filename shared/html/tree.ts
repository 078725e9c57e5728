import { type DefaultTreeAdapterTypes, defaultTreeAdapter, Parser } from 'parse5';
import { LIMITS } from '../limits.ts';
import { count } from '../text/format.ts';
import { Trouble } from '../trouble.ts';
import type { OffsetTokenizer } from './offset-tokenizer.ts';
import { QuickTokenizer } from './quick-tokenizer.ts';
import type { TextRange } from './splice.ts';

/** Where an element is in the source. A tag that the source leaves out, such as `<tbody>`, has no length. */
interface ElementOffsets {
  start: number;
  contentStart: number;
  contentEnd: number;
  end: number;
}

interface TextOffsets {
  /** The end of the markup before the text. */
  start: number;
  /** Where the text continues after each stray tag, as an offset in its value and an offset in the source. */
  resumes?: [inValue: number, inSource: number][];
}

export type PageDocument = DefaultTreeAdapterTypes.Document;
export type PageElement = DefaultTreeAdapterTypes.Element & ElementOffsets;
export type PageText = DefaultTreeAdapterTypes.TextNode & TextOffsets;
export type PageNode = DefaultTreeAdapterTypes.Node;

/** Like browsers, we make deeper elements siblings of their parent. That makes recursive walks of the tree safe. */
export const TREE_DEPTH = 512;

export function tooDeep(): Trouble {
  return new Trouble('too-deep', `The page nests elements more than ${count(LIMITS.nesting, 'level')} deep.`);
}

/** The tree that a browser builds, with source offsets. Each `omitted` range is read as an empty comment. */
export function parsePage(html: string, omitted: readonly TextRange[] = []): PageDocument {
  const treeAdapter = { ...defaultTreeAdapter };
  const parser = new Parser({ treeAdapter });
  const tokenizer = new QuickTokenizer(parser.options, parser);
  parser.tokenizer = tokenizer;
  Object.assign(treeAdapter, locatingAdapter(tokenizer, html.length));
  tokenizer.write(tokenizer.omit(html, omitted), true);
  return parser.document;
}

function locatingAdapter(tokenizer: OffsetTokenizer, sourceLength: number): Partial<typeof defaultTreeAdapter> {
  let depth = 0;

  function insertText(parent: DefaultTreeAdapterTypes.ParentNode, value: string, index: number): void {
    const start = tokenizer.textStart;
    const before = index > 0 ? (parent.childNodes[index - 1] as PageText) : undefined;
    if (before?.nodeName !== '#text') {
      const text: PageText = { nodeName: '#text', value, parentNode: parent, start, resumes: undefined };
      if (index === parent.childNodes.length) append(parent, text);
      else parent.childNodes.splice(index, 0, text);
      return;
    }
    if (start !== (before.resumes?.at(-1)?.[1] ?? before.start)) {
      before.resumes ??= [];
      before.resumes.push([before.value.length, start]);
    }
    before.value += value;
  }

  return {
    appendChild: (parent, node) => append((depth > TREE_DEPTH && (parent as PageElement).parentNode) || parent, node),
    insertText: (parent, value) => insertText(parent, value, parent.childNodes.length),
    insertTextBefore: (parent, value, next) => insertText(parent, value, parent.childNodes.lastIndexOf(next)),
    createElement(tagName, namespaceURI, attrs): PageElement {
      const start = tokenizer.tag ? tokenizer.tagStart : tokenizer.textStart;
      const end = attrs === tokenizer.tag?.attrs ? tokenizer.offset + 1 : start;
      // biome-ignore format: one line of plain fields
      return { nodeName: tagName, tagName, attrs, namespaceURI, childNodes: [], parentNode: null, start, contentStart: end, contentEnd: end, end };
    },
    onItemPush(node): void {
      // An element that is never closed extends to the end of the source.
      const element = node as PageElement;
      element.contentEnd = sourceLength;
      element.end = sourceLength;
      if (++depth > LIMITS.nesting) throw tooDeep();
    },
    onItemPop(node): void {
      depth--;
      const element = node as PageElement;
      element.contentEnd = Math.max(element.contentStart, tokenizer.tag ? tokenizer.tagStart : tokenizer.textStart);
      element.end = tokenizer.closes(element.tagName) ? tokenizer.offset + 1 : element.contentEnd;
    },
  };
}

function append(parent: DefaultTreeAdapterTypes.ParentNode, node: DefaultTreeAdapterTypes.ChildNode): void {
  // Most elements have one child, but V8 would allocate 17 slots on the first push.
  if (parent.childNodes.length === 0) parent.childNodes = [node];
  else parent.childNodes.push(node);
  node.parentNode = parent;
}

export function isElement(node: PageNode): node is PageElement {
  return 'tagName' in node;
}

export function childrenOf(node: PageNode): PageNode[] {
  return 'childNodes' in node ? node.childNodes : [];
}

export function childElementsOf(node: PageNode): PageElement[] {
  return childrenOf(node).filter(isElement);
}

export function attributeOf(element: PageElement, name: string): string | undefined {
  for (const attribute of element.attrs) if (attribute.name === name) return attribute.value;
  return undefined;
}

/** Like the DOM's textContent. */
export function textOf(node: PageNode): string {
  return 'value' in node ? node.value : childrenOf(node).map(textOf).join('');
}

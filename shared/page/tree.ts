import { type DefaultTreeAdapterTypes, defaultTreeAdapter, parse } from 'parse5';
import { LIMITS } from '../limits.ts';
import { count } from '../text/format.ts';
import { Trouble } from '../trouble.ts';

export type PageDocument = DefaultTreeAdapterTypes.Document;
export type PageElement = DefaultTreeAdapterTypes.Element;
export type PageNode = DefaultTreeAdapterTypes.Node;

/** The tree that a browser builds. `located` adds source offsets, and doubles the time. */
export function parsePage(html: string, { located = false } = {}): PageDocument {
  let depth = 0;
  return parse(html, {
    sourceCodeLocationInfo: located,
    treeAdapter: {
      ...defaultTreeAdapter,
      onItemPush(): void {
        if (++depth <= LIMITS.nesting) return;
        throw new Trouble('too-deep', `The page nests elements more than ${count(LIMITS.nesting, 'level')} deep.`);
      },
      onItemPop(): void {
        depth--;
      },
    },
  });
}

export function isElement(node: PageNode): node is PageElement {
  return 'tagName' in node;
}

export function childrenOf(node: PageNode): PageNode[] {
  return 'childNodes' in node ? node.childNodes : [];
}

export function attributeOf(element: PageElement, name: string): string | undefined {
  for (const attribute of element.attrs) if (attribute.name === name) return attribute.value;
  return undefined;
}

/** Like the DOM's textContent. */
export function textOf(node: PageNode): string {
  return 'value' in node ? node.value : childrenOf(node).map(textOf).join('');
}

import { attributeOf, type PageElement } from '../html/tree.ts';

/** On a paragraph of a document with pages: the page that it is on, or a range such as `3–4`. */
export const PAGE_ATTRIBUTE = 'data-sitewake-page';

/** Such as "Page 3", for a paragraph of a PDF. */
export function pageLabelOf(node: object | undefined): string | undefined {
  const pages = node && 'attrs' in node ? attributeOf(node as PageElement, PAGE_ATTRIBUTE) : undefined;
  return pages && `${pages.includes('–') ? 'Pages' : 'Page'} ${pages}`;
}

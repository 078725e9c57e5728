// Where class names are generated or only style, an advert is still marked for readers and for search engines.
import { attributeOf } from '../../../html/tree.ts';
import type { TagNode } from './page-index.ts';

const LABEL =
  /^(?:sponsored(?: content| post)?|advertisement|promoted|paid (?:content|post)|partner content|anzeige|gesponsert|publicité|sponsorisé|patrocinado|publicidad|advertentie)$/i;

/** A selector for the element, if its whole text is a label such as "Sponsored". */
export function advertLabelOf({ tag, features, element: { childNodes } }: TagNode): string[] {
  const [text] = childNodes;
  const words = childNodes.length === 1 && text && 'value' in text ? text.value.trim() : '';
  return LABEL.test(words) ? [`${tag}${features.join('')}:contains(${words})`] : [];
}

export function sponsoredLinkOf({ element }: TagNode): string[] {
  return attributeOf(element, 'rel')?.includes('sponsored') ? ['[rel*="sponsored"]'] : [];
}

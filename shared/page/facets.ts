import type { Box, Facet } from './block.ts';
import { controlState, listState, regionState } from './element-state.ts';
import type { InlineStyle } from './inline-style.ts';
import type { NodeReader } from './node-reader.ts';
import { CONTROL, SHIFTED, STRUCK } from './roles.ts';

export interface Element {
  readonly node: object;
  readonly tag: string;
  readonly roles: number;
  /** Its ARIA role. */
  readonly role: string | undefined;
  readonly style: InlineStyle | undefined;
}

/** What an element makes true of the text in it. `box` is its own box or the one around it. */
export function facetsOf(reader: NodeReader, element: Element, box: Box, isPicked: boolean): Facet[] {
  const { node, tag, roles, role, style } = element;
  const facets: Facet[] = [];
  const add = (kind: Facet['kind'], value: string | undefined): void => {
    if (value) facets.push({ kind, value });
  };
  const href = tag === 'a' || tag === 'area' ? reader.attribute(node, 'href') : undefined;
  if (href !== undefined) facets.push({ kind: 'link', value: href });
  if (roles & STRUCK) add('struck', tag);
  if (roles & CONTROL || role || isPicked) add('state', controlState(reader, node));
  if (isPicked) add('state', regionState(reader, node, style));
  if (tag === 'ol' || (tag === 'li' && box.parent?.tag === 'ol')) add('state', listState(reader, box));
  if (roles & SHIFTED) add('shifted', tag);
  if (tag.includes('time')) add('time', reader.attribute(node, 'datetime'));
  add('mail', reader.attribute(node, 'data-cfemail'));
  return facets;
}

/** An icon that styles draw leaves its element empty. */
export function showsThoughEmpty({ tag, role }: Element, facets: readonly Facet[]): boolean {
  const tells = ({ kind, value }: Facet): boolean => kind === 'state' || (kind === 'link' && /^[^#]/.test(value));
  return tag === 'button' || role === 'img' || facets.some(tells);
}

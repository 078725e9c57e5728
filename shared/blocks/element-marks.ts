import type { Box, MarkValue } from './block.ts';
import { CONTROL, FRAME, STRUCK, SUB_SUP } from './element-flags.ts';
import { controlState, listState, rangeState, regionState } from './element-state.ts';
import { frameAddress } from './frames.ts';
import type { HiddenContent } from './hidden-content.ts';
import type { InlineStyle } from './inline-style.ts';

export interface StyledElement {
  readonly node: object;
  readonly tag: string;
  readonly flags: number;
  /** Its ARIA role. */
  readonly role: string | undefined;
  readonly style: InlineStyle | undefined;
}

/** The marks that an element puts on its text. `box` is its own box or the one around it. */
export function marksOf(reach: HiddenContent, element: StyledElement, box: Box, isPicked: boolean): MarkValue[] {
  const { node, tag, flags, role, style } = element;
  const { reader } = reach;
  const marks: MarkValue[] = [];
  const add = (kind: MarkValue['kind'], value: string | undefined): void => {
    if (value) marks.push({ kind, value });
  };
  const href = tag === 'a' || tag === 'area' ? reader.attribute(node, 'href') : undefined;
  if (href !== undefined) marks.push({ kind: 'link', value: href });
  if (flags & FRAME) add('link', frameAddress(reader, node));
  if (tag === 'button' || tag === 'input') add('link', reader.attribute(node, 'formaction'));
  if (tag === 'input') add('state', rangeState(reader, node));
  if (flags & STRUCK) add('struck', tag);
  if (flags & CONTROL || role || isPicked) add('state', controlState(reach, node));
  if (isPicked) add('state', regionState(reach, node, style));
  if (tag === 'ol' || (tag === 'li' && box.parent?.tag === 'ol')) add('state', listState(reader, box));
  if (flags & SUB_SUP) add('sub-sup', tag);
  if (tag.includes('time')) add('time', reader.attribute(node, 'datetime'));
  if (tag === 'data') add('number', reader.attribute(node, 'data-sitewake-number'));
  add('mail', reader.attribute(node, 'data-cfemail'));
  return marks;
}

/** Whether an empty element is probably visible all the same, as an icon that CSS draws. */
export function isVisibleWhenEmpty({ tag, role }: StyledElement, marks: readonly MarkValue[]): boolean {
  const isMeaningful = ({ kind, value }: MarkValue): boolean =>
    kind === 'state' || (kind === 'link' && /^[^#]/.test(value));
  return tag === 'button' || role === 'img' || marks.some(isMeaningful);
}

import type { Box } from './block.ts';
import { isGenerated, moduleStem } from './generated-names.ts';
import type { HiddenContent } from './hidden-content.ts';
import type { InlineStyle } from './inline-style.ts';
import type { NodeReader } from './node-reader.ts';
import { isPanelPart, OPEN_STATE } from './panel-state.ts';

/** By attribute: the state that its value stands for, if any. */
const CONTROL_STATES = new Map<string, (value: string) => string | false>([['aria-valuenow', (value) => value]]);
for (const name of ['disabled', 'readonly', 'required', 'selected']) CONTROL_STATES.set(name, () => name);
for (const name of ['disabled', 'checked', 'selected', 'pressed']) {
  CONTROL_STATES.set(`aria-${name}`, (value) => (value === 'mixed' ? value : value === 'true' && name));
}
/** State attributes, without the ARIA ones that hold ids or positions, or that `controlState` covers. */
const REGION_ATTRIBUTE =
  /^(?:title|bgcolor|data-(?:stat(?:e|us)|availab\w+|stock|booked|sold-?out)|aria-(?!\w+(?:by|index|count)$|controls|owns|details|errormessage|activedescendant|posinset|setsize|disabled|checked|selected|pressed|valuenow)\w+)$/;
const STYLING_CLASS =
  /^(?:js|col|d|[mp][trblxy]?|[wh]|gap)-|^(?:container|wrapper|flex|grid)$|(?:^|[-_])(?:odd|even|(?:first|last)(?:-child)?$|hover|focus(?:ed)?|lazy\w*|loaded|animated?|clearfix)(?:$|[-_])/i;

/** The class names that are neither generated nor purely for styling, sorted. */
export function meaningfulClasses(className: string): string[] {
  const names = className.split(/\s+/).map((name) => moduleStem(name) ?? name);
  return names.filter((name) => name !== '' && !STYLING_CLASS.test(name) && !isGenerated(name)).sort();
}

/** A control's state, such as `disabled`. Empty for its default state. */
export function controlState(reach: HiddenContent, node: object): string {
  const { reader } = reach;
  const attributes = reader.attributes(node);
  let states: Set<string> | undefined;
  for (let index = 0; index < attributes.length; index++) {
    const { name, value } = attributes[index] as (typeof attributes)[number];
    const state = CONTROL_STATES.get(name)?.(value);
    if (state && !saysPanelIsOpen(reach, node, name)) states = (states ?? new Set<string>()).add(state);
  }
  return states ? [...states].sort().join(', ') : '';
}

/** Such as the selected tab, or the open item of an accordion, which is disabled when it cannot be closed. */
function saysPanelIsOpen(reach: HiddenContent, node: object, state: string): boolean {
  const attribute = (name: string): string | undefined => reach.reader.attribute(node, name);
  if (state === 'aria-disabled') return attribute('aria-expanded') === 'true';
  if (state !== 'aria-selected') return false;
  const isTab = attribute('role') === 'tab';
  return (
    (attribute('aria-expanded') ?? attribute('aria-controls')) !== undefined || (isTab && reach.controls.hasTabPanels)
  );
}

/** The values that a field accepts. */
export function rangeState(reader: NodeReader, node: object): string {
  return ['min', 'max']
    .flatMap((name) => {
      const value = reader.attribute(node, name)?.trim();
      return value ? `${name} ${value}` : [];
    })
    .join(', ');
}

/** How a list or one of its items is numbered, unless it simply counts up from one. */
export function listState(reader: NodeReader, { node, tag, boxIndex }: Box): string {
  if (reader.attribute(node, 'reversed') !== undefined) return 'counting down';
  const number = reader.attribute(node, tag === 'ol' ? 'start' : 'value');
  return number && Number(number) !== (tag === 'ol' ? 1 : boxIndex + 1) ? `number ${number}` : '';
}

/** Classes, attributes and background count in a picked region, since a calendar may show a booking by class. */
export function regionState(reach: HiddenContent, node: object, style: InlineStyle | undefined): string {
  const { reader } = reach;
  const counts = (word: string): boolean => !OPEN_STATE.test(word) || !isPanelPart(reach, node);
  const values = Array.from(reader.attributes(node))
    .filter(({ name }) => REGION_ATTRIBUTE.test(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map(({ name, value }) => (value === 'true' ? name.slice(5) : value.trim()))
    .filter(counts);
  const classes = meaningfulClasses(reader.attribute(node, 'class') ?? '')
    .filter(counts)
    .join(' ');
  return [classes, ...values, style?.background].filter((value) => value && value !== 'false').join(', ');
}

export function isHidden(reader: NodeReader, node: object, tag: string, style: InlineStyle | undefined): boolean {
  const has = (name: string): boolean => reader.attribute(node, name) !== undefined;
  if (style?.hidden) return true;
  // On a parent of other elements, a zero font size only removes the gaps between them: they set their own size.
  if (style?.zeroFontSize && !Array.from(reader.children(node)).some((child) => reader.tag(child))) return true;
  if (style?.displayed) return false;
  if (tag === 'dialog') return !has('open');
  return has('popover') || has('hidden');
}

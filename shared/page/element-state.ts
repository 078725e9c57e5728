import { isGenerated, moduleStem } from './generated-names.ts';
import type { NodeReader } from './node-reader.ts';

const ARIA_STATES = ['disabled', 'checked', 'selected', 'pressed'];
const REGION_ATTRIBUTES = ['title', 'aria-label', 'aria-current', 'aria-invalid', 'aria-valuenow', 'aria-valuetext'];
const STYLING_CLASS =
  /^(?:js|col|[mp][trblxy]?|[wh]|gap)-|(?:^|[-_])(?:odd|even|first|last|hover|focus(?:ed)?|lazy\w*|loaded|animated?|clearfix)(?:$|[-_])/i;

/** The class names that may say something, in one order. */
export function meaningfulClasses(className: string): string[] {
  const names = className.split(/\s+/).map((name) => moduleStem(name) ?? name);
  return names.filter((name) => name !== '' && !STYLING_CLASS.test(name) && !isGenerated(name)).sort();
}

/** Such as `disabled`. Empty for a control in its plain state. */
export function controlState(reader: NodeReader, node: object, tag: string): string {
  const native = tag === 'a' ? [] : ['disabled', 'readonly', 'selected'];
  const states = native.filter((name) => reader.attribute(node, name) !== undefined);
  for (const name of ARIA_STATES) {
    if (reader.attribute(node, `aria-${name}`) === 'true' && !states.includes(name)) states.push(name);
  }
  return states.join(', ');
}

/** What counts besides in a region that the user picked, where a calendar may flip only a class. */
export function regionState(reader: NodeReader, node: object): string {
  const attributes = REGION_ATTRIBUTES.map((name) => reader.attribute(node, name)?.trim());
  const classes = meaningfulClasses(reader.attribute(node, 'class') ?? '').join(' ');
  return [classes, ...attributes].filter((value) => value && value !== 'false').join(', ');
}

import type { NodeReader } from './node-reader.ts';

const ARIA_STATES = ['disabled', 'checked', 'selected', 'pressed'];
const REGION_ATTRIBUTES = ['title', 'aria-label', 'aria-current', 'aria-invalid', 'aria-valuenow', 'aria-valuetext'];
const STYLING_CLASS =
  /^(?:css|sc|jsx|svelte|ng|js|astro|emotion|col|[mp][trblxy]?|[wh]|gap)-|(?:^|[-_])(?:odd|even|first|last|hover|focus(?:ed)?|lazy\w*|loaded|animated?|clearfix)(?:$|[-_])/i;

/** Whether a name reads as words, and not as something that a build or a server made up. */
export function isWordy(name: string): boolean {
  return name
    .split(/[-_:]+|(?<=[a-z]{2})(?=[A-Z][a-z]{2})/)
    .every((word, index) =>
      /^(?:\p{Lu}?\p{Ll}*|\p{Lu}+)$/u.test(word) ? !/[^\Waeiouy]{6}/i.test(word) : index > 0 && /^\d{1,3}$/.test(word),
    );
}

/** The class names that may say something, in one order. */
export function meaningfulClasses(className: string): string[] {
  const names = className.split(/\s+/).map((name) => (isWordy(name) ? name : name.replace(/__[\w-]{5,6}$/, '')));
  return names.filter((name) => name !== '' && isWordy(name) && !STYLING_CLASS.test(name)).sort();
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

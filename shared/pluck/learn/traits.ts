import { attributeOf, type PageElement } from '../../page/tree.ts';

/** Attributes that say what an element is for. The last two are how table layouts tell their columns apart. */
const TELLING = ['itemprop', 'data-testid', 'data-test', 'data-component', 'role', 'width', 'bgcolor'];

/** Classes that come and go, or that describe one item rather than its kind. */
const PASSING =
  /^(?:(?:is|has|category|cat|tag|status|type|format|author|topic)-.+|.+--.+|(?:.+[-_])?(?:odd|even|alt|first|last|active|current|selected|open|today)|new|unread|read|visited|featured|sticky|pinned|hot|light|dark|(?:row|r|bg|line|color)[-_]?[012ab])$/i;
const TOOL_PREFIX = /^(?:css|sc|jsx|svelte|astro|emotion|styled|ng|tw)-|^(?:jss|makeStyles|ember\d)/;
/** CSS modules: a lasting name, then a hash. */
const MODULE_CLASS = /^([a-z][a-z-]*_+[a-z][a-z-]*_{2,3})[\w-]{5,8}$|^(_[a-z][a-z-]*_)[a-z\d]{5}_\d+$/i;

function looksRandom(word: string): boolean {
  if (/\d/.test(word)) return !/^(?:[a-z]{1,2}\d|[a-z]{3,}\d\d?|\d\d?)$/i.test(word);
  const humps = word.split(/(?=[A-Z])/);
  const isJumbled = humps.length > 1 && word !== word.toUpperCase() && humps.some((hump) => !/[aeiouy]./i.test(hump));
  return (isJumbled && word.length <= 8 && word.length / humps.length < 3.1) || /^[^aeiouy]{5,}$/i.test(word);
}

/** Whether a person chose this name, so that it will still be there after the site's next build. */
export function isLasting(name: string): boolean {
  if (!/^[a-z][\w-]*$/i.test(name) || TOOL_PREFIX.test(name) || MODULE_CLASS.test(name)) return false;
  const isDated = /(?:^|[-_])(?:post|item|story|entry|article|node|id|day|week)[-_]?\d+$/i.test(name);
  return !isDated && !name.split(/[-_]+/).some(looksRandom);
}

export function isPassing(name: string): boolean {
  return PASSING.test(name);
}

export function classesOf(element: PageElement): string[] {
  return attributeOf(element, 'class')?.match(/\S+/g) ?? [];
}

/** What will still mark an element tomorrow, each as a piece of a CSS selector. */
export function traitsOf(element: PageElement): string[] {
  const traits = classesOf(element).flatMap((name) => {
    const stem = MODULE_CLASS.exec(name)?.slice(1).join('');
    return stem ? `[class*="${stem}"]` : isLasting(name) && !isPassing(name) ? `.${name}` : [];
  });
  for (const { name, value } of element.attrs) {
    if (name === 'id' && isLasting(value) && !/\d/.test(value)) traits.push(`#${value}`);
    const isLayout = name === 'width' || name === 'bgcolor';
    const isPlain = isLayout ? /^t/.test(element.tagName) && /^[\w#%]+$/.test(value) : isLasting(value);
    if (TELLING.includes(name) && isPlain) traits.push(`[${name}="${value}"]`);
  }
  return traits;
}

export function sharedBy<Value>(lists: readonly (readonly Value[])[]): Value[] {
  return (lists[0] ?? []).filter((value) => lists.every((list) => list.includes(value)));
}

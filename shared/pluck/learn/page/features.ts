import { isGenerated, moduleStem } from '../../../blocks/generated-names.ts';
import { attributeOf, type PageElement } from '../../../html/tree.ts';

/** Attributes that say what an element is for. */
const TELLING = ['itemprop', 'data-testid', 'data-test', 'data-component', 'role'];
/** How table layouts tell their rows and columns apart. */
const OF_TABLES = ['width', 'bgcolor', 'colspan'];

/** Classes that come and go, or that describe one item rather than its kind. */
const PASSING =
  /^(?:(?:is|has|category|cat|tag|status|type|format|author|topic)-(?!(?:title|name|link|list|item|row)\b).+|.+--.+|(?:.+[-_])?(?:odd|even|alt|first|last|active|current|selected|open|today)|new|unread|read|visited|featured|sticky|pinned|hot|light|dark|(?:row|r|bg|line|color)[-_]?[012ab])$/i;

/** Classes that say how a thing looks are the first to change. */
const LAYOUT =
  /^\.(?:(?:col|[mp][trblxy]?|[whd]|gap|text|font|bg|border|flex|grid|items|justify|rounded|shadow)(?:-|$)|clearfix)/;

export function isLayout(trait: string): boolean {
  return LAYOUT.test(trait);
}

/** Whether a person chose this name, so that it will still be there after the site's next build. */
export function isStableName(name: string): boolean {
  return /^[a-z][\w-]*$/i.test(name) && !isGenerated(name);
}

export function isStateClass(name: string): boolean {
  return PASSING.test(name);
}

export function classesOf(element: PageElement): string[] {
  return attributeOf(element, 'class')?.match(/\S+/g) ?? [];
}

/** What will still mark an element tomorrow, each as a piece of a CSS selector. */
export function featuresOf(element: PageElement): string[] {
  const traits = classesOf(element).flatMap((name) => {
    const stem = moduleStem(name);
    return stem ? `[class*="${stem}"]` : isStableName(name) && !isStateClass(name) ? `.${name}` : [];
  });
  for (const { name, value } of element.attrs) {
    if (name === 'id' && isStableName(value) && !/\d/.test(value)) traits.push(`#${value}`);
    const isOfTable = OF_TABLES.includes(name) && /^t/.test(element.tagName) && /^[\w#%]+$/.test(value);
    if (isOfTable || (TELLING.includes(name) && isStableName(value))) traits.push(`[${name}="${value}"]`);
  }
  return traits;
}

export function intersectionOf<Value>(lists: readonly (readonly Value[])[]): Value[] {
  return (lists[0] ?? []).filter((value) => lists.every((list) => list.includes(value)));
}

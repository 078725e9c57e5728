import { isGenerated, moduleStem } from '../../../blocks/generated-names.ts';
import { attributeOf, type PageElement } from '../../../html/tree.ts';

/** Attributes that say what an element is for. */
const ROLE_ATTRIBUTES = ['itemprop', 'data-testid', 'data-test', 'data-component', 'role'];
/** Table layouts have no classes, and tell their rows and columns apart by these attributes. */
const TABLE_ATTRIBUTES = ['width', 'bgcolor', 'colspan'];

/** Classes that come and go, or that describe one item rather than its kind. */
const STATE_CLASS =
  /^(?:(?:is|has|category|cat|tag|status|type|format|author|topic)-(?!(?:title|name|link|list|item|row)\b).+|.+--.+|(?:.+[-_])?(?:odd|even|alt|first|last|active|current|selected|open|today)|new|unread|read|visited|featured|sticky|pinned|hot|light|dark|(?:row|r|bg|line|color)[-_]?[012ab])$/i;

/** Utility classes such as `col-6`, which change with every redesign. */
const LAYOUT_CLASS =
  /^\.(?:(?:col|[mp][trblxy]?|[whd]|gap|text|font|bg|border|flex|grid|items|justify|rounded|shadow)(?:-|$)|clearfix|h[1-6]$)/;

/** styled-components follows a component's id with a hash, which may look like a word: `sc-bdVaJa hOmeLy`. */
const STYLED_ID = /(?:^|-)sc-\w/;
const STYLED_HASH = /^(?=.*[A-Z])[a-zA-Z]{5,7}$/;

export function isLayout(feature: string): boolean {
  return LAYOUT_CLASS.test(feature);
}

/** Whether a person chose this name, so that it will still be there after the site's next build. */
export function isStableName(name: string): boolean {
  return /^[a-z][\w-]*$/i.test(name) && !isGenerated(name);
}

export function isStateClass(name: string): boolean {
  return STATE_CLASS.test(name);
}

export function classesOf(element: PageElement): string[] {
  const classes = attributeOf(element, 'class')?.match(/\S+/g) ?? [];
  return classes.filter((name, index) => !(STYLED_HASH.test(name) && STYLED_ID.test(classes[index - 1] ?? '')));
}

/** The stable classes, id and attributes of an element, each as a CSS selector such as `.story`. */
export function featuresOf(element: PageElement): string[] {
  const features = classesOf(element).flatMap((name) => {
    const stem = moduleStem(name);
    return stem ? `[class*="${stem}"]` : isStableName(name) && !isStateClass(name) ? `.${name}` : [];
  });
  for (const { name, value } of element.attrs) {
    if (name === 'id' && isStableName(value) && !/\d/.test(value)) features.push(`#${value}`);
    const isOfTable = TABLE_ATTRIBUTES.includes(name) && /^t/.test(element.tagName) && /^[\w#%]+$/.test(value);
    if (isOfTable || (ROLE_ATTRIBUTES.includes(name) && isStableName(value))) features.push(`[${name}="${value}"]`);
  }
  return features;
}

export function intersectionOf<Value>(lists: readonly (readonly Value[])[]): Value[] {
  return (lists[0] ?? []).filter((value) => lists.every((list) => list.includes(value)));
}

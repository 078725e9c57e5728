import { readInlineStyle } from '../../blocks/inline-style.ts';
import { PARSED_PAGE } from '../../blocks/node-reader.ts';
import { styleRulesOf } from '../../blocks/style-rules.ts';
import { select } from '../../html/select.ts';
import { attributeOf, childrenOf, isElement, type PageElement, type PageNode, textOf } from '../../html/tree.ts';
import { numbersIn } from '../../text/numbers.ts';

/** Linked style sheets are not read, so a name is the only sign that they strike a price out. */
const FORMER_NAME =
  /(?:old|was|previous|original|list|rrp|msrp|non-sale|compare(?:[-_]?at)?|before|crossed|strike\w*|struck)[-_]{0,2}price|price[-_]{0,2}(?:rrp|msrp|non-sale|old|was|previous|original|compare|before|crossed|strike|struck)|^(?:old|was|rrp|msrp|uvp|compare-at|a-text-strike)$/i;
const REGULAR_NAME = /(?:regular|normal|standard)[-_]{0,2}price|price[-_]{0,2}(?:regular|normal|standard)/i;
const PLAIN_NAME = /^(?:product[-_]{0,2})?price$/i;
const CURRENT_NAME =
  /(?:current|special|(?<!non-)sale|final|new)[-_]{0,2}price|price[-_]{0,2}(?:current|special|sale|final|new)/i;
/** `has-old-price` names the box around both prices. */
const STATE_NAME = /^(?:has|with|no)[-_]|--(?:has|with)/;
const LONGEST_PRICE = 80;

/** The nearest elements around a node, from the inside out. */
export function elementsAround(node: object, most: number): PageElement[] {
  const found: PageElement[] = [];
  for (let at: PageNode | undefined = node as PageNode; at && found.length < most; at = PARSED_PAGE.parent(at)) {
    if (isElement(at)) found.push(at);
  }
  return found;
}

/** The classes that the page's own `<style>` elements strike out, whose names may be generated ones. */
export function struckClassesIn(document: PageNode): Set<string> {
  const rules = select(document, 'style')
    .map((style) => textOf(style))
    .filter((sheet) => sheet.includes('line-through'))
    .flatMap((sheet) => styleRulesOf(sheet, /line-through/))
    .filter(({ selector, conditional }) => !conditional && /^\.[\w-]+$/.test(selector));
  return new Set(
    rules.filter(({ declarations }) => readInlineStyle(declarations).struck).map(({ selector }) => selector.slice(1)),
  );
}

function isNamed({ attrs }: PageElement, pattern: RegExp): boolean {
  return attrs.some(
    ({ name, value }) =>
      /^(?:class$|id$|data-)/.test(name) &&
      value.length < 200 &&
      value.split(/\s+/).some((word) => pattern.test(word) && !STATE_NAME.test(word)),
  );
}

function holdsOneNumber(element: PageElement): boolean {
  const text = textOf(element).replace(/\s+/g, ' ');
  return text.length < LONGEST_PRICE && new Set(numbersIn(text).map(({ readings }) => readings[0])).size <= 1;
}

/** The regular price is the one to pay, unless another stands beside it, within `levels` of boxes. */
function hasCurrentPriceBeside(regular: PageElement, levels: number): boolean {
  const around = elementsAround(regular, levels + 1);
  const isCurrent = (node: PageNode, depth: number): boolean =>
    isElement(node) &&
    !around.includes(node) &&
    (isNamed(node, CURRENT_NAME)
      ? /[1-9]/.test(textOf(node))
      : depth > 0 && childrenOf(node).some((child) => isCurrent(child, depth - 1)));
  return around
    .slice(1)
    .map(childrenOf)
    .some((children) => children.length < 20 && children.some((child) => isCurrent(child, levels - 1)));
}

/** Whether the markup around a text node shows it to be part of a price that no longer holds. */
export function isFormerPrice(node: object, struckClasses?: ReadonlySet<string>): boolean {
  return elementsAround(node, 5).some((element, depth) => {
    if (attributeOf(element, 'data-a-strike') === 'true') return true;
    const classes = struckClasses?.size ? attributeOf(element, 'class')?.split(/\s+/) : undefined;
    if (classes?.some((name) => struckClasses?.has(name))) return true;
    const isFormer =
      isNamed(element, FORMER_NAME) ||
      (isNamed(element, REGULAR_NAME) && hasCurrentPriceBeside(element, 2)) ||
      (isNamed(element, PLAIN_NAME) && !isNamed(element, CURRENT_NAME) && hasCurrentPriceBeside(element, 1));
    return isFormer && (depth === 0 || holdsOneNumber(element));
  });
}

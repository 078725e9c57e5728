import { eachElement, PARSED_PAGE } from '../../blocks/node-reader.ts';
import { attributeOf, childrenOf, isElement, type PageElement, type PageNode } from '../../html/tree.ts';
import { priceTextOf } from './price-lines.ts';

type Item = Record<string, unknown[]>;

/** The properties that a price is read from. The others would only cost time. */
const WANTED = /^(?:(?:low|min)?price|priceCurrency|priceType|availability|itemCondition|url|name)$/i;

/** A page's microdata and RDFa, in the shape of JSON-LD. The last item holds the properties outside any scope. */
export function microdataIn(document: PageNode): unknown[] {
  const items: Item[] = [];
  function visit(node: PageNode, item: Item): void {
    if (!isElement(node) || node.tagName === 'del' || node.tagName === 's') return;
    const names = (attributeOf(node, 'itemprop') ?? attributeOf(node, 'property'))?.replace(/schema:/g, '').split(' ');
    const type = attributeOf(node, 'itemtype') ?? attributeOf(node, 'typeof') ?? attributeOf(node, 'itemscope');
    const scope: Item | undefined =
      type === undefined ? undefined : Object.assign(Object.create(null), { '@type': [type] });
    if (scope && !names) items.push(scope);
    for (const name of names ?? []) {
      if (!scope && !WANTED.test(name)) continue;
      item[name] ??= [];
      item[name].push(scope ?? propertyValue(node));
    }
    for (const child of childrenOf(node)) visit(child, scope ?? item);
  }
  const page: Item = Object.create(null);
  for (const child of childrenOf(document)) visit(child, page);
  return [...items, page];
}

function propertyValue(element: PageElement): string {
  const stated = ['content', 'href', 'value', 'resource'].map((name) => attributeOf(element, name)).find(Boolean);
  return stated ?? priceTextOf(element);
}

/** The Open Graph tags of a product, as a schema.org offer. */
export function metaOfferIn(document: PageNode): unknown {
  const metas: PageElement[] = [];
  eachElement(PARSED_PAGE, document, (element, tag) => tag === 'meta' && metas.push(element as PageElement));
  const content = (name: RegExp): string | undefined => {
    const meta = metas.find((each) => name.test(attributeOf(each, 'property') ?? attributeOf(each, 'name') ?? ''));
    return meta && attributeOf(meta, 'content');
  };
  return {
    '@type': 'Offer',
    price: content(/^product:sale_price:amount$/) || content(/^(?:product|og|og:product):price(?::amount)?$/),
    priceCurrency: content(/^(?:product|og|og:product):(?:sale_)?price:currency$/),
    availability: content(/^(?:product|og|og:product):availability$/),
  };
}

// Items and fields that are not read as ranges of a page's source: those of JSON and XML, and what XPath computes.
import type { Selection } from '../../formats/format.ts';
import { exactNumberOf, membersOf, valueAt } from '../../formats/json-value.ts';
import { escapePrefixedNames } from '../../html/prefixed-names.ts';
import { type Selected, select } from '../../html/select.ts';
import { kindOf } from '../../html/selector-kind.ts';
import { attributeOf, isElement, type PageElement, textOf } from '../../html/tree.ts';
import { isAddressField } from '../target.ts';

export type FieldReader<Item> = (item: Item) => string;

/** The members that a field is taken from when it names none, after one of the field's own name. */
const USUAL_MEMBERS: Readonly<Record<string, readonly string[]>> = {
  title: ['name', 'headline'],
  url: ['html_url', 'link', 'href'],
};

/** `from` is a JSONPath in which `$` or `@` is the item, or just `author.name`. */
export function jsonField(name: string, from: string, { inJson }: Selection, step: () => void): FieldReader<unknown> {
  if (from === '' || from === '@href') {
    return (item) => {
      const members = new Map(membersOf(item));
      const own = [name, ...(USUAL_MEMBERS[name] ?? [])].find((key) => members.has(key));
      if (own) return jsonText(members.get(own));
      return !isAddressField(name) || (typeof item === 'string' && /^(?:https?:)?\//.test(item)) ? jsonText(item) : '';
    };
  }
  const path = /^[$@](?:[.[]|$)/.test(from)
    ? `$${from.slice(1)}`
    : from.includes('[')
      ? `$${from.startsWith('[') ? '' : '.'}${from}`
      : `$${from
          .split('.')
          .map((key) => `[${JSON.stringify(key)}]`)
          .join('')}`;
  return (item) => {
    const values = inJson(item, path, step).map((location) => valueAt(item, location));
    return jsonText(isAddressField(name) ? values[0] : values);
  };
}

function jsonText(value: unknown): string {
  if (typeof value !== 'object') return exactNumberOf(value) ?? String(value ?? '');
  return membersOf(value)
    .map(([, member]) => jsonText(member))
    .filter(Boolean)
    .join(', ');
}

/** A field's XPath, which starts at the item. Undefined when `from` is CSS, in which a slash stands only in brackets. */
export function fieldXPath(from: string): string | undefined {
  if (from.startsWith('//')) return `xpath:.${from}`;
  if (kindOf(from) === 'XPath') return from;
  return /^\.\.?$|^text\(\)|\//.test(from.replace(/\[.*?]|\\.|"[^"]*"|'[^']*'/g, '')) ? `xpath:${from}` : undefined;
}

/** The text of a match, or for an address field the address that it holds. */
export function matchText(name: string, match: Selected | undefined): string {
  if (!match) return '';
  if ('text' in match) return match.text;
  const holdsAddress = isAddressField(name) && isElement(match);
  const [address] = holdsAddress ? ['href', 'url', 'src'].flatMap((each) => attributeOf(match, each) ?? []) : [];
  return address ?? textOf(match);
}

/** The element of an XML item that a CSS selector means: its own child before a deeper one, and its main link first. */
export function xmlFinder(selector: string): (item: PageElement) => PageElement | undefined {
  const escaped = escapePrefixedNames(selector);
  return (item) => {
    const rank = (element: PageElement): number =>
      Number(element.parentNode !== item) * 2 + Number((attributeOf(element, 'rel') ?? 'alternate') !== 'alternate');
    return select(item, escaped).sort((a, b) => rank(a) - rank(b))[0];
  };
}

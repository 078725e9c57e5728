import { NOT_RENDERED, tagFlags } from '../../blocks/element-flags.ts';
import { type NodeReader, PARSED_PAGE } from '../../blocks/node-reader.ts';
import type { Conversion } from '../../formats/format.ts';
import { isComputed, type Selected, select } from '../../html/select.ts';
import {
  attributeOf,
  childrenOf,
  isElement,
  type PageDocument,
  type PageElement,
  type PageNode,
  parsePage,
  textOf,
} from '../../html/tree.ts';
import { escapeHtml } from '../../text/escape.ts';
import { Trouble } from '../../trouble.ts';
import { type Rules, selectorsOf } from '../rules.ts';

/** The attributes in which an element without content keeps its data. */
const DATA_ATTRIBUTE = /^(?:content|value|datetime|data-(?!selectors$).+)$/;

/**
 * Evaluates the selectors that the user typed, and gives a reader that knows their matches. What `only` names and the page
 * does not show, such as a script or an attribute, is added to the end of the source and of the tree, as text.
 */
export function withTypedRegions(
  { source, document }: { source: string; document: PageDocument },
  rules: Rules,
  evaluate: NonNullable<Conversion['select']> = select,
): { source: string; reader: NodeReader } {
  const { only = [], exclude = [], picks = [] } = rules;
  const typed = selectorsOf(rules).filter(
    (each) => !picks.some((pick) => pick.selector === each && pick.traits.length),
  );
  if (typed.length === 0) return { source, reader: PARSED_PAGE };
  const matches = new Map(typed.map((selector) => [selector, evaluate(document, selector)]));
  const excluded = new Set(exclude.flatMap((selector) => excludedNodes(selector, matches.get(selector) ?? [])));
  const texts = new Map<Selected, string>();
  for (const region of only.map((selector) => matches.get(selector) ?? [])) {
    const isEmpty = region.every((match) => 'text' in match || !textOf(match).trim());
    for (const match of region) {
      const text = excluded.has(match) ? undefined : unshownText(match, isEmpty);
      if (text !== undefined) texts.set(match, text);
    }
  }
  const markup = [...texts.values()]
    .map((text) => `<pre style="white-space:pre-wrap">\n${escapeHtml(text)}</pre>`)
    .join('');
  const added = markup ? appendToTree(document, source, markup) : [];
  const standIns = new Map([...texts.keys()].map((match, index) => [match, added[index] ?? []]));
  const regionOf = (selector: string): object[] | undefined =>
    matches.get(selector)?.flatMap((match) => [match, standIns.get(match) ?? []].flat());
  const reader: NodeReader<PageNode> = {
    ...PARSED_PAGE,
    select: (root, selector) => ((root === document && regionOf(selector)) as PageNode[]) || select(root, selector),
  };
  return { source: source + markup, reader };
}

/** An excluded attribute is taken off its element. */
function excludedNodes(selector: string, matches: readonly Selected[]): readonly Selected[] {
  if (matches.some(isComputed)) {
    throw new Trouble('bad-selector', `"${selector}" gives a value, not a part of the page, so it cannot be left out.`);
  }
  for (const match of matches) {
    if (!('text' in match) || !match.attribute) continue;
    const { owner, name } = match.attribute;
    owner.attrs = owner.attrs.filter((each) => each.name !== name);
  }
  return matches;
}

/** Undefined for a match that is read like any other part of the page. `isEmpty` says that the whole region has no text. */
function unshownText(match: Selected, isEmpty: boolean): string | undefined {
  if ('text' in match) return match.text;
  if (!isElement(match)) {
    const parent = 'parentNode' in match && match.parentNode;
    return parent && isElement(parent) && isNeverShown(parent) ? textOf(match) : undefined;
  }
  if (isNeverShown(match)) return sourceText(match);
  const data =
    isEmpty &&
    !/^(?:input|img|progress|meter)$/.test(match.tagName) &&
    match.attrs.filter(({ name }) => DATA_ATTRIBUTE.test(name));
  return data && data.length > 0 ? data.map(({ name, value }) => `${name}: ${value}`).join('\n') : undefined;
}

function isNeverShown(element: PageElement): boolean {
  const { tagName } = element;
  if (tagName === 'input') return attributeOf(element, 'type')?.toLowerCase() === 'hidden';
  if (tagName === 'template') return attributeOf(element, 'shadowrootmode') === undefined;
  return (tagFlags(tagName) & NOT_RENDERED) !== 0 || /^(?:meta|link|base)$/.test(tagName);
}

/** The element's text, or else its value after its name, as in `og:price:amount: 12.50`. */
function sourceText(element: PageElement): string {
  const content = 'content' in element ? (element.content as PageNode) : element;
  const parts = childrenOf(content).map((child) => (isElement(child) ? sourceText(child) : textOf(child).trim()));
  const first = (...names: string[]): string[] => names.flatMap((name) => attributeOf(element, name) ?? []).slice(0, 1);
  const value = first('content', 'value', 'href', 'src', 'charset');
  const label = value.length > 0 ? first('name', 'property', 'itemprop', 'http-equiv', 'rel') : [];
  return parts.filter(Boolean).join('\n') || [...label, ...value].join(': ');
}

/** Parses markup that follows `source`, so that its nodes have the right offsets, and adds them to the tree. */
function appendToTree(document: PageDocument, source: string, markup: string): PageElement[] {
  const added = select(parsePage(source + markup, source ? [{ start: 0, end: source.length }] : []), 'pre');
  const root = document.childNodes.find(isElement) ?? document;
  for (const element of added) {
    element.parentNode = root;
    root.childNodes.push(element);
  }
  return added;
}

import { loadSelection, requireUsableSelectors, sourceFormatOf } from '../../formats/convert.ts';
import type { Selection } from '../../formats/format.ts';
import { parseJson, valueAt } from '../../formats/json-value.ts';
import { parseXml } from '../../formats/xml-tree.ts';
import { scanTokens } from '../../html/scan.ts';
import { kindOf, stepCounter } from '../../html/selector-kind.ts';
import { attributeKeyword } from '../../html/tag.ts';
import { attributeOf, isElement, type PageDocument, type PageElement, parsePage } from '../../html/tree.ts';
import { LIMITS } from '../../limits.ts';
import { MAX_MATCHES, tooManyMatches } from '../../regex/matcher.ts';
import { escapeHtml } from '../../text/escape.ts';
import { DEFAULT_PARTS, isAddressField, type Recipe } from '../target.ts';
import { type Captures, tooMuchText } from './captures.ts';
import { type FieldReader, fieldXPath, jsonField, matchText, xmlFinder } from './data-fields.ts';
import { captureBySelector, ITEM_MS, parseField, partFinder, siblingOf, spanOf } from './selector.ts';

type Part = (typeof DEFAULT_PARTS)[number];

/** Feeds and APIs put HTML into their texts without saying so. Without an end tag or a reference, a `<` is just text. */
const HOLDS_MARKUP = /<\/[a-z]\w*>|<(?:br|p)\s*\/?>|<img\s|&(?:#\d+|#x[\da-f]+|[a-z]{2,8});/i;

/** Applies a CSS selector, an XPath or a JSONPath to a page, XML or JSON. `page` is the source as HTML, if it is at hand. */
export async function captureSelected(
  recipe: Recipe,
  source: string,
  contentType: string,
  page?: PageDocument,
): Promise<Captures> {
  const selector = recipe.selector ?? '';
  const parts = (recipe.parts?.length ? recipe.parts : DEFAULT_PARTS).map(({ name, from }) => ({
    name,
    from: from.trim(),
  }));
  const json = /^\s*[[{]/.test(source)
    ? parseJson(source)
    : kindOf(selector) === 'JSONPath'
      ? structuredData(source)
      : undefined;
  const format = json === undefined ? sourceFormatOf(source, contentType) : 'json';
  requireUsableSelectors(format, [selector]);
  const paths = format === 'json' ? [] : parts.flatMap(({ from }) => fieldXPath(from) ?? []);
  if (format === 'html' && kindOf(selector) === 'CSS' && paths.length === 0) {
    return captureBySelector(recipe, source, page ?? parsePage(source));
  }
  const selection = await loadSelection([selector, ...paths]);
  if (format === 'json') {
    const found = selection.inJson(json, selector).map((location) => valueAt(json, location));
    // `$.items` means the same as `$.items[*]`.
    const items: unknown[] = found.length === 1 ? found.flat() : found;
    return capture(items, parts, ({ name, from }, step) => jsonField(name, from, selection, step));
  }
  const tree = format === 'html' ? (page ?? parsePage(source)) : parseXml(source);
  const readerOf = format === 'html' ? pageField : xmlField;
  return capture(selection.inTree(tree, selector), parts, (part, step) => {
    const read = readerOf(part, { source, tree, selection, step });
    const isOwn = part.from === '' || (part.from === '@href' && isAttributeOfAddress(selector));
    return (item) => (!('text' in item) && isElement(item) ? read(item) : isOwn ? matchText(part.name, item) : '');
  });
}

/** A page's JSON-LD blocks as one array. Undefined when it has none. */
export function structuredData(source: string): unknown[] | undefined {
  const blocks: unknown[] = [];
  if (!/ld\+json/i.test(source)) return undefined;
  scanTokens(source, {
    onStartTag(tag): void {
      const isData = tag.name === 'script' && attributeKeyword(tag, 'type') === 'application/ld+json';
      if (isData) blocks.push(parseJson(tag.content ?? '') ?? []);
    },
  });
  return blocks.length > 0 ? blocks.flat() : undefined;
}

const isAttributeOfAddress = (selector: string): boolean => /@(?:href|src|url)\W*$/.test(selector);

interface TreeContext {
  readonly source: string;
  readonly tree: PageDocument;
  readonly selection: Selection;
  step(): void;
}

/** A piece of a page's source, as opposed to a text. */
interface Markup {
  readonly markup: string;
}

function pageField(
  { name, from }: Part,
  { source, tree, selection, step }: TreeContext,
): (item: PageElement) => string | Markup {
  const path = fieldXPath(from);
  if (!path) {
    const find = partFinder(name, from, source, tree);
    return (item) => ({ markup: source.slice(...find(item)) });
  }
  return (item) => {
    const [match] = selection.inTree(item, path, step);
    const isContent = match && !('text' in match) && isElement(match) && !isAddressField(name);
    return isContent ? { markup: source.slice(...spanOf(source, match)) } : matchText(name, match);
  };
}

function xmlField({ name, from }: Part, { selection, step }: TreeContext): FieldReader<PageElement> {
  const path = fieldXPath(from);
  if (path) return (item) => matchText(name, selection.inTree(item, path, step)[0]);
  const { distance, within, attribute } = parseField(from);
  // A field that names nothing is the item's element of that name, and an address is its link.
  const usual = isAddressField(name) ? 'link, loc' : name.replace(/^\d/, '_');
  const isUnnamed = distance === 0 && !within && (!attribute || attribute === 'href');
  const find = xmlFinder(within || usual);
  return (item) => {
    const root = siblingOf(item, distance);
    const found = root && (within ? find(root) : isUnnamed ? (find(root) ?? root) : root);
    if (!found || !attribute) return matchText(name, found);
    if (!isUnnamed) return attributeOf(found, attribute) ?? '';
    const address = matchText(name, found).trim();
    return found !== item || /^(?:https?:)?\/\S*$/.test(address) ? address : '';
  };
}

/** Writes the fields one after the other, as the markup in which the rows' offsets count. */
function capture<Item>(
  items: readonly Item[],
  parts: readonly Part[],
  readerOf: (part: Part, step: () => void) => (item: Item) => string | Markup,
): Captures {
  if (items.length > MAX_MATCHES) throw tooManyMatches();
  const step = stepCounter(
    parts.map(({ from }) => from).join(', '),
    LIMITS.selectorMs + items.length * parts.length * ITEM_MS,
  );
  const readers = parts.map((part) => ({ read: readerOf(part, step), isAddress: isAddressField(part.name) }));
  let source = '';
  const rows = items.map((item) => {
    const spans = readers.flatMap(({ read, isAddress }) => {
      step();
      const value = read(item);
      const markup =
        typeof value !== 'string' ? value.markup : !isAddress && HOLDS_MARKUP.test(value) ? value : escapeHtml(value);
      source += `|${markup}`;
      if (source.length > LIMITS.pageBytes) throw tooMuchText();
      return [source.length - markup.length, source.length];
    });
    return [-1, -1, ...spans];
  });
  return { fields: parts.map(({ name }) => name), rows, source };
}

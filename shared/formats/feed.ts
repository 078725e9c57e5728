import { getOrCreate } from '../get-or-create.ts';
import { escapePrefixedNames } from '../html/prefixed-names.ts';
import { isComputed, type Selected, select } from '../html/select.ts';
import { kindOf } from '../html/selector-kind.ts';
import { attributeOf, isElement, type PageDocument, type PageElement, textOf } from '../html/tree.ts';
import { escapeHtml } from '../text/escape.ts';
import { type Feed, type FeedField, type FeedItem, readFeed } from './feed-items.ts';
import { type Conversion, generatedPage, type ReplyBody, type Selection } from './format.ts';
import { selectedMark, selectMarked } from './selected-marks.ts';
import { ancestorsOf } from './xml-tree.ts';

export function convert({ text }: ReplyBody, selection: Selection): Conversion | undefined {
  const feed = readFeed(text);
  if (!feed) return undefined;
  return {
    ...render(feed, feed.items, selection),
    convertOlder(body): Conversion | undefined {
      const older = readFeed(body.text);
      return older && render(older, withoutExpired(older.items, feed.items), selection);
    },
  };
}

/** The older items, but for those that dropped off the feed's old end. One that was withdrawn from elsewhere stays. */
function withoutExpired(older: readonly FeedItem[], newer: readonly FeedItem[]): readonly FeedItem[] {
  if (newer.length === 0) return older;
  const [stays, wasThere] = [foundIn(older, newer), foundIn(newer, older)];
  if (!stays.includes(true)) return [];
  // Without dates, the side on which new items arrive tells which end is the old one.
  const span = (older.at(-1)?.time ?? 0) - (older[0]?.time ?? 0);
  const isOldestFirst = span ? span > 0 : wasThere[0] && !wasThere.at(-1) && !stays[0];
  return isOldestFirst ? older.slice(stays.indexOf(true)) : older.slice(0, stays.lastIndexOf(true) + 1);
}

/** Whether each item is among `others`. A key that several items share, such as the home page as a link, tells nothing. */
function foundIn(items: readonly FeedItem[], others: readonly FeedItem[]): boolean[] {
  const uses = new Map<string, number>();
  for (const { keys } of items) for (const key of new Set(keys)) uses.set(key, (uses.get(key) ?? 0) + 1);
  const known = new Set(others.flatMap(({ keys }) => [...keys, keys.join('\n')]));
  return items.map(
    ({ keys }) => known.has(keys.join('\n')) || keys.some((key) => uses.get(key) === 1 && known.has(key)),
  );
}

/** A selector means the feed's own elements, such as `item > title`. Where CSS matches none, it means the shown page's. */
function render(feed: Feed, items: readonly FeedItem[], { selectors, inTree }: Selection): Conversion {
  const found = selectors.map((selector) => inTree(feed.document, escapePrefixedNames(selector)));
  const matches = found.map((match) => new Set(match.flatMap(elementsOf)));
  const selected = selectedFields(feed, matches);
  const fieldsHtml = (fields: readonly FeedField[], owner?: PageElement): string =>
    [...fields, ...(selected.get(owner) ?? [])]
      .map(({ source, html }) => {
        const around = matches.length > 0 ? ancestorsOf(source) : [];
        const indexes = matches.flatMap((match, index) => (around.some((each) => match.has(each)) ? index : []));
        return html.replace('>', `${selectedMark(indexes)}>`);
      })
      .join('');
  const articles = items.map(({ source, fields }) => `<article>${fieldsHtml(fields, source)}</article>`);
  return {
    ...generatedPage(fieldsHtml(feed.heading) + articles.join(''), feed.title),
    select(document: PageDocument, selector: string): Selected[] {
      const computed = (found[selectors.indexOf(selector)] ?? []).filter(isComputed);
      const own = [...selectMarked(selectors)(document, selector), ...computed];
      return own.length > 0 || kindOf(selector) !== 'CSS' ? own : select(document, escapePrefixedNames(selector));
    },
  };
}

/** A text stands for its element, and so does an address. Any other attribute is read as an element of its own. */
function elementsOf(match: Selected): PageElement[] {
  if (!('text' in match)) return isElement(match) ? [match] : 'value' in match ? [match.parentNode as PageElement] : [];
  if (!match.attribute) return [];
  const { name, owner } = match.attribute;
  if (/^(?:url|href|src)$/.test(name) && !textOf(owner).trim()) return [owner];
  const parentNode = /^(?:item|entry)$/.test(owner.tagName) ? owner : owner.parentNode;
  return [{ ...owner, parentNode, childNodes: [], attrs: [{ name, value: match.text }] }];
}

/** Fields for selected elements that are not shown otherwise, such as `pubDate`, by their item. */
function selectedFields(
  { heading, items }: Feed,
  matches: readonly Set<PageElement>[],
): Map<PageElement | undefined, FeedField[]> {
  const fields = new Map<PageElement | undefined, FeedField[]>();
  if (matches.length === 0) return fields;
  const sources = new Set([...heading, ...items.flatMap((item) => item.fields)].map(({ source }) => source));
  const holders = new Set([...sources].flatMap(ancestorsOf));
  const itemSources = new Set(items.map(({ source }) => source));
  for (const source of new Set(matches.flatMap((match) => [...match]))) {
    const around = ancestorsOf(source);
    if (holders.has(source) || around.some((each) => sources.has(each))) continue;
    const value =
      textOf(source).trim() || attributeOf(source, 'href') || source.attrs.map(({ value }) => value).join(' ');
    const item = around.find((each) => itemSources.has(each));
    getOrCreate(fields, item, () => []).push({ source, html: `<p>${escapeHtml(value)}</p>` });
  }
  return fields;
}

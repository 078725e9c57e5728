import { decodeHTMLStrict } from 'entities/decode';
import { serialize } from 'parse5';
import { select } from '../html/select.ts';
import { stripTags } from '../html/strip-tags.ts';
import { attributeOf, childElementsOf, type PageDocument, type PageElement, parsePage, textOf } from '../html/tree.ts';
import { escapeHtml } from '../text/escape.ts';
import { oneLine } from '../text/one-line.ts';
import { ancestorsOf, parseXml } from './xml-tree.ts';

/** A part of a feed as HTML, and the element that it comes from. */
export interface FeedField {
  readonly source: PageElement;
  readonly html: string;
}

export interface FeedItem {
  readonly source: PageElement;
  readonly fields: readonly FeedField[];
  /** What may identify it in another version of the feed: its id, link and title. */
  readonly keys: readonly string[];
  /** NaN when it has no date. */
  readonly time: number;
}

export interface Feed {
  readonly document: PageDocument;
  readonly title: string;
  readonly heading: readonly FeedField[];
  readonly items: readonly FeedItem[];
}

/** A feed may choose any prefix for a namespace. These are the ones that this file uses. */
const PREFIXES: readonly [namespace: RegExp, prefix: string][] = [
  [/w3\.org\/2005\/Atom|purl\.org\/(?:atom\/ns|rss\/1\.0\/?$)/i, ''],
  [/yahoo\.com\/mrss/, 'media:'],
  [/purl\.org\/rss\/1\.0\/modules\/content/, 'content:'],
  [/purl\.org\/dc\//, 'dc:'],
  [/itunes\.com\/dtds/i, 'itunes:'],
];
/** The fullest text comes first. */
const TEXTS = ['content:encoded', 'content', 'description', 'summary', 'media:description', 'itunes:summary'];
/** A summary that begins like a text already shown is taken for an excerpt of it. */
const EXCERPT_START = 60;

/** Keeps only what a feed reader shows, because build dates and the like change with every fetch. */
export function readFeed(text: string): Feed | undefined {
  const document = parseXml(text);
  const [root] = childElementsOf(document);
  const channel =
    root && (nameOf(root) === 'feed' ? root : childElementsOf(root).find((each) => nameOf(each) === 'channel'));
  if (!root || !channel) return undefined;
  const title = childElementsOf(channel).find((each) => nameOf(each) === 'title');
  const titleHtml = title ? titleOf(title) : '';
  // RSS 1.0 puts its items beside the channel.
  const children = [...new Set([channel, root])].flatMap(childElementsOf);
  return {
    document,
    title: textOf(parsePage(titleHtml)),
    heading: title ? [{ source: title, html: `<h1>${titleHtml}</h1>` }] : [],
    items: children.filter((each) => /^(?:item|entry)$/.test(nameOf(each))).map(readItem),
  };
}

function readItem(item: PageElement): FeedItem {
  const withMedia = (parent: PageElement): PageElement[] =>
    childElementsOf(parent).flatMap((each) =>
      /^media:(?:group|content)$/.test(nameOf(each)) ? [each, ...withMedia(each)] : each,
    );
  const parts = withMedia(item).map((element) => ({ element, name: nameOf(element) }));
  const named = (...names: string[]): PageElement[] =>
    names.flatMap((wanted) => parts.filter(({ name }) => name === wanted).map(({ element }) => element));
  const valueIn = ([element]: PageElement[]): string => (element ? textOf(element).trim() : '');
  const links = (rel: string): PageElement[] =>
    named('link').filter((each) => (attributeOf(each, 'rel') ?? 'alternate') === rel);

  const fields: FeedField[] = [];
  const [link] = links('alternate');
  const href = link ? (attributeOf(link, 'href') ?? valueIn([link])) : '';
  const [title] = named('title', 'media:title');
  const heading = (title && titleOf(title)) || escapeHtml(href);
  const linked = href ? `<a href="${escapeHtml(href)}">${heading}</a>` : heading;
  if (heading) fields.push({ source: title ?? link ?? item, html: `<h2>${linked}</h2>` });

  let shown = '';
  for (const source of named(...TEXTS)) {
    const html = markupOf(source);
    const plain = oneLine(stripTags(html));
    const start = plain.slice(0, EXCERPT_START).replace(/ ?\[?(?:…|\.{3})\]?$/, '');
    if (shown !== '' && plain.length <= shown.length && shown.includes(start)) continue;
    shown += plain;
    fields.push({ source, html: `<div>${html}</div>` });
  }
  for (const source of [...named('enclosure', 'media:content', 'content'), ...links('enclosure')]) {
    const address = attributeOf(source, 'url') ?? attributeOf(source, 'href') ?? attributeOf(source, 'src');
    if (address) fields.push({ source, html: `<li><a href="${escapeHtml(address)}">Attached file</a></li>` });
  }
  for (const source of named('category', 'dc:subject', 'media:category')) {
    const category = attributeOf(source, 'label') ?? attributeOf(source, 'term') ?? decodeHTMLStrict(textOf(source));
    if (category.trim()) fields.push({ source, html: `<li>Category: ${escapeHtml(category)}</li>` });
  }
  return {
    source: item,
    fields,
    keys: [valueIn(named('guid', 'id')), href, heading || shown].filter(Boolean),
    time: Date.parse(valueIn(named('pubDate', 'published', 'dc:date', 'updated'))),
  };
}

function nameOf(element: PageElement): string {
  const [prefix, local] = element.tagName.split(':');
  const declaration = local ? `xmlns:${prefix?.toLowerCase()}` : 'xmlns';
  const namespace = ancestorsOf(element).flatMap((each) => attributeOf(each, declaration) ?? [])[0] ?? '';
  const known = PREFIXES.find(([pattern]) => pattern.test(namespace));
  return known ? known[1] + (local ?? prefix) : element.tagName;
}

/** A title is plain text unless it says otherwise, but publishers put references into its CDATA. */
function titleOf(title: PageElement): string {
  if (/html/.test(attributeOf(title, 'type') ?? '')) return markupOf(title);
  return escapeHtml(decodeHTMLStrict(textOf(title).trim()));
}

/** RSS holds HTML by default, and Atom and Media RSS hold plain text. */
function markupOf(element: PageElement): string {
  if (childElementsOf(element).length > 0) return closeTags(serialize(element));
  const type =
    attributeOf(element, 'type') ?? (/^(?:content|summary|media:.*)$/.test(nameOf(element)) ? 'text' : 'html');
  const text = textOf(element).trim();
  return type.includes('html') ? closeTags(text) : escapeHtml(text).replaceAll('\n\n', '<br><br>');
}

/** Keeps an unclosed tag in one item from taking in the next items. */
function closeTags(html: string): string {
  if (!html.includes('<')) return html;
  const [body] = select(parsePage(`<body>${html}`), 'body');
  return body ? serialize(body) : '';
}

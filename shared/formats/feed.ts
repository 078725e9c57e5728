import { DomUtils, parseDocument } from 'htmlparser2';
import { serialize } from 'parse5';
import { select } from '../html/select.ts';
import { parsePage, textOf } from '../html/tree.ts';
import { escapeHtml } from '../text/escape.ts';
import { type Conversion, generatedPage, type ReplyBody } from './format.ts';

type XmlElement = ReturnType<typeof DomUtils.getElementsByTagName>[number];

/** Keeps only what a feed reader shows, because build dates and the like change with every fetch. */
export function convert({ text }: ReplyBody): Conversion {
  const feed = parseDocument(text, { xmlMode: true });
  const named = (parent: XmlElement, name: string): XmlElement[] =>
    DomUtils.getElementsByTagName(name, parent.children, false);
  const field = (parent: XmlElement, ...names: string[]): string => {
    const [element] = names.flatMap((name) => named(parent, name));
    if (!element) return '';
    if (element.attribs.type === 'xhtml') return DomUtils.getInnerHTML(element);
    const isPlain = element.attribs.type === 'text' || (element.name === 'title' && element.attribs.type !== 'html');
    return isPlain ? escapeHtml(DomUtils.textContent(element)) : DomUtils.textContent(element);
  };
  const articles = DomUtils.getElementsByTagName((name) => name === 'item' || name === 'entry', feed).map((item) => {
    const link = named(item, 'link').find(({ attribs }) => (attribs.rel ?? 'alternate') === 'alternate');
    const href = escapeHtml(link?.attribs.href ?? (link ? DomUtils.textContent(link).trim() : ''));
    const files = [
      ...named(item, 'enclosure'),
      ...named(item, 'link').filter(({ attribs }) => attribs.rel === 'enclosure'),
    ].map(({ attribs }) => `<p><a href="${escapeHtml(attribs.url ?? attribs.href ?? '')}">Attached file</a></p>`);
    const title = field(item, 'title');
    const body = field(item, 'content:encoded', 'content', 'description', 'summary');
    return `<article><h2>${href ? `<a href="${href}">${closeTags(title)}</a>` : closeTags(title)}</h2>${closeTags(body)}${files.join('')}</article>`;
  });
  const [channel] = DomUtils.getElementsByTagName((name) => name === 'channel' || name === 'feed', feed, true, 1);
  const title = channel ? closeTags(field(channel, 'title')) : '';
  return generatedPage(`<h1>${title}</h1>${articles.join('')}`, textOf(parsePage(title)));
}

/** Keeps an unclosed tag in one item from taking in the next items. */
function closeTags(html: string): string {
  if (!html.includes('<')) return html;
  const [body] = select(parsePage(`<body>${html}`), 'body');
  return body ? serialize(body) : '';
}

import { DomUtils, parseDocument } from 'htmlparser2';
import { serialize } from 'parse5';
import { hashOf } from '../hash.ts';
import { decodePage } from '../html/decode.ts';
import { select } from '../html/select.ts';
import { isHtmlType, mediaTypeOf, type Snapshot } from '../html/snapshot.ts';
import { parsePage } from '../html/tree.ts';
import { escapeHtml } from '../text/escape.ts';
import { formatBytes } from '../text/format.ts';

const FEED_START = /^\s*(?:<[?!][^>]*>\s*)*<(?:rss|feed|rdf:RDF)[\s>]/i;
const TEXT_TYPE = /^$|^text\/|json$|xml$|script$|yaml$|^application\/octet-stream$/;
const STYLE = `:root{color-scheme:light dark}body{max-width:60em;margin:2em auto;padding:0 1em;font:16px/1.5 system-ui}
pre,.data{font:14px/1.6 ui-monospace,monospace;white-space:pre-wrap;overflow-wrap:anywhere}img{max-width:100%}
.data ul{list-style:none}.data ol>li+li,article{border-top:1px solid #8884}`;

/** Any snapshot as HTML, so that one comparison serves pages, text, JSON, feeds and other files. */
export function readableHtml({ bytes, contentType }: Snapshot): string {
  const type = mediaTypeOf(contentType);
  if (type === 'text/html') return decodePage(bytes, contentType).text;
  const prolog = String.fromCharCode(...bytes.subarray(0, 100));
  const xmlEncoding = /^<\?xml[^>]*encoding=["']([\w-]+)/.exec(prolog)?.[1];
  const text = TEXT_TYPE.test(type) ? decodePage(bytes, `${contentType};charset=${xmlEncoding}`).text : undefined;
  if (text === undefined || text.startsWith('%PDF-') || text.slice(0, 1024).includes('\0')) {
    return pageOf(`<p>A file of ${formatBytes(bytes.length)}, with the checksum ${hashOf(bytes).toString(16)}`);
  }
  if (isHtmlType(type) || (xmlEncoding && /<html[\s>]/.test(text.slice(0, 2048)))) {
    // Read as HTML, `<script/>` would swallow the rest of the page.
    return text.replace(/<(script|title|style|textarea|iframe|a|s|del)\b([^<>]*)\/>/g, '<$1$2></$1>');
  }
  if (FEED_START.test(text.slice(0, 2048))) return feedPage(text);
  const json = /^\s*[[{]/.test(text) && jsonHtml(text);
  if (json) return pageOf(`<div class="data">${json}</div>`);
  if (type === '' && /<[a-z!][^<>]*>/i.test(text)) return text;
  return pageOf(`<pre>\n${escapeHtml(type.endsWith('xml') ? text.replace(/>\s*<(?!\/)/g, '>\n<') : text)}</pre>`);
}

function pageOf(body: string, title = ''): string {
  return `<!doctype html><html><head><title>${title}</title><style>${STYLE}</style></head><body>${body}</body></html>`;
}

/** Keys become list items, whose order does not count, and arrays numbered lists, whose order does. */
function jsonHtml(text: string): string | undefined {
  // Numbers are parsed as strings, because long ids would be rounded and their changes lost.
  const spelled = text.replace(/"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g, (token, number) =>
    number ? `"\\u0000${token}"` : token,
  );
  function render(value: unknown, path: string): string {
    const entries = typeof value === 'object' && value ? Object.entries(value) : [];
    if (entries.length === 0) {
      const shown = typeof value === 'string' && value.startsWith('\0') ? value.slice(1) : JSON.stringify(value);
      return escapeHtml(path ? `${path}: ${shown}` : shown);
    }
    if (Array.isArray(value)) return `<ol>${value.map((item) => `<li>${render(item, path)}</li>`).join('')}</ol>`;
    return `<ul>${entries.map(([key, item]) => `<li>${render(item, path ? `${path}.${key}` : key)}</li>`).join('')}</ul>`;
  }
  try {
    return render(JSON.parse(spelled), '');
  } catch {
    return undefined;
  }
}

type XmlElement = ReturnType<typeof DomUtils.getElementsByTagName>[number];

/** Only what a feed reader shows: build dates and the like change with every fetch. */
function feedPage(text: string): string {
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
    return `<article><h2>${href ? `<a href="${href}">${balanced(title)}</a>` : balanced(title)}</h2>${balanced(body)}${files.join('')}</article>`;
  });
  const [channel] = DomUtils.getElementsByTagName((name) => name === 'channel' || name === 'feed', feed, true, 1);
  const title = channel ? balanced(field(channel, 'title')) : '';
  return pageOf(`<h1>${title}</h1>${articles.join('')}`, title.replace(/<[^>]*>/g, ''));
}

/** Closes unclosed tags, so that one item cannot swallow the next. */
function balanced(html: string): string {
  if (!html.includes('<')) return html;
  const [body] = select(parsePage(`<body>${html}`), 'body');
  return body ? serialize(body) : '';
}

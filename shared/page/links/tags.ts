import { decodeHTMLAttribute } from 'entities/decode';
import { QuoteType, Tokenizer } from 'htmlparser2';
import { percentEncode } from './byte-view.ts';
import type { Embedded } from './reference.ts';

export interface Attribute {
  readonly name: string;
  /** As written, without its quotes. */
  raw: string;
  rawAt: number;
  quote: QuoteType;
  /** The whole attribute. */
  readonly start: number;
  end: number;
}

export interface Tag {
  readonly name: string;
  readonly attributes: Attribute[];
  readonly start: number;
  end: number;
  /** For an element such as `<style>`, the text from `end` up to its closing tag. */
  content?: string;
  /** Set with `content`, within an `<svg>` of a page. */
  inDrawing?: boolean;
}

const RAW_TEXT = ['script', 'style', 'title', 'textarea', 'xmp', 'iframe', 'noembed', 'noframes'];
const CLOSERS = new Map(RAW_TEXT.map((name) => [name, new RegExp(`</${name}[\\t\\n\\f\\r />]|$`, 'gi')]));

const HARMLESS_NAMES =
  'class|id|title|role|lang|width|height|v?align|colspan|accesskey|target|rel|type|for|aria-[a-z]+';
const HARMLESS = `(?: (?:(?:${HARMLESS_NAMES})="[^"]*"|style="[^"(&]*")){0,6}`;
/**
 * Text, closing tags, and opening tags that plainly hold no address, and then perhaps a plain anchor. Most of a page is
 * this, and a regular expression passes over it eight times as fast as the tokenizer, which reads all the rest.
 */
const PLAIN = new RegExp(
  `(?:[^<]+|</[a-z][a-z\\d]*>|<(?!svg|${RAW_TEXT.join('|')})[a-z][a-z\\d]*${HARMLESS}>){0,500}` +
    `(?:(<a${HARMLESS} href=")([^"&]+)("${HARMLESS}>))?`,
  'y',
);

/** Hears, in place of `onTag`, of an `<a>` whose only address is a double-quoted `href` without entities. */
type OnPlainAnchor = (href: string, hrefAt: number, tagAt: number) => void;

/** Calls back with each opening tag that may refer to something, in time linear in the page however deep it nests. */
export function scanTags(source: string, xml: boolean, onTag: (tag: Tag) => void, onPlainAnchor?: OnPlainAnchor): void {
  let from = 0;
  let next = 0;
  let svgEnd = xml ? Infinity : 0;
  let tag: Tag;
  let attribute: Attribute;

  const ignore = (): void => {};
  function resumeAt(offset: number): void {
    next = from + offset;
    tokenizer.pause();
  }
  function finish(last: number, selfClosing: boolean): void {
    resumeAt(last + 1);
    tag.end = next;
    if (tag.name === 'svg' && !selfClosing && next > svgEnd) svgEnd = source.indexOf('</svg', next) >>> 0;
    const closer = CLOSERS.get(tag.name);
    if (closer && !(selfClosing && next <= svgEnd)) {
      closer.lastIndex = next;
      next = closer.exec(source)?.index ?? source.length;
      tag.inDrawing = !xml && tag.end <= svgEnd;
      tag.content = source.slice(tag.end, next);
    }
    onTag(tag);
  }
  const tokenizer = new Tokenizer(
    { xmlMode: xml, decodeEntities: false },
    {
      onopentagname(start, end): void {
        const name = source.slice(from + start, from + end).toLowerCase();
        tag = { name, attributes: [], start: from + start - 1, end: 0, content: undefined, inDrawing: undefined };
      },
      onattribname(start, end): void {
        const name = source.slice(from + start, from + end).toLowerCase();
        attribute = { name, raw: '', rawAt: 0, quote: QuoteType.NoValue, start: from + start, end: 0 };
      },
      onattribdata(start, end): void {
        attribute.rawAt = from + start;
        attribute.raw = source.slice(from + start, from + end);
      },
      onattribend(quote, end): void {
        attribute.quote = quote;
        attribute.end = from + end;
        tag.attributes.push(attribute);
      },
      onopentagend: (last) => finish(last, false),
      onselfclosingtag: (last) => finish(last, true),
      onclosetag: (_start, end) => resumeAt(end),
      oncomment: (_start, last) => resumeAt(last + 1),
      oncdata: (_start, last) => resumeAt(last + 1),
      ondeclaration: (_start, last) => resumeAt(last + 1),
      onprocessinginstruction: (_start, last) => resumeAt(last + 1),
      ontext: ignore,
      ontextentity: ignore,
      onattribentity: ignore,
      onend: ignore,
    },
  );

  while (next < source.length) {
    PLAIN.lastIndex = next;
    const { 1: before = '', 2: href, 3: after = '' } = PLAIN.exec(source) ?? [];
    from = PLAIN.lastIndex;
    if (href) {
      const hrefAt = from - after.length - href.length;
      onPlainAnchor?.(href, hrefAt, hrefAt - before.length);
      next = from;
      continue;
    }
    next = source.length;
    tokenizer.reset();
    tokenizer.write(source.slice(from));
  }
}

/** As in a browser, the first of a name counts. */
export function attributeNamed(tag: Tag, name: string): Attribute | undefined {
  for (const attribute of tag.attributes) if (attribute.name === name) return attribute;
  return undefined;
}

const ENTITY = /&#?\w+[;=]?/g;

/** The source is read as bytes, so a character beyond ASCII is given as an address would spell it. */
function decodeEntity(entity: string): string {
  return decodeHTMLAttribute(entity).replace(/[^\0-\x7f]+/gu, percentEncode);
}

export function withoutEntities(raw: string): string {
  return raw.includes('&') ? raw.replace(ENTITY, decodeEntity) : raw;
}

const entityFor = (mark: string): string => (mark === '&' ? '&amp;' : `&#${mark.charCodeAt(0)};`);
export const QUOTERS: Readonly<Record<QuoteType, (address: string) => string>> = {
  [QuoteType.Double]: (address) => address.replace(/[&"<]/g, entityFor),
  [QuoteType.Single]: (address) => address.replace(/[&'<]/g, entityFor),
  [QuoteType.Unquoted]: (address) => address.replace(/[&"'<>\t\n\f\r ]/g, entityFor),
  [QuoteType.NoValue]: (address) => address,
};

/** An attribute's value, for reading in a language of its own. */
export function embeddedIn({ raw, rawAt, quote }: Pick<Attribute, 'raw' | 'rawAt' | 'quote'>): Embedded {
  let text = '';
  const places: number[] = [];
  for (const { 0: piece, index } of raw.matchAll(new RegExp(`${ENTITY.source}|[^&]+|&`, 'g'))) {
    const decoded = withoutEntities(piece);
    for (let offset = 0; offset < decoded.length; offset++) places.push(index + Math.min(offset, piece.length));
    text += decoded;
  }
  return { text, place: (offset) => rawAt + (places[offset] ?? raw.length), quote: QUOTERS[quote] };
}

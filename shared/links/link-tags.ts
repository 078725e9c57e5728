import { QuoteType, Tokenizer } from 'htmlparser2';
import { IGNORE_TOKENS } from '../html/ignore-tokens.ts';
import type { Attribute, Tag } from '../html/tag.ts';
import { LINK_ATTRIBUTE_START } from './attributes.ts';

const RAW_TEXT = ['script', 'style', 'title', 'textarea', 'xmp', 'iframe', 'noembed', 'noframes'];
const CLOSERS = new Map(RAW_TEXT.map((name) => [name, new RegExp(`</${name}[\\t\\n\\f\\r />]|$`, 'gi')]));

const ALWAYS_READ = [...RAW_TEXT, 'svg', 'meta', 'param', 'iod4'].join('|');
const SPACE = '[ \\t\\n\\r]';
const INERT = `(?:${SPACE}+(?:class="[^"]*"|(?!class="|${LINK_ATTRIBUTE_START})[a-z][a-z\\d:-]*(?:="[^"]*"|='[^']*')?)){0,12}`;
/** Up to its fragment. An entity that might hide the start of one is left to the tokenizer. */
const ADDRESS = '[^"#&]*(?:&(?!#|num;)[^"#&]*){0,50}';
const END = `${SPACE}*/?>`;

/** The commonest tags come first, and are spared the closer look. */
const PLAIN_TAG = `/[a-z][a-z\\d]*>|(?:span|code|div|li|p)(?: class="[^"]*")?>|(?!${ALWAYS_READ})[a-z][a-z\\d-]*${INERT}${END}`;

/**
 * Text and `tags`, which plainly hold no address, and then perhaps a plain anchor. Most of a page is this, and a
 * regular expression passes over it eight times as fast as the tokenizer, which reads all the rest.
 */
function plain(tags: string): RegExp {
  const anchor = `(<a${INERT}${SPACE}+href=")(${ADDRESS})((?:#[^"]*)?"${INERT}${END})`;
  return new RegExp(`[^<]*(?:<(?:${tags})[^<]*){0,500}(?:${anchor})?`, 'y');
}

/** A third of a manual's anchors lead within their page, unless a `<base>` sends them elsewhere. */
const BEFORE_BASE = plain(`${PLAIN_TAG}|a${INERT} href="#[^"]*"${INERT}>`);
const AFTER_BASE = plain(PLAIN_TAG);

/** Hears, in place of `onTag`, of an `<a>` with a double-quoted `href`. `address` is as written, without its fragment. */
type OnPlainAnchor = (address: string, addressAt: number, tagAt: number) => void;

/** Calls back with each opening tag that may refer to something, in time linear in the page however deep it nests. */
export function scanLinkTags(
  source: string,
  xml: boolean,
  onTag: (tag: Tag) => void,
  onPlainAnchor?: OnPlainAnchor,
): void {
  let from = 0;
  let next = 0;
  let svgEnd = xml ? Infinity : 0;
  let skipping = BEFORE_BASE;
  let tag: Tag;
  let attribute: Attribute;

  function resumeAt(offset: number): void {
    next = from + offset;
    tokenizer.pause();
  }
  function finish(last: number, selfClosing: boolean): void {
    resumeAt(last + 1);
    tag.end = next;
    if (tag.name === 'svg' && !selfClosing && next > svgEnd) svgEnd = source.indexOf('</svg', next) >>> 0;
    if (tag.name === 'base') skipping = AFTER_BASE;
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
      ...IGNORE_TOKENS,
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
    },
  );

  while (next < source.length) {
    skipping.lastIndex = next;
    const { 1: before, 2: address = '', 3: after = '' } = skipping.exec(source) ?? [];
    from = skipping.lastIndex;
    if (before) {
      const addressAt = from - after.length - address.length;
      onPlainAnchor?.(address, addressAt, addressAt - before.length);
      next = from;
      continue;
    }
    next = source.length;
    tokenizer.reset();
    tokenizer.write(source.slice(from));
  }
}

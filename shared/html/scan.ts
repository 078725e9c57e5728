import { QuoteType, Tokenizer } from 'htmlparser2';
import type { Attribute, Tag } from './tag.ts';

/** The content of these is text, even where it looks like markup. */
export const RAW_TEXT_ELEMENTS = ['script', 'style', 'title', 'textarea', 'xmp', 'iframe', 'noembed', 'noframes'];
const END_TAGS = new Map(RAW_TEXT_ELEMENTS.map((name) => [name, new RegExp(`</${name}[\\t\\n\\f\\r />]|$`, 'gi')]));

interface ScanOptions {
  readonly xml?: boolean;
  onStartTag?(tag: Tag): void;
  onEndTag?(name: string): void;
  /** Entities are not decoded. `rawElement` names the raw text element whose content this is. */
  onText?(start: number, end: number, rawElement?: string): void;
  /** Also called for CDATA sections. */
  onComment?(start: number, end: number): void;
  /** Called at the start and after each tag. Gives the offset to go on from, which may pass over markup or end the scan. */
  skip?(offset: number): number;
}

const ignore = (): void => undefined;

/** Reads tags and text without building a tree, in time linear in the source however deep it nests. */
export function scanTokens(source: string, options: ScanOptions): void {
  const { xml = false, onStartTag, onEndTag, onText, onComment, skip } = options;
  // The tokenizer is restarted after each tag, on the source from `from`. Its offsets count from there.
  let from = 0;
  let next = 0;
  let svgEnd = xml ? Infinity : 0;
  let tag: Tag;
  let attribute: Attribute;
  const nameAt = (start: number, end: number): string => source.slice(from + start, from + end).toLowerCase();

  function restartAfter(last: number): void {
    next = from + last + 1;
    tokenizer.pause();
  }
  function endComment(start: number, last: number): void {
    restartAfter(last);
    onComment?.(from + start, from + last);
  }
  function endStartTag(last: number, hasSlash: boolean): void {
    restartAfter(last);
    tag.end = next;
    if (tag.name === 'svg' && !hasSlash && next > svgEnd) svgEnd = source.indexOf('</svg', next) >>> 0;
    tag.inSvg = !xml && next <= svgEnd;
    tag.selfClosing = hasSlash && (next <= svgEnd || tag.name === 'svg');
    const endTag = !tag.selfClosing && END_TAGS.get(tag.name);
    if (endTag) {
      endTag.lastIndex = next;
      next = endTag.exec(source)?.index ?? source.length;
      tag.content = source.slice(tag.end, next);
    }
    onStartTag?.(tag);
    if (tag.content) onText?.(tag.end, next, tag.name);
  }
  const tokenizer = new Tokenizer(
    { xmlMode: xml, decodeEntities: false },
    {
      onopentagname(start, end): void {
        const name = nameAt(start, end);
        tag = {
          name,
          attributes: [],
          start: from + start - 1,
          end: 0,
          selfClosing: false,
          inSvg: false,
          content: undefined,
        };
      },
      onattribname(start, end): void {
        attribute = {
          name: nameAt(start, end),
          raw: '',
          rawAt: 0,
          quote: QuoteType.NoValue,
          start: from + start,
          end: 0,
        };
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
      onopentagend: (last) => endStartTag(last, false),
      onselfclosingtag: (last) => endStartTag(last, true),
      onclosetag(start, end): void {
        const bracket = source.indexOf('>', from + end);
        restartAfter((bracket < 0 ? source.length : bracket) - from);
        onEndTag?.(nameAt(start, end));
      },
      ontext: (start, end) => onText?.(from + start, from + end),
      oncomment: endComment,
      oncdata: endComment,
      ondeclaration: (_start, last) => restartAfter(last),
      onprocessinginstruction: (_start, last) => restartAfter(last),
      onattribentity: ignore,
      ontextentity: ignore,
      onend: ignore,
    },
  );

  while (next < source.length) {
    from = skip?.(next) ?? next;
    next = source.length;
    tokenizer.reset();
    tokenizer.write(source.slice(from));
    if (tokenizer.running) tokenizer.end();
  }
}

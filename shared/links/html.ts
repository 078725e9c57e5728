import { QuoteType } from 'htmlparser2';
import type { Edit } from '../html/splice.ts';
import { type Attribute, attributeKeyword, attributeNamed, type Tag } from '../html/tag.ts';
import { embeddedIn, QUOTERS, withoutEntities } from './attribute-text.ts';
import { type AttributeContent, attributeContent, BLOCKS_LOCAL_LOAD } from './attributes.ts';
import { cssReferences } from './css.ts';
import { scanLinkTags } from './link-tags.ts';
import { type ImportMapPrefixes, importMapPrefixes, importMapReferences, moduleReferences } from './modules.ts';
import { asIs, type EmbeddedText, type LinkReference, type ReferenceRange, toOuterOffsets } from './reference.ts';

/** Its texts are as written. */
export interface DocumentReferences {
  readonly references: LinkReference[];
  /** Removals of what would break the page on disk. */
  readonly removals: Edit[];
  base?: string;
  title?: string;
  shout?: string;
  nofollow?: boolean;
}

/** Pages within pages, as in `srcdoc`. */
const MOST_NESTED = 4;
/** A refresh this quick is a redirect, and the page is nothing without its target. */
const PROMPT_SECONDS = 5;
const REFRESH = /^\s*([\d.]+)[\s;,]+(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.+))/dis;
const STYLE_SHEET_INSTRUCTION = /<\?xml-stylesheet(?![^>]*xsl)[^>]*?\shref\s*=\s*(["'])([^"'>]+)/g;
const SRCSET_CANDIDATE = /([^\t\n\f\r ,](?:[^\t\n\f\r ]*[^\t\n\f\r ,])?)(?:[^,(]+|\([^)]*\)?)*/g;

export function htmlReferences(source: string, xml: boolean, nesting = 0): DocumentReferences {
  const markup: DocumentReferences = { references: [], removals: [] };
  let folders: ImportMapPrefixes = [];
  const repeatsOf = new Map<string, ReferenceRange[]>();
  const remove = ({ start, end }: Tag | Attribute): void => void markup.removals.push({ start, end, text: '' });

  function add(references: LinkReference[], embedded: EmbeddedText): void {
    for (const reference of toOuterOffsets(references, embedded)) markup.references.push(reference);
  }

  function addPage(embedded: EmbeddedText): void {
    if (nesting >= MOST_NESTED) return;
    const { references, removals } = htmlReferences(embedded.text, false, nesting + 1);
    add(references, embedded);
    for (const { start, end } of removals) {
      markup.removals.push({ start: embedded.place(start), end: embedded.place(end), text: '' });
    }
  }

  function readAttribute(tag: Tag, attribute: Attribute, holds: AttributeContent): void {
    if (holds === 'html') addPage(embeddedIn(attribute));
    else if (holds === 'css' || holds === 'srcset' || holds === 'refresh') {
      const embedded = embeddedIn(attribute);
      add(READERS[holds](embedded.text), embedded);
    } else {
      const { raw, rawAt: start } = attribute;
      const quote = QUOTERS[attribute.quote];
      const written = withoutEntities(raw);
      markup.references.push({ written, kind: holds, start, end: start + raw.length, quote, tagAt: tag.start });
    }
  }

  function readContent(tag: Tag, text: string): void {
    const embedded: EmbeddedText = { text, place: (offset) => tag.end + offset, quote: asIs };
    if (tag.name === 'title' && !tag.inSvg) markup.title ??= text;
    else if (tag.name === 'style') {
      const css = xml && !text.includes('<![CDATA[') ? xmlText(tag, text) : embedded;
      add(cssReferences(css.text), css);
    } else if (tag.name === 'noframes') addPage(embedded);
    else if (tag.name === 'script') {
      const type = attributeKeyword(tag, 'type');
      if (type === 'module') add(moduleReferences(text, folders), embedded);
      else if (type === 'importmap') {
        folders = importMapPrefixes(text);
        add(importMapReferences(text), embedded);
      }
    }
  }

  function onPlainAnchor(address: string, start: number, tagAt: number): void {
    // Most anchors of a manual lead to a page that has been named already.
    const known = repeatsOf.get(address);
    if (known) return void known.push({ start, end: start + address.length, tagAt });
    const repeats: ReferenceRange[] = [];
    if (address) repeatsOf.set(address, repeats);
    const end = source.indexOf('"', start + address.length);
    const written = withoutEntities(source.slice(start, end));
    markup.references.push({ written, kind: 'page', start, end, quote: QUOTERS[QuoteType.Double], tagAt, repeats });
  }

  function onTag(tag: Tag): void {
    for (const attribute of tag.attributes) {
      if (BLOCKS_LOCAL_LOAD.includes(attribute.name)) remove(attribute);
      const holds = attribute.raw && attributeContent(tag, attribute.name, attribute.raw);
      if (holds && attributeNamed(tag, attribute.name) === attribute) readAttribute(tag, attribute, holds);
    }
    if (tag.content) readContent(tag, tag.content);
    else if (tag.name === 'iod4') markup.shout ??= attributeNamed(tag, 'shout')?.raw;
    else if (tag.name === 'meta') {
      if (attributeKeyword(tag, 'http-equiv') === 'content-security-policy') remove(tag);
      if (attributeKeyword(tag, 'name') === 'robots')
        markup.nofollow ||= /nofollow|none/.test(attributeKeyword(tag, 'content'));
    } else if (tag.name === 'base') {
      const href = attributeNamed(tag, 'href');
      if (!href) return;
      markup.base ??= withoutEntities(href.raw);
      remove(tag.attributes.length === 1 && !xml ? tag : href);
    }
  }

  if (xml) markup.references.push(...styleSheetInstructions(source));
  scanLinkTags(source, xml, onTag, onPlainAnchor);
  return markup;
}

const READERS = { css: cssReferences, srcset: srcsetReferences, refresh: refreshReferences };

/** In XML, a style element's text has entities as an attribute does. */
function xmlText(tag: Tag, raw: string): EmbeddedText {
  return embeddedIn({ raw, rawAt: tag.end, quote: QuoteType.Double });
}

/** They stand ahead of the root element. */
function styleSheetInstructions(source: string): LinkReference[] {
  return [...source.slice(0, 4000).matchAll(STYLE_SHEET_INSTRUCTION)].map(
    ({ 0: whole, 1: mark, 2: raw = '', index }) => {
      const end = index + whole.length;
      const quote = QUOTERS[mark === '"' ? QuoteType.Double : QuoteType.Single];
      return { written: withoutEntities(raw), kind: 'style', start: end - raw.length, end, quote };
    },
  );
}

function srcsetReferences(srcset: string): LinkReference[] {
  return [...srcset.matchAll(SRCSET_CANDIDATE)].map(({ 1: written = '', index: start }) => {
    return { written, kind: 'image', start, end: start + written.length, quote: asIs };
  });
}

function refreshReferences(content: string): LinkReference[] {
  const match = REFRESH.exec(content);
  const [start, end] = match?.indices?.slice(2).find(Boolean) ?? [];
  if (start === undefined || end === undefined) return [];
  const quote = (address: string): string => address.replaceAll("'", '%27');
  const needed = Number(match?.[1]) <= PROMPT_SECONDS;
  return [{ written: content.slice(start, end), kind: 'page', start, end, quote, needed }];
}

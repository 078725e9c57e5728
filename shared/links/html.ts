import { QuoteType } from 'htmlparser2';
import { parseRefresh } from '../html/refresh.ts';
import type { Edit, TextRange } from '../html/splice.ts';
import { type Attribute, attributeKeyword, attributeNamed, type Tag } from '../html/tag.ts';
import { embeddedIn, QUOTERS, withoutEntities } from './attribute-text.ts';
import { type AttributeContent, attributeContent, BLOCKS_LOCAL_LOAD } from './attributes.ts';
import { cssReferences } from './css.ts';
import { handlerReferences } from './inline-handlers.ts';
import { scanLinkTags } from './link-tags.ts';
import { type ImportMapPrefixes, importMapPrefixes, importMapReferences, moduleReferences } from './modules.ts';
import { asIs, type EmbeddedText, type LinkReference, type ReferenceRange, toOuterOffsets } from './reference.ts';

/** Its strings are as the source writes them, with entities. */
export interface DocumentReferences {
  readonly references: LinkReference[];
  /** What would break the page on disk, such as `integrity`. */
  readonly repairs: Edit[];
  /** The `href` of `<base>`. Its range is the whole attribute. */
  base?: TextRange & { readonly written: string };
  /** For each `<script>` that is not data, the code in it. */
  scripts?: string[];
  title?: string;
  shout?: string;
  nofollow?: boolean;
}

/** How deep pages may nest in `srcdoc` and `<noframes>`. */
const MAX_NESTING = 4;
/** A refresh this quick counts as a redirect, so the page needs its target. */
const REDIRECT_SECONDS = 5;
const STYLE_SHEET_INSTRUCTION = /<\?xml-stylesheet(?![^>]*xsl)[^>]*?\shref\s*=\s*(["'])([^"'>]+)/g;
const SRCSET_CANDIDATE = /([^\t\n\f\r ,](?:[^\t\n\f\r ]*[^\t\n\f\r ,])?)(?:[^,(]+|\([^)]*\)?)*/g;

export function htmlReferences(source: string, xml: boolean, nesting = 0): DocumentReferences {
  const scripts: string[] = [];
  const found: DocumentReferences = { references: [], repairs: [], scripts };
  let prefixes: ImportMapPrefixes = [];
  const repeatsOf = new Map<string, ReferenceRange[]>();
  const remove = ({ start, end }: Tag | Attribute): void => void found.repairs.push({ start, end, text: '' });

  function add(references: LinkReference[], embedded: EmbeddedText): void {
    for (const reference of toOuterOffsets(references, embedded)) found.references.push(reference);
  }

  function addPage(embedded: EmbeddedText): void {
    if (nesting >= MAX_NESTING) return;
    const { references, repairs, base } = htmlReferences(embedded.text, false, nesting + 1);
    add(references, embedded);
    for (const { start, end, text } of base ? [...repairs, { ...base, text: '' }] : repairs) {
      found.repairs.push({ start: embedded.place(start), end: embedded.place(end), text: embedded.quote(text) });
    }
  }

  function readAttribute(tag: Tag, attribute: Attribute, content: AttributeContent): void {
    if (content === 'html') addPage(embeddedIn(attribute));
    else if (content === 'css' || content === 'srcset' || content === 'refresh' || content === 'handler') {
      const embedded = embeddedIn(attribute);
      add(READERS[content](embedded.text), embedded);
    } else {
      const { raw, rawAt: start } = attribute;
      const quote = QUOTERS[attribute.quote];
      const written = withoutEntities(raw);
      found.references.push({ written, kind: content, start, end: start + raw.length, quote, tagAt: tag.start });
    }
  }

  function readContent(tag: Tag, text: string): void {
    const embedded: EmbeddedText = { text, place: (offset) => tag.end + offset, quote: asIs };
    if (tag.name === 'title' && !tag.inSvg) found.title ??= text;
    else if (tag.name === 'style') {
      const css = xml && !text.includes('<![CDATA[') ? xmlText(tag, text) : embedded;
      add(cssReferences(css.text), css);
    } else if (tag.name === 'noframes') addPage(embedded);
    else if (tag.name === 'script') {
      const type = attributeKeyword(tag, 'type');
      if (type === 'module') add(moduleReferences(text, prefixes), embedded);
      else if (type === 'importmap') {
        prefixes = importMapPrefixes(text);
        add(importMapReferences(text), embedded);
      }
    }
  }

  function onPlainAnchor(address: string, start: number, tagAt: number): void {
    // Most anchors repeat an earlier address, which is then resolved only once.
    const known = repeatsOf.get(address);
    if (known) return void known.push({ start, end: start + address.length, tagAt });
    const repeats: ReferenceRange[] = [];
    if (address) repeatsOf.set(address, repeats);
    const end = source.indexOf('"', start + address.length);
    const written = withoutEntities(source.slice(start, end));
    found.references.push({ written, kind: 'page', start, end, quote: QUOTERS[QuoteType.Double], tagAt, repeats });
  }

  function onTag(tag: Tag): void {
    for (const attribute of tag.attributes) {
      if (BLOCKS_LOCAL_LOAD.includes(attribute.name)) remove(attribute);
      const content = attribute.raw && attributeContent(tag, attribute.name, attribute.raw);
      if (content && attributeNamed(tag, attribute.name) === attribute) readAttribute(tag, attribute, content);
    }
    if (tag.name === 'iframe') found.repairs.push(...sandboxRepair(tag));
    if (tag.name === 'script' && !attributeKeyword(tag, 'type').includes('json')) scripts.push(tag.content ?? '');
    if (tag.content) readContent(tag, tag.content);
    else if (tag.name === 'iod4') found.shout ??= attributeNamed(tag, 'shout')?.raw;
    else if (tag.name === 'meta') {
      if (attributeKeyword(tag, 'http-equiv') === 'content-security-policy') remove(tag);
      if (attributeKeyword(tag, 'name') === 'robots')
        found.nofollow ||= /nofollow|none/.test(attributeKeyword(tag, 'content'));
    } else if (tag.name === 'base') {
      const href = attributeNamed(tag, 'href');
      if (href && found.base) remove(href);
      else if (href) found.base = { written: withoutEntities(href.raw), start: href.start, end: href.end };
    }
  }

  if (xml) found.references.push(...styleSheetInstructions(source));
  scanLinkTags(source, xml, onTag, onPlainAnchor);
  return found;
}

const READERS = {
  css: cssReferences,
  srcset: srcsetReferences,
  refresh: refreshReferences,
  handler: handlerReferences,
};

/**
 * A frame without an origin may load nothing from disk. It gets its origin back unless it runs scripts, which could
 * then lift their own sandbox.
 */
function sandboxRepair(tag: Tag): Edit[] {
  const sandbox = attributeNamed(tag, 'sandbox');
  const allowed = attributeKeyword(tag, 'sandbox');
  if (!sandbox || /allow-same-origin|allow-scripts|[^a-z\s-]/.test(allowed)) return [];
  return [{ start: sandbox.start, end: sandbox.end, text: `sandbox="${`${allowed} allow-same-origin`.trim()}"` }];
}

/** In XML, a style element's text has entities as an attribute does. */
function xmlText(tag: Tag, raw: string): EmbeddedText {
  return embeddedIn({ raw, rawAt: tag.end, quote: QuoteType.Double });
}

/** The `<?xml-stylesheet?>` instructions, which come before the root element. */
function styleSheetInstructions(source: string): LinkReference[] {
  return [...source.slice(0, 4000).matchAll(STYLE_SHEET_INSTRUCTION)].map(
    ({ 0: whole, 1: quoteMark, 2: raw = '', index }) => {
      const end = index + whole.length;
      const quote = QUOTERS[quoteMark === '"' ? QuoteType.Double : QuoteType.Single];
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
  const { seconds = 0, target, start = 0, end = 0 } = parseRefresh(content) ?? {};
  if (!target) return [];
  const quote = (address: string): string => address.replaceAll("'", '%27');
  return [{ written: target, kind: 'page', start, end, quote, needed: seconds <= REDIRECT_SECONDS }];
}

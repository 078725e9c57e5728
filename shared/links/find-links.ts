import { decodeHTML } from 'entities/decode';
import { mediaTypeOf, type Snapshot } from '../html/snapshot.ts';
import type { Edit, TextRange } from '../html/splice.ts';
import { isWebUrl } from '../net/address.ts';
import { type ByteView, byteViewOf, decodePiece } from './byte-view.ts';
import { cssReferences } from './css.ts';
import { type DocumentReferences, htmlReferences } from './html.ts';
import { moduleReferences } from './modules.ts';
import type { LinkKind, LinkReference, ReferenceRange } from './reference.ts';
import { resolverFor } from './resolver.ts';

export type { LinkKind };

export interface Link {
  /** Absolute, without its fragment. */
  readonly url: string;
  /** With its `#`, or empty. */
  readonly fragment: string;
  readonly kind: LinkKind;
  /** The document loads it, as it does an image or a style sheet, and does not just link to it. */
  readonly needed: boolean;
  readonly reference: LinkReference;
}

export interface PageLinks extends ByteView {
  /** The content type names a charset. Otherwise the document itself declares `encoding`, if there is one. */
  readonly hasHeaderCharset: boolean;
  readonly syntax: LinkSyntax;
  /** In the order of the document. An address may come more than once. Links to its own fragments are left out. */
  readonly links: readonly Link[];
  /** For each `<script>` that is not data, the code in it. That is empty when it has only a `src`. */
  readonly scripts: readonly string[];
  /** As the source writes it. Few readers need it, so `titleOf` decodes it. */
  readonly rawTitle: string;
  /** The message of `<IOD4 SHOUT>`. */
  readonly shout?: string;
  /** A robots meta tag asks that no link be followed. */
  readonly nofollow: boolean;
  /** What must change for the document to work from disk. */
  readonly repairs: readonly Edit[];
  /** Where `<base>` leads. Its range is that of the whole `href` attribute. */
  readonly base?: TextRange & { readonly url: string };
}

type LinkSyntax = 'html' | 'xml' | 'css' | 'module' | 'script' | 'unknown';

const NO_ADDRESS = /^[\0- ]*(?:$|data:|javascript:|blob:|about:)/i;
const REST_OF_ANCHOR = /^([^>]*>)(.*?)(?:<\/?a[\s>]|$)/is;

/** How to read a reply, going by its type and by what the link to it expected. Undefined when it cannot hold links. */
export function syntaxOf(contentType: string, kind: LinkKind = 'page'): LinkSyntax | undefined {
  const type = mediaTypeOf(contentType);
  if (kind === 'style') return 'css';
  if (kind === 'module' || kind === 'script') return kind;
  // PHP labels even images `text/html` by default, and browsers still show them.
  if (type === 'text/html') return kind === 'image' || kind === 'font' || kind === 'media' ? 'unknown' : 'html';
  if (type === 'application/xhtml+xml' || type === 'image/svg+xml') return 'xml';
  if (type === 'text/css') return 'css';
  return type === '' && (kind === 'page' || kind === 'frame') ? 'html' : undefined;
}

/** All that a page, SVG image, style sheet or module refers to. */
export function readLinks(snapshot: Snapshot, kind?: LinkKind): PageLinks {
  const syntax = syntaxOf(snapshot.contentType, kind) ?? 'unknown';
  const view = byteViewOf(syntax === 'unknown' ? { ...snapshot, contentType: '' } : snapshot);
  const {
    references,
    repairs,
    scripts = [],
    base,
    title = '',
    shout,
    nofollow = false,
  } = referencesOf(view.source, syntax);
  const declaredBase = base && resolverFor(snapshot.url, view.encoding)(base.written);
  const baseUrl = declaredBase?.startsWith('http') ? declaredBase : snapshot.url;
  const resolve = resolverFor(baseUrl, view.encoding);

  const links: Link[] = [];
  for (const reference of references) {
    const { written } = reference;
    const hash = written.indexOf('#');
    if (hash === 0 ? !base?.written || reference.kind !== 'page' : NO_ADDRESS.test(written)) continue;
    const url = resolve(hash < 0 ? written : written.slice(0, hash));
    if (!url) continue;
    const isWeb = isWebUrl(url);
    const kind = isWeb ? reference.kind : url.startsWith('mailto:') ? 'mail' : 'other';
    const needed = isWeb && (reference.needed ?? (kind !== 'page' && kind !== 'other'));
    links.push({ url, fragment: hash < 0 ? '' : written.slice(hash), kind, needed, reference });
  }
  return {
    source: view.source,
    bytes: view.bytes,
    encoding: view.encoding,
    hasHeaderCharset: /charset/i.test(snapshot.contentType),
    syntax,
    links,
    scripts,
    repairs,
    base: base && { url: baseUrl, start: base.start, end: base.end },
    nofollow,
    rawTitle: title,
    shout: shout && plainText(shout, view),
  };
}

function referencesOf(source: string, syntax: LinkSyntax): DocumentReferences {
  if (syntax === 'html' || syntax === 'xml') return htmlReferences(source, syntax === 'xml');
  const read = syntax === 'css' ? cssReferences : syntax === 'module' ? moduleReferences : undefined;
  return { references: read?.(source) ?? [], repairs: [] };
}

export function titleOf(page: PageLinks): string {
  return plainText(page.rawTitle, page);
}

export function plainText(raw: string, { encoding }: ByteView): string {
  const text = decodePiece(raw.slice(0, 4000), encoding);
  const words = (text.includes('&') ? decodeHTML(text) : text).split(/\s+/);
  // Joining makes a new string. A slice would keep the whole page in memory for as long as its title.
  return words.filter(Boolean).join(' ');
}

export interface Anchor {
  readonly url: string;
  /** Its opening tag. */
  readonly tag: string;
  /** The words in it. */
  readonly label: string;
}

/** The tag and text of each `<a>` that makes this link. */
export function anchorsOf(page: PageLinks, { url, reference }: Link): Anchor[] {
  return [reference, ...(reference.repeats ?? [])].map((range) => anchorAt(page, url, range));
}

/** The tag that starts at `tagAt` and is still open at `end`. */
export function anchorAt(page: PageLinks, url: string, { tagAt, end }: Omit<ReferenceRange, 'start'>): Anchor {
  if (tagAt === undefined) return { url, tag: '', label: '' };
  const { 1: rest = '', 2: content = '' } = REST_OF_ANCHOR.exec(page.source.slice(end, end + 600)) ?? [];
  const tag = page.source.slice(tagAt, end) + rest;
  if (!/^<a\s/i.test(tag)) return { url, tag, label: '' };
  return { url, tag, label: plainText(content.replace(/<[^>]*\balt="([^"]*)"[^>]*>|<[^>]*>?/gi, ' $1 '), page) };
}

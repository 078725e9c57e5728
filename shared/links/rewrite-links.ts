import { declaredEncoding } from '../html/decode.ts';
import type { Edit } from '../html/splice.ts';
import { BEYOND_ASCII, spliceBytes, toUtf8WithBom } from './byte-view.ts';
import type { Link, PageLinks } from './find-links.ts';

const ABSOLUTE = /^[a-z][a-z\d+.-]*:(?:\/\/|(?<!https?:))/i;

/**
 * The document as it is saved to disk. `addressOf` gives each link's new address, in ASCII and without the fragment,
 * or undefined for the live site. What would break the page in a file is repaired, and no other byte changes.
 * Scripts read `<base>`, so it stays, and leads to `base`: by default, to the document itself.
 */
export function rewriteLinks(page: PageLinks, addressOf: (link: Link) => string | undefined, base = ''): Uint8Array {
  const edits: Edit[] = [...page.repairs];
  const href = `href="${base.replaceAll('&', '&amp;')}"`;
  if (page.base && page.source.slice(page.base.start, page.base.end) !== href) edits.push({ ...page.base, text: href });
  for (const link of page.links) {
    const { written, start, end, quote, repeats } = link.reference;
    const local = addressOf(link);
    if (local === undefined ? ABSOLUTE.test(written) : isAlreadyWritten(written, local, link.fragment)) continue;
    const address = local ?? link.url;
    edits.push({ start, end, text: quote(address + link.fragment) });
    for (const place of repeats ?? []) edits.push({ start: place.start, end: place.end, text: quote(address) });
  }
  const bytes = edits.length > 0 ? spliceBytes(page.bytes, edits) : page.bytes;
  return losesCharset(page) ? toUtf8WithBom(bytes, page.encoding) : bytes;
}

function isAlreadyWritten(written: string, address: string, fragment: string): boolean {
  if (written.length === address.length + fragment.length) return written.slice(0, address.length) === address;
  const prefixLength = written.length - address.length - fragment.length;
  return prefixLength === 2 && written.startsWith('./') && written.startsWith(address, prefixLength);
}

/** A file has no headers, so a charset that only a header gave is lost. */
function losesCharset({ encoding, hasHeaderCharset, syntax, source, bytes, links }: PageLinks): boolean {
  if (!hasHeaderCharset || encoding === '' || declaredEncoding(bytes, '') === encoding) return false;
  if (encoding === 'UTF-8' && (syntax === 'xml' || /^@charset "utf-8"/i.test(source))) return false;
  // Scripts and style sheets that declare nothing are read in their page's charset.
  const passesCharsetOn = syntax === 'html' && links.some(({ kind }) => kind === 'script' || kind === 'style');
  return passesCharsetOn || BEYOND_ASCII.test(source);
}

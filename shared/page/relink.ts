import { latin1fromString } from '@exodus/bytes/single-byte.js';
import { asMarkedUtf8, BEYOND_ASCII, declaredEncoding } from './links/byte-view.ts';
import type { Link, PageLinks } from './links.ts';
import { type Edit, splice } from './splice.ts';

/**
 * The document as it should lie on disk. `addressOf` gives each link's new address, in ASCII and without the fragment,
 * or undefined for the live site. What would break the page in a file is mended, and no other byte changes.
 */
export function relink(page: PageLinks, addressOf: (link: Link) => string | undefined): Uint8Array {
  const edits: Edit[] = [...page.mends];
  for (const link of page.links) {
    const { written, start, end, quote } = link.reference;
    const local = addressOf(link);
    if (local === undefined && /^[a-z][a-z\d+.-]*:(?:\/\/|(?<!https?:))/i.test(written)) continue;
    const address = (local ?? link.url) + link.fragment;
    if (address === written || `./${address}` === written) continue;
    edits.push({ start, end, text: quote(address).replace(/[^\0-\xff]+/gu, encodeURIComponent) });
  }
  const bytes = edits.length > 0 ? latin1fromString(splice(page.source, edits)) : page.bytes;
  return losesCharset(page) ? asMarkedUtf8(bytes, page.encoding) : bytes;
}

/** A file has no headers, so a charset that only a header gave is lost. */
function losesCharset({ encoding, syntax, source, bytes, links }: PageLinks): boolean {
  if (encoding === '' || declaredEncoding(bytes, '') === encoding) return false;
  if (encoding === 'UTF-8' && (syntax === 'xml' || /^@charset "utf-8"/i.test(source))) return false;
  // Scripts and style sheets that declare nothing are read in their page's charset.
  const passesOn = syntax === 'html' && links.some(({ kind }) => kind === 'script' || kind === 'style');
  return passesOn || BEYOND_ASCII.test(source);
}

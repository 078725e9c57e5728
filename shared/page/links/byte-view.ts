import { latin1fromString, latin1toString } from '@exodus/bytes/single-byte.js';
import { decodePage } from '../decode.ts';
import { isHtmlType, type Snapshot } from '../snapshot.ts';

/**
 * A document with one character for each byte. Markup is ASCII in nearly every charset, so addresses can be found and
 * replaced without decoding the rest, which is quick and leaves every other byte as it was.
 */
export interface ByteView {
  readonly source: string;
  readonly bytes: Uint8Array;
  /** Empty when nothing declares one. */
  readonly encoding: string;
}

const NOT_ASCII_AT_ALL = /^(?:UTF-16|ISO-2022)/i;
/** In these the second byte of a character can be a backslash, which matters to CSS and scripts. */
const HIDES_BACKSLASHES = /^(?:Shift_JIS|Big5|GBK|gb18030)/i;
export const BEYOND_ASCII = /[^\0-\x7f]/;

export function viewOf({ bytes, contentType }: Snapshot): ByteView {
  const encoding = declaredEncoding(bytes, contentType);
  if (NOT_ASCII_AT_ALL.test(encoding) || (HIDES_BACKSLASHES.test(encoding) && !isHtmlType(contentType))) {
    const converted = asMarkedUtf8(bytes, encoding);
    return { source: latin1toString(converted), bytes: converted, encoding: 'UTF-8' };
  }
  return { source: latin1toString(bytes), bytes, encoding };
}

/** What a piece of the view says. */
export function decodePiece(piece: string, encoding: string): string {
  if (!BEYOND_ASCII.test(piece) || /[^\0-\xff]/.test(piece)) return piece;
  return decodePage(latin1fromString(piece), `;charset=${encoding}`).text;
}

/** UTF-8 with a byte-order mark, which outranks whatever the document says of itself. */
export function asMarkedUtf8(bytes: Uint8Array, encoding: string): Uint8Array {
  if (encoding !== 'UTF-8') return new TextEncoder().encode(`\ufeff${decodePage(bytes, `;charset=${encoding}`).text}`);
  const marked = new Uint8Array(bytes.length + 3);
  marked.set([0xef, 0xbb, 0xbf]);
  marked.set(bytes, 3);
  return marked;
}

/** What the header, a byte-order mark or a meta tag declares. Empty when the answer would depend on the content. */
export function declaredEncoding(bytes: Uint8Array, contentType: string): string {
  const head = latin1toString(bytes.subarray(0, 1024)).replace(/(?<=.{3})[^\0-\x7f]/gs, ' ');
  const [valid, invalid] = [head, `${head}\xff`].map(
    (text) => decodePage(latin1fromString(text), contentType).encoding,
  );
  return valid === invalid ? (valid ?? '') : '';
}

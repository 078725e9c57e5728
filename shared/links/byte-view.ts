import { latin1fromString, latin1toString } from '@exodus/bytes/single-byte.js';
import { declaredEncoding, decodePage } from '../html/decode.ts';
import { isHtmlType, type Snapshot } from '../html/snapshot.ts';
import type { Edit } from '../html/splice.ts';
import { escapeBytes } from '../net/escape-bytes.ts';
import { joinBytes } from '../net/join-bytes.ts';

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

const NOT_ASCII_COMPATIBLE = /^(?:UTF-16|ISO-2022)/i;
/** In these the second byte of a character can be a backslash, which matters to CSS and scripts. */
const BACKSLASH_AS_TRAIL_BYTE = /^(?:Shift_JIS|Big5|GBK|gb18030)/i;
const UTF_8 = new TextDecoder();
const BEYOND_BYTE = /[^\0-\xff]/;
export const BEYOND_ASCII = /[^\0-\x7f]/;

export function byteViewOf({ bytes, contentType }: Snapshot): ByteView {
  const encoding = declaredEncoding(bytes, contentType);
  if (NOT_ASCII_COMPATIBLE.test(encoding) || (BACKSLASH_AS_TRAIL_BYTE.test(encoding) && !isHtmlType(contentType))) {
    const converted = toUtf8WithBom(bytes, encoding);
    return { source: latin1toString(converted), bytes: converted, encoding: 'UTF-8' };
  }
  return { source: latin1toString(bytes), bytes, encoding };
}

/** Decodes a part of the view in the document's charset. */
export function decodePiece(piece: string, encoding: string): string {
  if (!BEYOND_ASCII.test(piece) || BEYOND_BYTE.test(piece)) return piece;
  if (encoding === 'UTF-8') return UTF_8.decode(latin1fromString(piece));
  return decodePage(latin1fromString(piece), `;charset=${encoding}`).text;
}

/** As `splice`, on the bytes themselves, which saves two conversions of a large page. */
export function spliceBytes(bytes: Uint8Array, edits: readonly Edit[]): Uint8Array {
  const texts = edits.map((edit) =>
    BEYOND_BYTE.test(edit.text) ? { ...edit, text: edit.text.replace(/[^\0-\xff]+/g, percentEncode) } : edit,
  );
  const result = new Uint8Array(texts.reduce((size, { text }) => size + text.length, bytes.length));
  let [read, written] = [0, 0];
  for (const { start, end, text } of texts.sort((a, b) => a.start - b.start)) {
    if (start < read) continue;
    result.set(bytes.subarray(read, start), written);
    written += start - read;
    for (let at = 0; at < text.length; at++) result[written++] = text.charCodeAt(at);
    read = end;
  }
  result.set(bytes.subarray(read), written);
  return result.subarray(0, written + bytes.length - read);
}

export function percentEncode(text: string): string {
  return escapeBytes(latin1toString(new TextEncoder().encode(text)));
}

/** The byte-order mark overrides any charset that the document declares. */
export function toUtf8WithBom(bytes: Uint8Array, encoding: string): Uint8Array {
  if (encoding !== 'UTF-8') return new TextEncoder().encode(`\ufeff${decodePage(bytes, `;charset=${encoding}`).text}`);
  return joinBytes([Uint8Array.of(0xef, 0xbb, 0xbf), bytes]);
}

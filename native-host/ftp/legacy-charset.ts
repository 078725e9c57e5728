import { normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { createMultibyteEncoder } from '@exodus/bytes/multi-byte.js';
import { createSinglebyteEncoder } from '@exodus/bytes/single-byte.js';
import { Trouble } from '../../shared/trouble.ts';

export interface Codec {
  readonly name: string;
  encode(text: string): Uint8Array;
  decode(bytes: Buffer): string | undefined;
}

export function legacyCodec(label: string): Codec {
  const name = normalizeEncoding(label.replace(/^latin-/i, 'latin'));
  if (!name || /^(utf-|replacement|x-|iso-2022)/.test(name)) {
    throw new Trouble('bad-charset', `"${label}" is not a charset for file names. Try windows-1252 or shift_jis.`);
  }
  const encode = (/^(gb|big5|euc|shift)/.test(name) ? createMultibyteEncoder : createSinglebyteEncoder)(name);
  const decoder = new TextDecoder(name, { fatal: true });
  return { name, encode, decode: (bytes) => decoder.decode(bytes) };
}

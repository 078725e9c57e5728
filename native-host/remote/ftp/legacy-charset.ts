import { normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { Trouble } from '../../../shared/trouble.ts';
import { legacyEncoder } from '../../files/legacy-encoder.ts';

export interface NameCodec {
  readonly name: string;
  encode(text: string): Uint8Array;
  decode(bytes: Buffer): string | undefined;
}

export async function legacyCodec(label: string): Promise<NameCodec> {
  const name = normalizeEncoding(label.replace(/^latin-/i, 'latin'));
  if (!name || /^(utf-|replacement|x-|iso-2022)/.test(name)) {
    throw new Trouble('bad-charset', `"${label}" is not a charset for file names. Try windows-1252 or shift_jis.`);
  }
  const encode = await legacyEncoder(name);
  const decoder = new TextDecoder(name, { fatal: true });
  return { name, encode, decode: (bytes) => decoder.decode(bytes) };
}

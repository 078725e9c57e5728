import { isUtf8 } from 'node:buffer';
import { Trouble } from '../../../shared/trouble.ts';
import { tryOrUndefined } from '../../../shared/try-or-undefined.ts';

/** Turns text to and from what goes over the wire, where each character of a string stands for one byte. */
export interface WireCharset {
  readonly name: string;
  /** Throws when a command cannot carry the text. */
  toWire(text: string): string;
  /** Undefined when the bytes are not text in this charset. */
  fromWire(wire: string): string | undefined;
}

const PRINTABLE_ASCII = /^[ -~]*$/;
const UTF8 = {
  name: 'utf-8',
  encode: (text: string): Uint8Array => Buffer.from(text),
  decode: (bytes: Buffer): string | undefined => (isUtf8(bytes) ? bytes.toString() : undefined),
};

/** Its tables are large, so they are loaded only when needed. */
async function legacyCodec(label: string): Promise<typeof UTF8> {
  const { normalizeEncoding, TextDecoder } = await import('@exodus/bytes/encoding.js');
  const name = normalizeEncoding(label.replace(/^latin-/i, 'latin'));
  if (!name || /^(utf-|replacement|x-|iso-2022)/.test(name)) {
    throw new Trouble('bad-charset', `"${label}" is not a charset for file names. Try windows-1252 or shift_jis.`);
  }
  const { legacyEncoder } = await import('../../../shared/text/legacy-encoder.ts');
  const decoder = new TextDecoder(name, { fatal: true });
  return { name, encode: await legacyEncoder(name), decode: (bytes) => decoder.decode(bytes) };
}

export async function loadCharset(label: string): Promise<WireCharset> {
  const { name, encode, decode } = /^utf-?8$/i.test(label) ? UTF8 : await legacyCodec(label);
  return {
    name,
    toWire(text): string {
      if (PRINTABLE_ASCII.test(text)) return text;
      if (/[\r\n\0]/.test(text)) throw new Trouble('bad-name', 'FTP cannot carry a name with a line break. Rename it.');
      const bytes = tryOrUndefined(() => encode(text));
      if (bytes) return Buffer.from(bytes).toString('latin1');
      throw new Trouble('bad-name', `The name cannot be written in ${name}, the server's charset. Rename it.`);
    },
    fromWire: (wire) => (PRINTABLE_ASCII.test(wire) ? wire : tryOrUndefined(() => decode(Buffer.from(wire, 'latin1')))),
  };
}

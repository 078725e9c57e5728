import { isUtf8 } from 'node:buffer';
import { Trouble } from '../../../shared/trouble.ts';
import type { NameCodec } from './legacy-charset.ts';

/** Turns text to and from what goes over the wire, where each character of a string stands for one byte. */
export interface WireCharset {
  readonly name: string;
  /** Throws when the text cannot be said in a command. */
  toWire(text: string): string;
  /** Undefined when the bytes are not text in this charset. */
  fromWire(wire: string): string | undefined;
}

const PLAIN = /^[ -~]*$/;
const UTF8: NameCodec = {
  name: 'utf-8',
  encode: (text) => Buffer.from(text),
  decode: (bytes) => (isUtf8(bytes) ? bytes.toString() : undefined),
};

export async function loadCharset(label: string): Promise<WireCharset> {
  const { name, encode, decode } = /^utf-?8$/i.test(label)
    ? UTF8
    : await (await import('./legacy-charset.ts')).legacyCodec(label);
  return {
    name,
    toWire(text): string {
      if (PLAIN.test(text)) return text;
      if (/[\r\n\0]/.test(text)) throw new Trouble('bad-name', 'FTP cannot carry a name with a line break. Rename it.');
      try {
        return Buffer.from(encode(text)).toString('latin1');
      } catch {
        throw new Trouble('bad-name', `The name cannot be written in ${name}, the server's charset. Rename it.`);
      }
    },
    fromWire(wire): string | undefined {
      try {
        return PLAIN.test(wire) ? wire : decode(Buffer.from(wire, 'latin1'));
      } catch {
        return undefined;
      }
    },
  };
}

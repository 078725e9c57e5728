import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { latin1toString } from '@exodus/bytes/single-byte.js';
import { closest } from 'fastest-levenshtein';
import { Trouble } from '../trouble.ts';

export const OLD_CHARSET = 'has a letter in an old character set. Save the file as UTF-8.';

export interface Line {
  readonly number: number;
  readonly text: string;
}

/** UTF-8, unless its byte-order mark says otherwise. Bytes of another charset become U+FFFD. */
export function decodeLoosely(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}

/** A file that a user wrote. A legacy charset is refused: it cannot be identified, and a garbled word would never match. */
export function decodeUserFile(bytes: Uint8Array, file: string): string {
  const text = decodeLoosely(bytes);
  // Valid UTF-8 may contain U+FFFD itself. A binary file is left for the caller to report.
  const isGarbled = text.includes('\ufffd') && !text.includes('\0') && !latin1toString(bytes).includes('\xef\xbf\xbd');
  const line = isGarbled && linesOf(text).find((each) => each.text.includes('\ufffd') && !/^[#;]/.test(each.text));
  if (line) throw troubleAt(file, line.number, `this ${OLD_CHARSET}`);
  return text;
}

/** Every line, trimmed, blank ones included. */
export function linesOf(text: string): Line[] {
  return text.split(/\r\n?|\n/).map((line, index) => ({ number: index + 1, text: line.trim() }));
}

export function troubleAt(file: string, line: number, problem: string): Trouble {
  return new Trouble('bad-file', `${file}, line ${line}: ${problem}`);
}

/** The valid key that `key` spells in any letter case. Otherwise it throws, naming the nearest. */
export function knownKey<Key extends string>(key: string, valid: readonly Key[], file: string, line: number): Key {
  const lowerCase = valid.map((name) => name.toLowerCase());
  const nearest = valid[lowerCase.indexOf(closest(key.toLowerCase(), lowerCase))];
  if (nearest?.toLowerCase() === key.toLowerCase()) return nearest;
  throw troubleAt(file, line, `unknown key "${key}". Did you mean "${nearest}"?`);
}

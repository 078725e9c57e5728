import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { closest } from 'fastest-levenshtein';
import { Trouble } from '../trouble.ts';

export interface Line {
  readonly number: number;
  readonly text: string;
}

/** A file that a user wrote: UTF-8, unless its byte-order mark says otherwise. */
export function decodeUserFile(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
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

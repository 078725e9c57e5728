import { labelToName } from '@exodus/bytes/encoding-lite.js';
import { badValue } from './values.ts';

/** The standard name of a charset that a user typed, such as `windows-1251` for `cp1251`. */
export function parseCharset(label: string): string {
  const name = labelToName(label);
  // The "replacement" encoding turns a whole page into one U+FFFD.
  if (name && name !== 'replacement') return name;
  throw badValue(`"${label}" is not a known charset. Write it like windows-1251, Shift_JIS or UTF-8.`);
}

import { decodeHTML } from 'entities/decode';
import type { PageText } from './tree.ts';

const AMPERSAND = 0x26;
const CARRIAGE_RETURN = 0x0d;
const REFERENCE = /&#?\w*;?/y;

/**
 * For each offset in a text node's value, where its character starts and ends in the source. The two differ by
 * character references, line endings, and blanks that the parser dropped.
 */
export function sourceOffsets(source: string, text: PageText): { starts: Int32Array; ends: Int32Array } {
  const { value } = text;
  const starts = new Int32Array(value.length);
  const ends = new Int32Array(value.length);
  const resumes = new Map(text.resumes);
  let at = text.start;
  for (let index = 0; index < value.length; ) {
    if (resumes.size > 0) at = resumes.get(index) ?? at;
    const code = source.charCodeAt(at);
    if (code === value.charCodeAt(index) && code !== AMPERSAND && code !== CARRIAGE_RETURN) {
      starts[index] = at++;
      ends[index++] = at;
      continue;
    }
    let [length, decoded] = decodeAt(source, at);
    while (!value.startsWith(decoded, index) && at < source.length) {
      at += length;
      [length, decoded] = decodeAt(source, at);
    }
    const next = index + (decoded.length || value.length);
    starts.fill(at, index, next);
    at += length;
    ends.fill(at, index, next);
    index = next;
  }
  return { starts, ends };
}

/** The length of the character or reference at `at` in the source, and the text that it decodes to. */
function decodeAt(source: string, at: number): [length: number, decoded: string] {
  const character = source.charAt(at);
  if (character === '\r') return [source[at + 1] === '\n' ? 2 : 1, '\n'];
  if (character === '\0') return [1, '\ufffd'];
  if (character !== '&') return [character.length, character];
  REFERENCE.lastIndex = at;
  const reference = REFERENCE.exec(source)?.[0] ?? '&';
  const decoded = decodeHTML(reference);
  // `&ampx` is a reference and then a letter.
  let rest = 0;
  while (rest < decoded.length - 1 && decoded.at(-1 - rest) === reference.at(-1 - rest)) rest++;
  return [reference.length - rest, decoded.slice(0, decoded.length - rest)];
}

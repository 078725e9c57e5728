import { decodeHTML } from 'entities/decode';
import type { PageText } from './tree.ts';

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
    at = resumes.get(index) ?? at;
    let [spelled, meant] = spellingAt(source, at);
    while (!value.startsWith(meant, index) && at < source.length) {
      at += spelled;
      [spelled, meant] = spellingAt(source, at);
    }
    const next = index + (meant.length || value.length);
    starts.fill(at, index, next);
    at += spelled;
    ends.fill(at, index, next);
    index = next;
  }
  return { starts, ends };
}

/** How many characters of the source go together here, and what they stand for. */
function spellingAt(source: string, at: number): [spelled: number, meant: string] {
  const character = source.charAt(at);
  if (character === '\r') return [source[at + 1] === '\n' ? 2 : 1, '\n'];
  if (character === '\0') return [1, '\ufffd'];
  if (character !== '&') return [character.length, character];
  REFERENCE.lastIndex = at;
  const reference = REFERENCE.exec(source)?.[0] ?? '&';
  const meant = decodeHTML(reference);
  // `&ampx` is a reference and then a letter.
  let rest = 0;
  while (rest < meant.length - 1 && meant.at(-1 - rest) === reference.at(-1 - rest)) rest++;
  return [reference.length - rest, meant.slice(0, meant.length - rest)];
}

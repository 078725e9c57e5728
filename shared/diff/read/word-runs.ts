import type { TextRange } from '../../html/splice.ts';

const MIN_LENGTH = 100;
/** Text without spaces, such as Chinese or base64, is cut inside a word past this length. */
const MAX_WORD_LENGTH = 2000;

/**
 * Cuts a text into runs of about fifty words. A cut depends on the letters before it and not on its offset, so after an
 * insertion both versions are soon cut alike again.
 */
export function wordRunsOf(text: string, from: number, to: number): TextRange[] {
  const runs: TextRange[] = [];
  let [start, end, hash, isDue] = [-1, from, 0, false];
  for (let at = from; at < to; at++) {
    const code = text.charCodeAt(at);
    const isSpace = code <= 0x20;
    const isLowSurrogate = (code & 0xfc00) === 0xdc00;
    if (start >= 0 && ((isDue && isSpace) || (at - start > MAX_WORD_LENGTH && !isLowSurrogate))) {
      runs.push({ start, end });
      start = -1;
      isDue = false;
    }
    if (isSpace) continue;
    if (start < 0) start = at;
    end = at + 1;
    hash = ((hash << 1) + Math.imul(code, 0x9e3779b1)) | 0;
    if (hash >>> 24 === 0 && at - start >= MIN_LENGTH) isDue = true;
  }
  if (start >= 0) runs.push({ start, end });
  return runs;
}

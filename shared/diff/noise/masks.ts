// Where noise rules are applied. A rule for text joins `masksOf`, and addresses are judged in `same-address.ts`.
import { type Block, NODE_BOUNDARY } from '../../blocks/block.ts';
import { splice, type TextRange } from '../../html/splice.ts';
import { decodeCloudflareMail } from './addresses.ts';
import { findAges } from './ages.ts';
import { findBareAges } from './bare-ages.ts';
import { restatesDatetime } from './datetime.ts';
import { findInWindows } from './find-in-windows.ts';
import { findRenderTimes } from './render-times.ts';
import { subSupDigits } from './spelling.ts';

/** A range of text that is compared as `key` instead of as written. "2 hours ago" has the key `⟦age⟧`. */
export interface Mask extends TextRange {
  readonly key: string;
  /** Set for masks that depend on markup, since the same text may then be masked in only one of the two versions. */
  readonly kind?: 'time' | 'age';
  /** Shown instead of the text where the text would hide the change, such as `³` for `<sup>3</sup>`. */
  readonly label?: string;
}

const masked =
  (key: string, kind?: Mask['kind']) =>
  ({ start, end }: TextRange): Mask => ({ start, end, key, kind });
const AGE = '⟦age⟧';

export function masksOf(block: Block): readonly Mask[] {
  const { raw, marks, spans } = block;
  const phrases = spans.length > 1 ? findAges(raw, spans) : findInWindows(raw, findAges);
  const ages = [...phrases, ...findBareAges(block)];
  const renderTimes = findInWindows(raw, findRenderTimes);
  const masks = [...ages.map(masked(AGE, 'age')), ...renderTimes.map(masked('⟦render time⟧'))];
  for (const mark of marks) {
    if (mark.kind === 'mail') masks.push({ ...trimRange(raw, mark, /\s/), key: decodeCloudflareMail(mark.value) });
    if (mark.kind === 'number') masks.push({ ...trimRange(raw, mark, /\s/), key: mark.value });
    const digits = mark.kind === 'sub-sup' && subSupDigits(raw.slice(mark.start, mark.end), mark.value);
    if (digits) masks.push({ ...trimRange(raw, mark, /\s/), key: digits, label: digits });
    if (mark.kind === 'time' && restatesDatetime(raw.slice(mark.start, mark.end), mark.value)) {
      masks.unshift({ ...trimRange(raw, mark, /\s/), key: `⟦${mark.value.trim()}⟧`, kind: 'time' });
    }
  }
  return masks;
}

export function maskAges(text: string): string {
  const edits = findAges(text).map((age) => ({ ...age, text: AGE }));
  return splice(text, edits);
}

/** Trims leading spaces and trailing `edge` characters, so that moving a full stop out of a link is no change. */
export function trimRange(raw: string, { start, end }: TextRange, edge: RegExp): TextRange {
  while (start < end - 1 && /\s/.test(raw.charAt(start))) start++;
  while (end > start + 1 && (raw[end - 1] === NODE_BOUNDARY || edge.test(raw.charAt(end - 1)))) end--;
  return { start, end };
}

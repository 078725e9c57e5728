import { getOrCreate } from '../../get-or-create.ts';
import type { PdfLine } from './lines.ts';
import type { Margin } from './pdf-text.ts';

export interface PdfPage {
  readonly height: number;
  readonly lines: readonly PdfLine[];
}

/** A header or footer lies within this share of the page's height, and this many font sizes away from the body. */
const MARGIN_SHARE = 0.13;
const BODY_GAP = 1.7;
/** Left and right pages may have different headers, and a title page has none. */
const RUNNING_SHARE = 1 / 3;
const PAGE_NUMBER = /^\W*(?:(?:page|p\.|seite|página|pagina)\s*)?(\d+)(?:\s*(?:\/|of|von|de|sur|di)\s*\d+)?\W*$/i;

/** The lines that are set apart at the top or the bottom of their page. */
export function marginLines({ height, lines }: PdfPage): [PdfLine, Margin][] {
  return (['top', 'bottom'] as const).flatMap((margin) => {
    const depthOf = ({ y }: PdfLine): number => (margin === 'top' ? y : height - y);
    const inward = lines.toSorted((a, b) => depthOf(a) - depthOf(b));
    const gapAfter = (line: PdfLine, index: number): number => Math.abs((inward[index + 1]?.y ?? Infinity) - line.y);
    const last = inward.findLastIndex(
      (line, index) => depthOf(line) < MARGIN_SHARE * height && gapAfter(line, index) > BODY_GAP * line.size,
    );
    return inward.slice(0, last + 1).map((line): [PdfLine, Margin] => [line, margin]);
  });
}

/** The margin lines that recur at one place, alike but for a number that goes up with the page. */
export function runningLines(candidates: Iterable<PdfLine>, pageCount: number): Set<PdfLine> {
  const running = new Set<PdfLine>();
  const recurring = new Map<string, PdfLine[]>();
  for (const line of candidates) {
    const { text, page, y } = line;
    if (Number(PAGE_NUMBER.exec(text)?.[1]) === page) running.add(line);
    const numbered = Array.from(text.matchAll(/\d+/g), ({ 0: digits, index }) => {
      return `${text.slice(0, index)}\n${Number(digits) - page}\n${text.slice(index + digits.length)}`;
    });
    for (const key of [text, ...numbered]) getOrCreate(recurring, `${Math.round(y / 4)} ${key}`, () => []).push(line);
  }
  for (const lines of recurring.values()) {
    const pages = new Set(lines.map(({ page }) => page)).size;
    if (pages >= Math.max(2, RUNNING_SHARE * pageCount)) for (const line of lines) running.add(line);
  }
  return running;
}

import { inReadingOrder, overlap, type PdfLine } from './lines.ts';
import { type PdfParagraph, type PdfText, SOFT_HYPHEN } from './pdf-text.ts';
import { marginLines, type PdfPage, runningLines } from './running-lines.ts';

const BULLET = /^[•●○◦▪■□‣⁃➢\ue000-\uf8ff]/;
const NUMBERED = /^(?:[-–*]|\(?(?:\d+(?:\.\d+)*|[a-z]|[ivx]+)[.)]|\d+(?:\.\d+)+)\s/;
const SENTENCE_END = /[.!?:;。！？]["'”’)]?$/;
const UNSPACED_END = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}。、，]$/u;
/** A shorter line, in font sizes, is no line of running text. */
const PROSE_WIDTH = 12;

/** Rejoins the paragraphs across lines, columns and pages, without running headers and footers. */
export function paragraphsOf(pages: readonly PdfPage[]): Pick<PdfText, 'paragraphs' | 'runningLines'> {
  const margins = new Map(pages.flatMap(marginLines));
  const running = runningLines(margins.keys(), pages.length);
  const lines = pages.flatMap((page) => inReadingOrder(page.lines.filter((line) => !running.has(line))));
  const bodySize = commonest(lines.map(({ size, text }) => [size, text.length]));
  const steps = lines.map((line, index): [number, number] => [
    ((lines[index + 1]?.y ?? 0) - line.y) / line.size,
    line.text.length,
  ]);
  const leading = commonest(steps.filter(([step]) => step > 0.8 && step < 2.6));
  const compounds = new Set(
    lines.flatMap(({ text }) =>
      text
        .toLowerCase()
        .split(/[^\p{L}-]+/u)
        .filter((word) => word.includes('-')),
    ),
  );

  const groups: PdfLine[][] = [];
  for (const line of lines) {
    const group = groups.at(-1);
    if (group && continues(group, line, leading)) group.push(line);
    else groups.push([line]);
  }
  const paragraphs = groups.map((group): PdfParagraph => {
    const [first, last] = [group[0], group.at(-1)] as [PdfLine, PdfLine];
    const text = group.map(({ text }, index) => withLineEnd(text, group[index + 1]?.text, compounds)).join('');
    return {
      text: text.replace(/^[•●○◦▪■‣⁃➢\ue000-\uf8ff]\s*/, '• '),
      firstPage: first.page,
      lastPage: last.page,
      isHeading:
        text.length < 120 && (first.size > 1.15 * bodySize || (/^[^\p{Ll}]*$/u.test(text) && /\p{Lu}{4}/u.test(text))),
      margin: margins.has(last) ? margins.get(first) : undefined,
    };
  });
  return { paragraphs, runningLines: [...new Set(Array.from(running, ({ text }) => text))] };
}

/** The value with the greatest total weight, to one decimal. */
function commonest(weighted: readonly [value: number, weight: number][]): number {
  const totals = new Map<number, number>();
  for (const [value, weight] of weighted) {
    const rounded = Math.round(value * 10) / 10;
    totals.set(rounded, (totals.get(rounded) ?? 0) + weight);
  }
  return [...totals].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

/** `leading` is the document's usual distance between baselines, in font sizes. */
function continues(paragraph: readonly PdfLine[], line: PdfLine, leading: number): boolean {
  const last = paragraph.at(-1) as PdfLine;
  if (Math.abs(last.size - line.size) > 0.1 * line.size || BULLET.test(line.text)) return false;
  const isNextColumn = line.page !== last.page || line.y < last.y;
  const isClose = line.y - last.y < Math.max(1.5, 1.15 * leading) * line.size && overlap(last, line);
  if (!isNextColumn && !isClose) return false;
  const isUnfinished = !SENTENCE_END.test(last.text);
  // Justified text has wide gaps too, but it does not break off between sentences at each line.
  if (isUnfinished && /^\p{Ll}/u.test(line.text) && !NUMBERED.test(line.text)) return !(last.hasCells && line.hasCells);
  if (line.hasCells || (!isUnfinished && (isNextColumn || NUMBERED.test(line.text)))) return false;
  // A line was wrapped if the next word would not have fitted on it.
  const width = line.right - line.left;
  const edge = Math.max(paragraph.at(-2)?.right ?? 0, last.right, isNextColumn ? last.left + width : line.right);
  const nextWord = (width * ((line.text.split(' ', 1)[0]?.length ?? 0) + 2)) / line.text.length;
  const isWrapped = last.right - last.left > PROSE_WIDTH * last.size && last.right + nextWord > edge;
  return (
    isWrapped &&
    !(NUMBERED.test(line.text) && NUMBERED.test(paragraph[0]?.text ?? '') && line.left <= (paragraph[0]?.left ?? 0) + 1)
  );
}

/** A line as it runs on into the next. A hyphen at its end stays if the document spells the word so elsewhere. */
function withLineEnd(text: string, next: string | undefined, compounds: ReadonlySet<string>): string {
  if (next === undefined || UNSPACED_END.test(text) || text.endsWith(SOFT_HYPHEN)) return text;
  if (!/\S[-‐]$/.test(text)) return `${text} `;
  const [start, end] = [/[\p{L}-]*\p{L}(?=.$)/u.exec(text.slice(-60))?.[0], /^\p{L}[\p{L}-]*/u.exec(next)?.[0]];
  const isBroken = start && end && !compounds.has(`${start}-${end}`.toLowerCase());
  return isBroken ? text.slice(0, -1) + SOFT_HYPHEN : text;
}

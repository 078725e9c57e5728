import type { TextRange } from '../html/splice.ts';
import type { Mark, TextRun } from './block.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: it is NODE_BOUNDARY
const SEPARATOR = /^[\s\x1f|·•,]*$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: it is NODE_BOUNDARY
const PICTURE = /^[\s\x1f]*\ufffc[\s\x1f\ufffc]*$/;

/** Splits a line that is really a list: nothing but links, or a row of linked logos. */
export function splitLinkRuns(run: TextRun): TextRun[] {
  if (run.marks.length < 2) return [run];
  const links = run.marks.filter(({ kind }) => kind === 'link');
  const overlap = links.some((link, index) => link.start < (links[index - 1]?.end ?? 0));
  if (links.length < 2 || overlap) return [run];
  const gapBefore = (index: number): boolean =>
    SEPARATOR.test(run.raw.slice(links[index - 1]?.end ?? 0, links[index]?.start ?? run.raw.length));
  const isLogo = (link?: Mark): boolean => link !== undefined && PICTURE.test(run.raw.slice(link.start, link.end));
  const items =
    gapBefore(links.length) && links.every((_link, index) => gapBefore(index))
      ? links
      : links.filter(
          (link, index) =>
            isLogo(link) &&
            ((isLogo(links[index - 1]) && gapBefore(index)) || (isLogo(links[index + 1]) && gapBefore(index + 1))),
        );
  if (items.length === 0) return [run];
  return cutAt(run, [...items.flatMap(({ start, end }) => [start, end]), run.raw.length]) ?? [run];
}

/** Undefined when a mark, such as a strikethrough, crosses a cut. */
function cutAt({ raw, spans, marks }: TextRun, cuts: readonly number[]): TextRun[] | undefined {
  const runs: TextRun[] = [];
  let start = 0;
  let nextSpan = 0;
  let nextMark = 0;
  for (const end of cuts) {
    const shift = <Span extends TextRange>(span: Span): Span => ({
      ...span,
      start: span.start - start,
      end: span.end - start,
    });
    const [firstSpan, firstMark] = [nextSpan, nextMark];
    while ((spans[nextSpan]?.end ?? Infinity) <= end) nextSpan++;
    while ((marks[nextMark]?.end ?? Infinity) <= end) nextMark++;
    const piece = {
      raw: raw.slice(start, end),
      spans: spans.slice(firstSpan, nextSpan).map(shift),
      marks: marks.slice(firstMark, nextMark).map(shift),
    };
    if (piece.marks.some((mark) => mark.start < 0)) return undefined;
    if (piece.marks.length > 0 || !SEPARATOR.test(piece.raw)) runs.push(piece);
    start = end;
  }
  return runs;
}

import { type PdfParagraph, type PdfText, SOFT_HYPHEN } from './pdf-text.ts';

const HYPHENATED = /(?<!\p{L})\p{L}+(?:[-\u00ad]\p{L}+)+/gu;

/** The older paragraphs, with their guessed spaces, hyphens and footers made to agree with the newer ones. */
export function withoutReflow(older: PdfText, newer: PdfText): PdfParagraph[] {
  return withSpacesOf(newer.paragraphs, withHyphensOf(newer.paragraphs, withMarginsOf(newer, older)));
}

/** A PDF holds few spaces. Most are guessed from gaps, which another font or a wrapped address alters. */
function withSpacesOf(newer: readonly PdfParagraph[], older: readonly PdfParagraph[]): PdfParagraph[] {
  const keyOf = (text: string): string => text.replace(/(?<!\d) | (?!\d)|\u00ad/g, '');
  const texts = new Map(newer.map(({ text }) => [keyOf(text), text]));
  const known = new Set(newer.map(({ text }) => text));
  return older.map((paragraph) =>
    known.has(paragraph.text) ? paragraph : { ...paragraph, text: texts.get(keyOf(paragraph.text)) ?? paragraph.text },
  );
}

/** A footer is known by recurring, so a document that shrinks to one page or grows from it has one on one side only. */
function withMarginsOf(newer: PdfText, older: PdfText): PdfParagraph[] {
  const withoutNumbers = (text: string): string => text.replace(/\d+/g, '0');
  const runsIn = ({ runningLines }: PdfText): ((paragraph: PdfParagraph) => boolean) => {
    const lines = new Set(runningLines.map(withoutNumbers));
    return ({ margin, text }) => margin !== undefined && lines.has(withoutNumbers(text));
  };
  const runsInNewer = runsIn(newer);
  const kept = older.paragraphs.filter((paragraph) => !runsInNewer(paragraph));
  const known = new Set(kept.map(({ text }) => text));
  const missing = newer.paragraphs.filter(runsIn(older)).filter(({ text }) => !known.has(text));
  return [
    ...missing.filter(({ margin }) => margin === 'top'),
    ...kept,
    ...missing.filter(({ margin }) => margin === 'bottom'),
  ];
}

/** At the end of a line, the hyphen of "third-party" looks like that of "exam-ple". */
function withHyphensOf(newer: readonly PdfParagraph[], older: readonly PdfParagraph[]): PdfParagraph[] {
  const keyOf = (word: string): string => word.replaceAll(SOFT_HYPHEN, '-');
  const spellings = new Map(
    newer.flatMap(({ text }) => text.match(HYPHENATED) ?? []).map((word) => [keyOf(word), word]),
  );
  return older.map((paragraph) => ({
    ...paragraph,
    text: paragraph.text.replace(HYPHENATED, (word) => spellings.get(keyOf(word)) ?? word),
  }));
}

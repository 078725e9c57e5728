// Only the workers import this file: PDF.js is large, and a file can keep it busy for ever.
import { getDocument, type PDFDocumentProxy, type PDFPageProxy, Util } from 'unpdf/pdfjs';
import { LIMITS } from '../../limits.ts';
import { joinIntoLines, type PlacedText } from './lines.ts';
import { paragraphsOf } from './paragraphs.ts';
import type { PdfText, UnreadableReason } from './pdf-text.ts';
import type { PdfPage } from './running-lines.ts';

/** Runs none of the file's scripts, compiles none of its functions, and fetches nothing. */
export async function extractPdfText(bytes: Uint8Array): Promise<PdfText> {
  let lacksCharacterMap = false;
  class NoFetching {
    fetch({ kind }: { kind: string }): Promise<never> {
      lacksCharacterMap ||= kind === 'cMapUrl';
      return Promise.reject(new Error('Not bundled.'));
    }
  }
  const task = getDocument({
    data: bytes,
    BinaryDataFactory: NoFetching,
    isEvalSupported: false,
    disableFontFace: true,
    useWorkerFetch: false,
    useWasm: false,
    verbosity: 0,
  });
  try {
    const pdf = await task.promise;
    const text = await readDocument(pdf);
    return lacksCharacterMap || (await isOnlyCover(pdf)) ? { unreadable: 'partial', ...text } : text;
  } catch (error) {
    return withoutText((error as Error).name === 'PasswordException' ? 'locked' : 'damaged');
  } finally {
    await task.destroy();
  }
}

function withoutText(unreadable: UnreadableReason): PdfText {
  return { paragraphs: [], runningLines: [], unreadable };
}

/** The pages of a portfolio, or of a form that is all XFA, only ask for another viewer. They never change. */
async function isOnlyCover(pdf: PDFDocumentProxy): Promise<boolean> {
  const info = (await pdf.getMetadata()).info as Record<string, unknown>;
  return Boolean(info.IsCollectionPresent || (info.IsXFAPresent && !info.IsAcroFormPresent));
}

async function readDocument(pdf: PDFDocumentProxy): Promise<PdfText> {
  if (pdf.numPages > LIMITS.pdfPages) return withoutText('too-large');
  const pages: PdfPage[] = [];
  let characters = 0;
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await readPage(await pdf.getPage(number));
    pages.push(page);
    for (const { text } of page.lines) characters += text.length;
    if (characters > LIMITS.pdfCharacters) return withoutText('too-large');
  }
  const text = paragraphsOf(pages);
  if (text.paragraphs.length === 0) return withoutText('no-text');
  const pagesWithText = new Set(
    text.paragraphs.flatMap(({ firstPage, lastPage }) =>
      Array.from({ length: lastPage - firstPage + 1 }, (_, step) => firstPage + step),
    ),
  );
  return { ...text, ...(pagesWithText.size * 2 < pages.length && { unreadable: 'partial' }) };
}

async function readPage(page: PDFPageProxy): Promise<PdfPage> {
  const viewport = page.getViewport({ scale: 1 });
  const pieces = (await page.getTextContent()).items.flatMap((item): PlacedText[] => {
    if (!('str' in item)) return [];
    const [, , c = 0, d = 0, left = 0, y = 0] = Util.transform(viewport.transform, item.transform);
    return [{ text: item.str, left, right: left + item.width, y, size: Math.hypot(c, d) || 1 }];
  });
  // What was typed into a form or onto the page is not part of the page's own text.
  for (const { rect, fieldValue, subtype, contentsObj } of await page.getAnnotations()) {
    const value = subtype === 'FreeText' ? contentsObj?.str : fieldValue;
    const [left = 0, y = 0, right = 0] = viewport.convertToViewportRectangle(rect);
    if (value && value !== 'Off') pieces.push({ text: String(value), left, right, y, size: 10 });
  }
  page.cleanup();
  return { height: viewport.height, lines: joinIntoLines(pieces, page.pageNumber) };
}

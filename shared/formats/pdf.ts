// package.json maps this name to the host's or the extension's way of running `pdf/extract.ts` in a worker.
import { readPdfInWorker } from '#pdf-worker';
import { hashOf } from '../hash.ts';
import { PDF_START, startOf } from '../html/signatures.ts';
import { escapeHtml } from '../text/escape.ts';
import { type Conversion, generatedPage, type ReplyBody } from './format.ts';
import { PAGE_ATTRIBUTE } from './page-label.ts';
import type { PdfParagraph, UnreadableReason } from './pdf/pdf-text.ts';
import { withoutReflow } from './pdf/reflow.ts';

/** Short enough that a summary quotes them whole, before the checksum. */
const UNREADABLE_REASONS: Readonly<Record<UnreadableReason, string>> = {
  'no-text': 'A scan or PDF without text',
  partial: 'A PDF with unreadable parts',
  locked: 'A PDF locked by a password',
  damaged: 'A damaged PDF',
  'too-large': 'A PDF too long to read',
};

export async function convert({ bytes }: ReplyBody): Promise<Conversion> {
  const text = await readPdfInWorker(bytes);
  return {
    ...render(text.paragraphs, bytes, text.unreadable),
    async convertOlder(body): Promise<Conversion | undefined> {
      if (!PDF_START.test(startOf(body.bytes))) return undefined;
      const older = await readPdfInWorker(body.bytes);
      return render(withoutReflow(older, text), body.bytes, older.unreadable);
    },
  };
}

function render(paragraphs: readonly PdfParagraph[], bytes: Uint8Array, unreadable?: UnreadableReason): Conversion {
  const notice =
    unreadable &&
    `<p>${UNREADABLE_REASONS[unreadable]}, checksum ${hashOf(bytes).toString(16)}</p>
<p hidden>This file is compared byte for byte. <a href="#page=1">Open the original</a></p>`;
  const page = generatedPage(
    `<main class="document">${notice ?? ''}${paragraphs.map(renderParagraph).join('')}</main>`,
  );
  return {
    ...page,
    unreadable: unreadable && { what: UNREADABLE_REASONS[unreadable], hasSomeText: paragraphs.length > 0 },
  };
}

/** The link to the page is `hidden`, so that it is not compared. The style sheet shows it in the margin. */
function renderParagraph({ text, firstPage, lastPage, isHeading }: PdfParagraph): string {
  const pages = firstPage === lastPage ? `${firstPage}` : `${firstPage}–${lastPage}`;
  const tag = isHeading ? 'p class="large"' : 'p';
  const link = `<a hidden href="#page=${firstPage}" title="Open the original at this page">p. ${pages}</a>`;
  return `<${tag} ${PAGE_ATTRIBUTE}="${pages}">${link}${escapeHtml(text)}</p>\n`;
}

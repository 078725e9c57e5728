import { readPdfInWorker } from '#pdf-worker';
import { readSnapshot } from '../diff/read/content.ts';
import { PDF_START, startOf } from '../html/signatures.ts';
import type { Snapshot } from '../html/snapshot.ts';
import { percentDecoded } from '../net/address.ts';

/** A title comes early, and reading all of a large page for it would take gigabytes. */
const TITLE_BYTES = 500_000;
/** A PDF's first paragraph that is longer than this is no title. */
const PDF_TITLE_LENGTH = 120;

/** What a watch that has no name can be named after. Empty when the page has no title. */
export async function pageTitleOf(snapshot: Snapshot): Promise<string> {
  const { bytes } = snapshot;
  if (!PDF_START.test(startOf(bytes)))
    return (await readSnapshot({ ...snapshot, bytes: bytes.subarray(0, TITLE_BYTES) })).title;
  // Reading may fail on a limit, which must not fail the check that has just succeeded.
  const { paragraphs = [] } = (await readPdfInWorker(bytes).catch(() => undefined)) ?? {};
  const first = paragraphs.find(({ isHeading, firstPage }) => isHeading && firstPage === 1) ?? paragraphs[0];
  return first && first.text.length <= PDF_TITLE_LENGTH ? first.text : fileNameOf(snapshot.url);
}

function fileNameOf(url: string): string {
  const name = percentDecoded(new URL(url).pathname.split('/').at(-1) ?? '');
  return /\.pdf$/i.test(name) ? name : '';
}

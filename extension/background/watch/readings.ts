import { Trouble } from '../../../shared/trouble.ts';
import { findReading } from '../../../shared/watch/price/find-reading.ts';
import type { NumberSettings, Reading } from '../../../shared/watch/price/reading.ts';
import { getHistory } from '../../storage/watch/histories.ts';
import { loadSnapshot } from '../../storage/watch/snapshots.ts';
import { readWatchedTab } from './visits.ts';

const PRICE_MARKUP = /\s(?:class|id|itemprop|property|data-[\w-]{1,30})="[^"]{0,200}price|"(?:low)?price"\s*:/i;

/**
 * The price of the product that a tab shows. An article may name a sum too, so the page must also mark something up as a
 * price, or say whether it is in stock.
 */
export async function priceInTab({ tabId, url }: { tabId: number; url: string }): Promise<Reading | undefined> {
  const shown = await readWatchedTab(tabId, url);
  const reading = shown && (await findReading(shown, { track: 'price' }));
  if (!reading) return undefined;
  const isForSale = reading.value !== undefined && reading.availability !== undefined;
  return isForSale || PRICE_MARKUP.test(new TextDecoder().decode(shown.bytes)) ? reading : undefined;
}

/** What settings that are not saved yet would read in a watch's newest copy. */
export async function previewReading(request: { id: string; settings: NumberSettings }): Promise<Reading | undefined> {
  const newest = (await getHistory(request.id))?.versions.at(-1);
  if (!newest) throw new Trouble('version-gone', 'The number shows here after the first good check.');
  return findReading(await loadSnapshot(request.id, newest.at), request.settings);
}

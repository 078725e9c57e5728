import { readSnapshot, visibleText } from '../diff/read/content.ts';
import type { Rules } from '../diff/rules.ts';
import { decodePage } from '../html/decode.ts';
import { isHtmlType, type Snapshot } from '../html/snapshot.ts';
import { stripTags } from '../html/strip-tags.ts';
import { LIMITS } from '../limits.ts';
import { oneLine } from '../text/one-line.ts';

/** Scripts add a banner or a widget to most pages, which is not worth a tab. */
const MISSING_SHARE = 0.25;
const FEW_WORDS = 40;
const MUCH_TEXT = 200_000;

/** All numbers count as one word, since they may have changed between the two readings. */
async function wordsOf(snapshot: Snapshot, rules: Rules): Promise<string[]> {
  const text = visibleText(await readSnapshot(snapshot, rules)).replace(/\d+/g, '0');
  return text.match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Whether the page as it was fetched lacks what a tab shows. In picked regions, every word matters. */
export async function lacksWhatIsShown(fetched: Snapshot, shown: Snapshot, rules: Rules): Promise<boolean> {
  if (!isHtmlType(fetched.contentType) || !isHtmlType(shown.contentType)) return false;
  const known = new Set(await wordsOf(fetched, rules));
  const words = await wordsOf(shown, rules);
  const missing = words.filter((word) => !known.has(word)).length;
  return missing > (rules.only?.length ? 0 : words.length * MISSING_SHARE);
}

/** A page of scripts and few words may be a shell that they fill. */
export async function mayBeShell(fetched: Snapshot): Promise<boolean> {
  const { bytes, contentType } = fetched;
  const html = isHtmlType(contentType) ? decodePage(bytes, contentType).text : '';
  if (!/<script/i.test(html)) return false;
  // Reading all of a large page takes gigabytes, and this much text is no shell.
  if (bytes.length > LIMITS.largePageBytes && stripTags(html).length > MUCH_TEXT) return false;
  return (await wordsOf(fetched, {})).length < FEW_WORDS;
}

/** Pluck's test for a page that scripts drew. Banners and comments add some text too, but do not double it. */
export function hasDoubledText(fetched: Snapshot, shown: Snapshot): boolean {
  const lengthOf = ({ bytes, contentType }: Snapshot): number =>
    oneLine(stripTags(decodePage(bytes, contentType).text)).length;
  return lengthOf(shown) > 2 * lengthOf(fetched) + 40;
}

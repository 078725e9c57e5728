import { shorten } from '../../../../shared/text/format.ts';

/** The most source that the HTML Stream keeps. */
export const STREAM_LETTERS = 60_000;
/** A page counts as at least this long, which bounds their number. */
const MIN_PAGE_LETTERS = 200;

export interface StreamEntry {
  readonly url: string;
  readonly text: string;
}

/** The last of `pages` that fit the stream whole. Only a page that is too long by itself is cut. */
export function latestSources<Page>(pages: readonly Page[], read: (page: Page) => StreamEntry): StreamEntry[] {
  const taken: StreamEntry[] = [];
  let room = STREAM_LETTERS;
  for (const page of pages.toReversed()) {
    const entry = read(page);
    if (entry.text.length > STREAM_LETTERS && taken.length === 0)
      return [{ ...entry, text: shorten(entry.text, STREAM_LETTERS) }];
    room -= Math.max(entry.text.length, MIN_PAGE_LETTERS);
    if (room < 0) break;
    taken.unshift(entry);
  }
  return taken;
}

import { Trouble } from '../trouble.ts';
import { readBookmarkHtml, readBookmarkJson } from './bookmarks.ts';
import type { SavedLink } from './saved-link.ts';
import { readUrlLines } from './url-lines.ts';

/** The links of a bookmark file or a plain list, told apart by content. It throws when there are none. */
export function readLinkFile(text: string, source: string): SavedLink[] {
  const links = readerFor(text.trimStart())(text, source);
  if (links.length === 0) throw new Trouble('bad-file', `${source} holds no web addresses.`);
  return links;
}

function readerFor(start: string): (text: string, source: string) => SavedLink[] {
  if (start.startsWith('{')) return readBookmarkJson;
  return /^<(?!https?:)/i.test(start) ? readBookmarkHtml : readUrlLines;
}

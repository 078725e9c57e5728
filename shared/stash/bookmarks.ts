import { decodeHTML } from 'entities/decode';
import * as v from 'valibot';
import { scanTokens } from '../html/scan.ts';
import { attributeValue } from '../html/tag.ts';
import { oneLine } from '../text/one-line.ts';
import { Trouble } from '../trouble.ts';
import { linkAddress, type SavedLink } from './saved-link.ts';

type PartialLink = { -readonly [Field in keyof SavedLink]: string };

const ENDS_A_NOTE = new Set(['dt', 'dl', 'li', 'ul', 'hr']);

/** The HTML file that every browser exports, or any page of links. Its tags are never closed, so no tree is built. */
export function readBookmarkHtml(html: string): SavedLink[] {
  const links: PartialLink[] = [];
  const folders: string[] = [];
  const heading = { title: '' };
  let latest: PartialLink | undefined;
  let write: ((text: string) => void) | undefined;
  const into = <Field extends string>(target: Record<Field, string> | undefined, field: Field): void => {
    write = (text): void => {
      if (target) target[field] += text;
    };
  };
  scanTokens(html, {
    onStartTag(tag): void {
      if (ENDS_A_NOTE.has(tag.name)) write = undefined;
      if (tag.name === 'a') {
        const url = attributeValue(tag, 'href') ?? '';
        latest = { url, title: '', note: '', folder: folders.at(-1) ?? '' };
        links.push(latest);
        into(latest, 'title');
      } else if (tag.name === 'h3') {
        latest = undefined;
        heading.title = '';
        into(heading, 'title');
      } else if (tag.name === 'dd') into(latest, 'note');
      else if (tag.name === 'dl') {
        folders.push(heading.title || (folders.at(-1) ?? ''));
        heading.title = '';
      }
    },
    onEndTag(name): void {
      if (name === 'dl') folders.pop();
      if (['a', 'h3', 'dd', 'dl'].includes(name)) write = undefined;
    },
    onText(start, end, rawElement): void {
      if (!rawElement) write?.(decodeHTML(html.slice(start, end).replace(/\r\n?/g, '\n')));
    },
  });
  return links.flatMap(toSavedLinks);
}

const text = v.fallback(v.string(), '');
/** Chromium says `name` and `url`, Firefox `title` and `uri`. */
const jsonNode = v.object({
  name: v.optional(text, ''),
  title: v.optional(text, ''),
  url: v.optional(text, ''),
  uri: v.optional(text, ''),
  children: v.optional(v.array(v.unknown()), []),
  roots: v.optional(v.record(v.string(), v.unknown()), {}),
});

/** Chromium's `Bookmarks` file, or a JSON backup from Firefox. */
export function readBookmarkJson(json: string, source: string): SavedLink[] {
  const root = v.safeParse(v.pipe(v.string(), v.parseJson()), json);
  if (!root.success) throw new Trouble('bad-file', `${source} is not a bookmark file, or it is damaged.`);
  const links: SavedLink[] = [];
  const pending = [{ data: root.output, folder: '' }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const node = v.safeParse(jsonNode, next.data);
    if (!node.success) continue;
    const { name, title, url, uri, children, roots } = node.output;
    links.push(...toSavedLinks({ url: url || uri, title: name || title, note: '', folder: next.folder }));
    for (const data of [...Object.values(roots), ...children].reverse()) pending.push({ data, folder: name || title });
  }
  return links;
}

/** Nothing for bookmarklets and the browser's own pages. */
function toSavedLinks({ url: written, title, note, folder }: SavedLink): SavedLink[] {
  const url = linkAddress(written);
  return url ? [{ url, title: oneLine(title), note: note.trim(), folder: oneLine(folder) }] : [];
}

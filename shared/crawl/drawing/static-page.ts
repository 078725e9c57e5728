import type { Snapshot } from '../../html/snapshot.ts';
import type { Edit } from '../../html/splice.ts';
import { attributeKeyword, type Tag } from '../../html/tag.ts';
import { byteViewOf, spliceBytes } from '../../links/byte-view.ts';
import { readLinks } from '../../links/find-links.ts';
import { scanLinkTags } from '../../links/link-tags.ts';
import type { PagePart } from '../parts.ts';
import type { CrawledDocument } from '../visit.ts';
import type { DrawingOptions } from './options.ts';

/** A page that the server drew, as it reads from disk. For a copy of the `site`, its scripts are still saved. */
export function documentWithoutScripts(
  { snapshot: source, page }: CrawledDocument,
  requested: readonly PagePart[],
  goal: DrawingOptions['goal'],
): CrawledDocument {
  const snapshot = withoutScripts({ ...source, bytes: page.bytes });
  const stripped = readLinks(snapshot);
  const kept = new Set(stripped.links.map(({ url }) => url));
  const removed = page.links.filter(({ url, needed }) => goal === 'site' && needed && !kept.has(url));
  return { snapshot, page: stripped, drawing: { holds: 'stripped', source, parts: [...removed, ...requested] } };
}

/** The page without its scripts, and without what only they would use. */
export function withoutScripts(snapshot: Snapshot): Snapshot {
  const { source, bytes } = byteViewOf(snapshot);
  const edits: Edit[] = [];
  scanLinkTags(source, false, (tag) => {
    if (tag.name === 'script') {
      const end =
        tag.content === undefined ? tag.end : source.indexOf('>', tag.end + tag.content.length) + 1 || source.length;
      if (attributeKeyword(tag, 'type') !== 'application/ld+json') edits.push({ start: tag.start, end, text: '' });
    } else if (tag.name !== 'link') {
      for (const { name, start, end } of tag.attributes)
        if (/^on[a-z]{3}/.test(name)) edits.push({ start, end, text: '' });
    } else if (loadsForScripts(tag)) edits.push({ start: tag.start, end: tag.end, text: '' });
    // Any other link keeps its handler, which is how a style sheet that loads late is switched on.
  });
  return { ...snapshot, bytes: spliceBytes(bytes, edits) };
}

function loadsForScripts(link: Tag): boolean {
  const rel = attributeKeyword(link, 'rel');
  return /modulepreload|prefetch/.test(rel) || (rel === 'preload' && /script|fetch/.test(attributeKeyword(link, 'as')));
}

/** Markup that waits for a script: to fade it in, to put a streamed piece in its place, or to load its picture. */
const AWAITS_SCRIPT =
  /style="[^"]{0,500}opacity: ?0(?![.\d])|<div hidden(?:="")? id=|\s\w+-cloak\b|<img\b(?![^>]{0,2000}\ssrc=["']?(?!["']|data:))/g;
const STYLE_ELEMENT = /<style\b/g;
const countIn = (source: string, pattern: RegExp): number => source.match(pattern)?.length ?? 0;

export function awaitsScripts(source: string): boolean {
  return countIn(source, AWAITS_SCRIPT) > 0;
}

/** Whether scripts have revealed or styled something, even if the text is the same. */
export function showsMore(drawn: string, fetched: string): boolean {
  return (
    countIn(drawn, AWAITS_SCRIPT) < countIn(fetched, AWAITS_SCRIPT) ||
    countIn(drawn, STYLE_ELEMENT) > countIn(fetched, STYLE_ELEMENT)
  );
}

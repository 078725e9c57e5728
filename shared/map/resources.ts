import type { Snapshot } from '../html/snapshot.ts';
import { type Link, readLinks } from '../links/find-links.ts';
import { linkAddress } from '../stash/saved-link.ts';
import { ignoreTest } from './ignore.ts';

/** An address is of the first kind that fits the way the page uses it, or else its ending. */
const KINDS: readonly (readonly [name: string, uses: readonly Link['kind'][], endings?: string])[] = [
  ['Images', ['image'], 'png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?'],
  ['Mail addresses', ['mail']],
  ['Media', ['media'], 'mp[34]|m4[av]|og[agv]|opus|wav|flac|aiff?|au|midi?|ram?|webm|mov|avi|mkv|mpe?g|swf|dcr'],
  ['Documents', [], 'pdf|txt|md|rtf|ps|epub|csv|od[tsp]|docx?|xlsx?|pptx?'],
  ['Downloads', ['file'], 'zip|t?gz|bz2|xz|zst|7z|rar|tar|sit|hqx|exe|msi|dmg|iso|deb|rpm|apk|jar'],
  ['Styles and fonts', ['style', 'font']],
  ['Scripts', ['script', 'module']],
  ['Pages', ['page', 'frame']],
  ['Other', ['other']],
];
const endings = KINDS.map(([, , list]) =>
  list ? new RegExp(`^https?://[^/]+/[^?]*\\.(?:${list})(?:\\?|$)`, 'i') : undefined,
);

export interface ResourceGroup {
  readonly kind: string;
  readonly urls: readonly string[];
}

export interface Resources {
  readonly groups: readonly ResourceGroup[];
  /** How many addresses IGNORE.TXT left out. */
  readonly ignored: number;
}

/** All that a page refers to, once each and by kind. `ignore` has the lines of IGNORE.TXT. */
export function resourcesOf(snapshot: Snapshot, ignore: readonly string[] = []): Resources {
  const ignores = ignoreTest(ignore);
  const ignored = new Set<string>();
  const groups = KINDS.map(([kind]) => ({ kind, urls: new Set<string>() }));
  for (const link of readLinks(snapshot).links) {
    const url = linkAddress(link.url);
    if (url && ignores(url)) ignored.add(url);
    if (!url || ignored.has(url)) continue;
    const byEnding =
      link.kind === 'page' || link.kind === 'file' ? endings.findIndex((ending) => ending?.test(url)) : -1;
    groups[byEnding >= 0 ? byEnding : KINDS.findIndex(([, uses]) => uses.includes(link.kind))]?.urls.add(url);
  }
  return {
    groups: groups.flatMap(({ kind, urls }) => (urls.size > 0 ? { kind, urls: [...urls] } : [])),
    ignored: ignored.size,
  };
}

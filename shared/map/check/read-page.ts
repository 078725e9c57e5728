import { type Anchor, anchorAt, type LinkKind, type PageLinks, plainText } from '../../links/find-links.ts';
import type { ReferenceRange } from '../../links/reference.ts';
import { isWebUrl } from '../../net/address.ts';
import { shorten } from '../../text/format.ts';
import type { LabelledLink, PageResult } from '../site-map.ts';
import { anchorNameOf, anchorNamesOf, danglingAnchorsOf, hasScripts, textOf } from './anchors.ts';

const LABEL_LENGTH = 120;
const TAG_LENGTH = 2000;
/** The click never reaches the address, or reaches it with another method than GET. */
const TAKEN_OVER = new RegExp(
  [
    `\\sonclick\\s*=\\s*(?:"[^"]*|'[^']*)(?:\\breturn\\s+(?!true|confirm)|preventDefault)`,
    `click\\.prevent|\\s(?:data-(?:turbo-)?method|data-remote|(?:data-)?hx-(?:get|post|put|patch|delete))\\s*=`,
    // Cloudflare's script turns these into mail addresses.
    '/cdn-cgi/l/email-protection',
    // A script fills in a template's placeholder.
    `\\shref\\s*=\\s*["'][^"']*(?:\\{\\{|\\$\\{|<%)`,
  ].join('|'),
  'i',
);
/** With one of these, a link to a fragment is a control, such as a tab. */
const CONTROL = /\s(?:on\w+|data-[\w-]+|aria-(?:controls|expanded|haspopup))\s*=|\srole\s*=\s*["']?(?:button|tab)/i;
const LABEL_ATTRIBUTE = /\s(?:alt|aria-label|title)\s*=\s*(?:"([^"]+)|'([^']+)|([^\s"'>]+))/i;

export interface PageContext {
  readonly url: string;
  /** Images, styles and the like count as links. */
  readonly needs: boolean;
  /** Its headers have browsers load `http:` parts over HTTPS. */
  readonly upgrades: boolean;
  /** The one spelling under which the crawl knows an address. */
  knownAs(url: string): string;
  /** It has been read, so no report will need the words of a link to it. */
  works?(url: string): boolean;
}

/** What a link check keeps of a page. */
export function readPage(page: PageLinks, { url, needs, upgrades, knownAs, works }: PageContext): Partial<PageResult> {
  const labels = new Map<string, string>();
  const fragments = new Map<string, string>();
  const needed: Record<string, LinkKind> = {};
  const plain = new Set<string>();
  const isScripted = hasScripts(page);
  function addFragment(target: string, fragment: string, anchor: Anchor): void {
    const isControl = TAKEN_OVER.test(anchor.tag) || (isScripted && target === url && CONTROL.test(anchor.tag));
    if (!isControl) fragments.set(target + fragment, labelOf(anchor, page));
  }

  for (const link of page.links) {
    const { kind, reference } = link;
    if (!(kind === 'page' || kind === 'frame' || (needs && link.needed)) || !isWebUrl(link.url)) continue;
    const target = knownAs(link.url);
    if (link.needed) needed[target] = kind;
    const isSettled = works?.(target) ?? false;
    if (isSettled) {
      labels.set(target, '');
      plain.add(target);
    }
    for (const range of [reference, ...(reference.repeats ?? [])]) {
      const fragment = range === reference ? link.fragment : fragmentAfter(range, page);
      const hasNewFragment =
        fragment !== '' && kind === 'page' && !fragments.has(target + fragment) && anchorNameOf(fragment) !== '';
      if (!hasNewFragment && (isSettled || (labels.get(target) && plain.has(target)))) continue;
      const anchor = anchorOf(page, link.url, range);
      if (!isSettled && !labels.get(target)) labels.set(target, labelOf(anchor, page));
      if (!plain.has(target) && !reference.isGuessed && !TAKEN_OVER.test(anchor.tag)) plain.add(target);
      if (hasNewFragment) addFragment(target, fragment, anchor);
    }
  }
  const anchors = anchorNamesOf(page, isScripted);
  for (const anchor of anchors ? danglingAnchorsOf(page, anchors) : []) addFragment(url, anchor.url, anchor);
  return {
    links: [...labels.keys()],
    labels: [...labels.values()],
    needs: needed,
    anchors: anchors && [...anchors],
    fragments: unlessEmpty([...fragments]),
    insecure: url.startsWith('https:') && !upgrades ? unlessEmpty(insecureParts(page)) : undefined,
    scripted: unlessEmpty([...labels.keys()].filter((target) => !plain.has(target))),
  };
}

/** Scripts of other sites find lines and comments by fragments that name no element, and cannot be looked into. */
export function outsideAnchors(page: PageLinks): string[] | undefined {
  const names = hasScripts(page) ? undefined : anchorNamesOf(page, false);
  return names && [...names];
}

/** Of a tag with thousands of addresses, only the part near this one is read. */
function anchorOf(page: PageLinks, url: string, { tagAt, start, end }: ReferenceRange): Anchor {
  return anchorAt(page, url, { tagAt: tagAt === undefined ? undefined : Math.max(tagAt, start - TAG_LENGTH), end });
}

/** A repeated anchor's range ends before its fragment, inside double quotes. */
function fragmentAfter({ end }: ReferenceRange, page: PageLinks): string {
  return page.source[end] === '#' ? textOf(page.source.slice(end, page.source.indexOf('"', end)), page) : '';
}

function labelOf({ tag, label }: Anchor, page: PageLinks): string {
  const match = label ? undefined : LABEL_ATTRIBUTE.exec(tag);
  return shorten(match ? plainText(match[1] ?? match[2] ?? match[3] ?? '', page) : label, LABEL_LENGTH);
}

function insecureParts(page: PageLinks): LabelledLink[] {
  const parts = page.links.filter(
    ({ url, kind, needed }) => needed && kind !== 'page' && url.startsWith('http:') && !isLoopback(url),
  );
  if (parts.length === 0 || /<meta[^>]{0,500}upgrade-insecure-requests/i.test(page.source)) return [];
  return [...new Map(parts.map(({ url, reference }) => [url, labelOf(anchorOf(page, url, reference), page)]))];
}

/** Browsers trust this machine without HTTPS. */
function isLoopback(url: string): boolean {
  return /^(?:127\.[\d.]+|\[::1\]|(?:.*\.)?localhost)$/.test(new URL(url).hostname);
}

function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

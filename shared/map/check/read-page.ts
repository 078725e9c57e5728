import { type Anchor, anchorAt, type Link, type LinkKind, type PageLinks, plainText } from '../../links/find-links.ts';
import type { ReferenceRange } from '../../links/reference.ts';
import { isWebUrl } from '../../net/address.ts';
import { shorten } from '../../text/format.ts';
import { unlessEmpty } from '../../unless-empty.ts';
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

type PageReading = Pick<PageResult, 'links' | 'labels' | 'needs' | 'anchors' | 'fragments' | 'insecure' | 'scripted'>;

/** All of a page's links to one address. */
interface Target {
  readonly url: string;
  /** It works, so only the links to its fragments need a look at their markup. */
  readonly isSettled: boolean;
  label: string;
  /** A click goes there without a script. */
  isPlain: boolean;
}

/** What has been read of a page so far. */
interface Findings {
  readonly page: PageLinks;
  readonly context: PageContext;
  readonly isScripted: boolean;
  readonly targets: Map<string, Target>;
  /** The label of each address with a fragment. */
  readonly fragments: Map<string, string>;
  readonly needed: Map<string, LinkKind>;
}

/** What a link check keeps of a page. */
export function readPage(page: PageLinks, context: PageContext): PageReading {
  const { url, upgrades } = context;
  const isScripted = hasScripts(page);
  const found: Findings = { page, context, isScripted, targets: new Map(), fragments: new Map(), needed: new Map() };
  readTargets(found);
  const anchors = anchorNamesOf(page, isScripted);
  for (const anchor of anchors ? danglingAnchorsOf(page, anchors) : []) addFragment(found, url, anchor.url, anchor);
  const targets = [...found.targets.values()];
  return {
    links: [...found.targets.keys()],
    labels: targets.map(({ label }) => label),
    needs: Object.fromEntries(found.needed),
    anchors: anchors && [...anchors],
    fragments: unlessEmpty([...found.fragments]),
    insecure: url.startsWith('https:') && !upgrades ? unlessEmpty(insecureParts(page)) : undefined,
    scripted: unlessEmpty(targets.filter(({ isPlain }) => !isPlain).map((target) => target.url)),
  };
}

function readTargets(found: Findings): void {
  const { page, context, targets, needed } = found;
  for (const link of page.links) {
    const { kind, reference } = link;
    if (!(kind === 'page' || kind === 'frame' || (context.needs && link.needed)) || !isWebUrl(link.url)) continue;
    const url = context.knownAs(link.url);
    const isSettled = context.works?.(url) ?? false;
    const target = targets.get(url) ?? { url, isSettled, label: '', isPlain: isSettled };
    targets.set(url, target);
    if (link.needed) needed.set(url, kind);
    readAnchor(found, target, link, reference);
    for (const range of reference.repeats ?? []) readAnchor(found, target, link, range);
  }
}

/** Looks at the markup only while something about the target is still unknown. */
function readAnchor(found: Findings, target: Target, link: Link, range: ReferenceRange): void {
  const { page, fragments } = found;
  const fragment = range === link.reference ? link.fragment : fragmentAfter(range, page);
  const hasNewFragment =
    fragment !== '' && link.kind === 'page' && !fragments.has(target.url + fragment) && anchorNameOf(fragment) !== '';
  if (!hasNewFragment && (target.isSettled || (target.label && target.isPlain))) return;
  const anchor = anchorOf(page, link.url, range);
  if (!target.isSettled) target.label ||= labelOf(anchor, page);
  target.isPlain ||= !link.reference.isGuessed && !TAKEN_OVER.test(anchor.tag);
  if (hasNewFragment) addFragment(found, target.url, fragment, anchor);
}

function addFragment(found: Findings, url: string, fragment: string, anchor: Anchor): void {
  const { page, context, isScripted, fragments } = found;
  const isControl = TAKEN_OVER.test(anchor.tag) || (isScripted && url === context.url && CONTROL.test(anchor.tag));
  if (!isControl) fragments.set(url + fragment, labelOf(anchor, page));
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

import { decodeHTML } from 'entities/decode';
import { getOrCreate } from '../get-or-create.ts';
import { endsElement, isEmptyElement } from '../html/open-elements.ts';
import { scanTokens } from '../html/scan.ts';
import type { Snapshot } from '../html/snapshot.ts';
import { attributeKeyword, attributeValue, type Tag } from '../html/tag.ts';
import { LIMITS } from '../limits.ts';
import { type Fetcher, readStart } from '../net/fetcher.ts';
import { summarizePage } from '../obstacles/page-summary.ts';
import { decodeIfHtml } from '../obstacles/reply-summary.ts';
import { isMainContent, type Zone, zoneOf } from '../obstacles/zones.ts';
import { HOUR } from '../text/duration.ts';
import { oneLine } from '../text/one-line.ts';
import { SIGNS, type Sign } from './choice.ts';
import { PLACEHOLDER_TEXT } from './wording.ts';

interface PageSigns {
  readonly sign?: Sign;
  /** The addresses of the page's scripts, as they are written. */
  readonly scripts: readonly string[];
  /** It has a script, inline or not, other than analytics. */
  readonly hasScripts?: boolean;
}

/** JSON-LD is data, and runs nothing. */
const SCRIPT = /<script(?! type="application\/ld\+json")/i;
const RUNS = /^(?:|module|(?:text|application)\/(?:java|ecma)script)$/;
const FETCHES = /\bfetch\s*\(|XMLHttpRequest|\$\.(?:ajax|get|getJSON|post)\b|\baxios\b|new (?:EventSource|WebSocket)\b/;
const WRITES =
  /\.(?:innerHTML|innerText|textContent)\s*\+?=[^=]|document\.write|insertAdjacentHTML|attachShadow|replaceChildren|\bimport[\s({]/;
const LEAVES = /\blocation(?:\.href)?\s*=[^=]|\blocation\.(?:replace|assign)\(/;
/** Analytics and tag managers draw nothing. */
const ANALYTICS = /analytics|googletagmanager|gtag|plausible|matomo|piwik|umami|fathom|beacon|pixel/i;
const ALWAYS_FILLED = /^(?:main|article|ul|ol|dl|table|tbody|\w+-[\w-]+)$/;
const MAY_BE_FILLED = /^(?:div|section|p|pre|h[1-6]|span|b|strong|td|dd|output)$/;
const INLINE = /^(?:a|span|b|strong|i|em|label)$/;
const MOUNT_NAME = /(?<![a-z])(?:js|app|root|mount|results?|list|content|widget|prices?|stock|feed|items)(?![a-z])/;
const MOUNT_ATTRIBUTE =
  /^(?:id$|(?:hx|x|v|ng)-|data-(?:\w+-)*(?:src|url|endpoint|bind|component|controller|widget|props|price|stock)$)/;
const NO_CONTENT_NAME = /modal|overlay|backdrop|announcer|notification|toast|config|\b(?:target|anchor|top)\b/;
const BUSY_NAME = /spinner|skeleton|shimmer/;
/** The most prose that a shell has beside a placeholder: a line that says what will come. */
const SHELL_PROSE = 100;
const SHELL_LINKS = 200;

export const isAnalytics = (addressOrCode: string): boolean => ANALYTICS.test(addressOrCode);

function mayBeMount(tag: Tag, followsText: boolean): boolean {
  if (attributeKeyword(tag, 'aria-hidden') === 'true' || /icon|announcer/.test(tag.name)) return false;
  if (ALWAYS_FILLED.test(tag.name)) return true;
  // An empty span at the start of a line is the target of a link.
  if (!MAY_BE_FILLED.test(tag.name) || (INLINE.test(tag.name) && !followsText)) return false;
  if (NO_CONTENT_NAME.test(`${attributeKeyword(tag, 'id')} ${attributeKeyword(tag, 'class')}`)) return false;
  const isAddressed = tag.attributes.some(({ name }) => MOUNT_ATTRIBUTE.test(name));
  return isAddressed || MOUNT_NAME.test(attributeKeyword(tag, 'class'));
}

/** Looks for signs in a page as it was fetched. It builds no tree, and a page without scripts is not even scanned. */
export function signsOf(snapshot: Snapshot): PageSigns {
  const html = decodeIfHtml(snapshot);
  return SCRIPT.test(html) ? scan(html, true) : { scripts: [] };
}

/** `trustsNames` says whether an id or class such as `sidebar` marks boilerplate. */
function scan(html: string, trustsNames: boolean): PageSigns {
  const scripts: string[] = [];
  let boilerplateProse = 0;
  let hasWaitingHeading = false;
  const open: { name: string; zone: Zone; filledAt: number | undefined; isMain: boolean }[] = [];
  const found = { code: false, script: false, mount: false, placeholder: false, emptyMain: false, leaves: false };
  let [prose, links, objects, filled, followsText] = [0, 0, 0, 0, false];

  function closeFrom(depth: number): void {
    for (const { name, filledAt, isMain } of open.splice(depth)) {
      found.mount ||= filledAt === filled;
      found.emptyMain ||= filledAt === filled && isMain;
      followsText &&= INLINE.test(name);
    }
  }
  function addScript(tag: Tag): void {
    const [source, code = ''] = [attributeValue(tag, 'src'), tag.content];
    if (!RUNS.test(attributeKeyword(tag, 'type')) || ANALYTICS.test(source ?? (code.length < 1000 ? code : ''))) return;
    found.code = true;
    if (source) scripts.push(source);
    else found.script ||= FETCHES.test(code) || WRITES.test(code);
    found.leaves ||= LEAVES.test(code);
  }
  scanTokens(html, {
    skip: (offset) => (open.length > LIMITS.nesting ? html.length : offset),
    onStartTag(tag): void {
      const { name } = tag;
      if (name === 'script') addScript(tag);
      while (endsElement(name, open.at(-1)?.name ?? '')) closeFrom(open.length - 1);
      const zone = zoneOf(tag, open.at(-1)?.zone ?? 'prose', true, trustsNames);
      const isContent = zone === 'prose' || zone === 'heading' || zone === 'form';
      followsText &&= INLINE.test(name) || name === 'td' || name === 'dd';
      if (/^(?:img|svg|i?frame|video|input|select)$/.test(name)) filled++;
      if (isContent && /^(?:img|i?frame|video)$/.test(name)) objects++;
      found.placeholder ||=
        isContent && (attributeKeyword(tag, 'aria-busy') === 'true' || BUSY_NAME.test(attributeKeyword(tag, 'class')));
      if (isEmptyElement(tag)) return;
      const filledAt = isContent && mayBeMount(tag, followsText) ? filled : undefined;
      open.push({ name, zone, filledAt, isMain: isMainContent(tag) && name !== 'article' });
    },
    onEndTag(name): void {
      const depth = open.findLastIndex((element) => element.name === name);
      if (depth >= 0) closeFrom(depth);
    },
    onText(start, end): void {
      const zone = open.at(-1)?.zone ?? 'prose';
      const text = zone === 'hidden' || zone === 'title' ? '' : html.slice(start, end).trim();
      if (!text || text === '&nbsp;') return;
      filled++;
      followsText = true;
      if (zone === 'boilerplate' && text.length > SHELL_PROSE) boilerplateProse += text.length;
      if (zone === 'link') links += text.length;
      if (zone === 'link' || zone === 'boilerplate') return;
      const isCode = open.some(({ name }) => name === 'pre' || name === 'code');
      const isPlaceholder =
        text.length < 100 && !isCode && (PLACEHOLDER_TEXT.test(oneLine(decodeHTML(text))) || text.includes('{{'));
      if (isPlaceholder && zone === 'heading' && /^\p{L}+$/u.test(text)) hasWaitingHeading = true;
      else if (isPlaceholder) found.placeholder = true;
      else if (zone !== 'heading') prose += text.length;
    },
  });
  closeFrom(0);
  if (!found.code) return { scripts };
  // All the prose seems to be boilerplate when a wrapper is called `has-sidebar`.
  if (trustsNames && boilerplateProse > 10 * Math.max(prose, SHELL_PROSE)) return scan(html, false);
  // In a long page, a heading of the one word "Loading" names a section.
  found.placeholder ||= hasWaitingHeading && prose < 10 * SHELL_PROSE;
  found.script ||= found.leaves && prose <= SHELL_PROSE;
  found.mount ||= prose + links + objects === 0;
  const hasLittle = links < SHELL_LINKS && (found.placeholder ? prose <= SHELL_PROSE : prose + objects === 0);
  const shell = (found.emptyMain && prose < 10 * SHELL_PROSE) || (hasLittle && (found.placeholder || found.mount));
  return { scripts, hasScripts: true, sign: SIGNS.find((sign) => ({ ...found, shell })[sign]) };
}

/** A long article is worth watching though its comments could not be drawn. */
export function isShort(snapshot: Snapshot): boolean {
  return !summarizePage(decodeIfHtml(snapshot)).isLong;
}

const MAX_SCRIPTS = 4;
/** Every larger script is a library or a bundle, which can fetch whether the page does or not. */
const SMALL_SCRIPT_BYTES = 30_000;
const MAX_REMEMBERED = 1000;
/** The pages of a site share their scripts, which are read once in a while. */
const remembered = { since: 0, scripts: new Map<string, Promise<boolean>>() };

/** Whether one of the site's own small scripts fetches something. This costs requests, so it is the last sign to try. */
export async function hasFetchingScript({ scripts }: PageSigns, pageUrl: string, fetcher: Fetcher): Promise<boolean> {
  if (Date.now() - remembered.since > HOUR || remembered.scripts.size > MAX_REMEMBERED)
    Object.assign(remembered, { since: Date.now(), scripts: new Map() });
  async function fetches(url: string): Promise<boolean> {
    const reply = await fetcher({ url, mayFollow: () => false });
    const bytes = await readStart(reply, SMALL_SCRIPT_BYTES);
    return reply.status === 200 && bytes.length < SMALL_SCRIPT_BYTES && FETCHES.test(new TextDecoder().decode(bytes));
  }
  const own = scripts.flatMap((source) => {
    const url = URL.parse(source, pageUrl);
    return url?.origin === URL.parse(pageUrl)?.origin && url ? url.href : [];
  });
  const answers = own
    .slice(-MAX_SCRIPTS)
    .map((url) => getOrCreate(remembered.scripts, url, () => fetches(url).catch(() => false)));
  return (await Promise.all(answers)).includes(true);
}

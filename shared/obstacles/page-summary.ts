import { decodeHTML } from 'entities/decode';
import { endsElement, isEmptyElement } from '../html/open-elements.ts';
import { type PageRefresh, parseRefresh } from '../html/refresh.ts';
import { scanTokens } from '../html/scan.ts';
import { attributeKeyword, attributeValue, type Tag } from '../html/tag.ts';
import { LIMITS } from '../limits.ts';
import { oneLine } from '../text/one-line.ts';
import { isMainContent, type Zone, zoneOf } from './zones.ts';

/** What tells an obstacle from content. The "body" is the page without its header, menus, sidebars and footer. */
export interface PageSummary {
  /** Reading stopped early, so the rest describes only the top of the page. */
  isLong: boolean;
  title: string;
  /** All visible text. */
  text: string;
  /** The body's headings. */
  headings: { text: string; readonly level: number; readonly proseBefore: number }[];
  /** The body's text outside links, headings and forms. */
  prose: string;
  /** The body's paragraphs that hold any prose, with their links. */
  paragraphs: string[];
  /** All the body's text, a block to a line. */
  lines: string[];
  /** How much text the body has in links, labels and buttons. */
  linkLength: number;
  /** Visible fields in the body. */
  fields: number;
  /** Those of them with `autocomplete="username"`. */
  userFields: number;
  /** Where the body's links and forms lead. */
  targets: string[];
  refresh?: PageRefresh;
  /** The addresses of the body's visible frames, and the page's `<base>`. */
  frames: string[];
  base?: string;
  /** Visible password fields anywhere, and those of them that are in the body. */
  passwords: number;
  bodyPasswords: number;
  headingAfterPassword: boolean;
  /** Images, frames, players or fields. */
  objects: number;
}

/** A page with more prose than this is content, whatever else it holds. */
const LONG_PROSE = 3000;
/** Longer than any item of a menu. */
const SENTENCE_LENGTH = 80;
const MAIN = /<main[\s>]|role=["']?main\b/;
const TITLE = /<title[^<>]*>[^<]*<\/title>/i;
const REFRESH = /<meta\s[^<>]{0,200}refresh[^<>]{0,500}>/i;

const OBJECTS = /^(?:img|svg|i?frame|video|audio|embed|object|input|select|textarea)$/;
const FIELDS = /^(?:input|select|textarea)$/;
const INLINE = /^(?:a|b|i|u|em|strong|span|font|small|button)$/;

/** Frames of no size are counters and trackers. */
function frameSource(tag: Tag): string | undefined {
  if (tag.name !== 'frame' && tag.name !== 'iframe') return undefined;
  return /^[01]$/.test(attributeKeyword(tag, 'width') || attributeKeyword(tag, 'height'))
    ? undefined
    : attributeValue(tag, 'src');
}

/**
 * Reads until the page proves long, or has `enough` prose. Where it marks its main content, all else is boilerplate, which
 * is not parsed at all when the main content is long.
 */
export function summarizePage(html: string, enough: number = LONG_PROSE): PageSummary {
  const mark = html.search(MAIN);
  if (mark < 0) return summarize(html, enough, 'prose');
  const start = Math.max(0, html.lastIndexOf('<', mark));
  const end = html.startsWith('<main', start) ? html.indexOf('</main>', start) : -1;
  const main = summarize(html.slice(start, end < 0 ? undefined : end), enough, 'boilerplate');
  if (!main.isLong) return summarize(html, enough, main.lines.length > 0 ? 'boilerplate' : 'prose');
  const head = [TITLE, REFRESH].map((tag) => tag.exec(html.slice(0, start))?.[0] ?? '').join('');
  const { title, refresh } = summarize(head, enough, 'boilerplate');
  return { ...main, title, refresh };
}

function summarize(html: string, enough: number, outermost: Zone, trustsNames = true): PageSummary {
  const page: PageSummary = {
    isLong: false,
    title: '',
    text: '',
    headings: [],
    prose: '',
    paragraphs: [],
    lines: [],
    frames: [],
    linkLength: 0,
    fields: 0,
    userFields: 0,
    targets: [],
    passwords: 0,
    bodyPasswords: 0,
    headingAfterPassword: false,
    objects: 0,
  };
  const open: { name: string; zone: Zone }[] = [];
  let mainDepth = Infinity;
  let line = '';
  let boilerplateProse = 0;
  let bodyLength = 0;
  let proseLength = 0;
  let paragraph = { text: '', proseBefore: 0 };
  const endParagraph = (): void => {
    if (proseLength > paragraph.proseBefore) page.paragraphs.push(oneLine(paragraph.text));
    paragraph = { text: '', proseBefore: proseLength };
    if (line.trim()) page.lines.push(oneLine(line));
    line = '';
  };
  // All the prose seems to be boilerplate when a wrapper is called `sticky-header`, or `<main>` holds only the heading.
  const isMisnamed = (): boolean =>
    trustsNames && boilerplateProse > LONG_PROSE && bodyLength === 0 && page.fields === 0;
  const closeFrom = (depth: number): void => {
    if (open.splice(depth).some(({ name }) => !INLINE.test(name))) endParagraph();
    if (depth <= mainDepth) mainDepth = Infinity;
  };
  scanTokens(html, {
    skip: (offset) => (page.isLong || isMisnamed() ? html.length : offset),
    onStartTag(tag): void {
      const { name } = tag;
      while (endsElement(name, open.at(-1)?.name ?? '')) closeFrom(open.length - 1);
      const parent = open.at(-1)?.zone ?? outermost;
      // An SVG icon has a title too.
      const zone =
        name === 'title' && page.objects > 0 ? 'hidden' : zoneOf(tag, parent, open.length > mainDepth, trustsNames);
      if (!isEmptyElement(tag)) {
        if (isMainContent(tag)) mainDepth = Math.min(mainDepth, open.length);
        page.isLong ||= open.push({ name, zone }) > LIMITS.nesting;
      }
      if (!INLINE.test(name)) endParagraph();
      if (name === 'base') page.base ??= attributeValue(tag, 'href');
      if (zone !== 'hidden') addElement(page, tag, zone);
      if (zone === 'heading' && parent !== 'heading') {
        page.headings.push({ text: '', level: Number(name[1]), proseBefore: bodyLength });
        page.headingAfterPassword ||= page.bodyPasswords > 0;
      }
    },
    onEndTag(name): void {
      const depth = open.findLastIndex((element) => element.name === name);
      if (depth >= 0) closeFrom(depth);
      else if (name === 'p' || name === 'br') endParagraph();
    },
    onText(start, end, rawElement): void {
      const zone = open.at(-1)?.zone ?? outermost;
      if (zone === 'hidden' || rawElement === 'iframe') return;
      const decoded = decodeHTML(html.slice(start, end));
      if (zone === 'title') {
        page.title += decoded;
        return;
      }
      const text = decoded.replace(/\s{2,}|[^\S ]/g, ' ');
      page.text += text;
      if (zone !== 'boilerplate') line += text;
      else if (text.length > SENTENCE_LENGTH) boilerplateProse += text.length;
      const heading = zone === 'heading' && page.headings.at(-1);
      if (heading) heading.text += text;
      if (zone === 'prose') page.prose += text;
      if (zone === 'prose' || zone === 'link') paragraph.text += text;
      if (zone === 'link') page.linkLength += text.trim().length;
      if (zone === 'prose' || zone === 'form') bodyLength += text.trim().length;
      if (zone === 'prose') proseLength += text.trim().length;
      page.isLong ||= bodyLength > Math.max(enough, LONG_PROSE) || proseLength >= enough;
    },
  });
  if (isMisnamed()) return summarize(html, enough, 'prose', false);
  endParagraph();
  for (const heading of page.headings) heading.text = oneLine(heading.text);
  return { ...page, title: oneLine(page.title), text: oneLine(page.text), prose: oneLine(page.prose) };
}

/** Notes a visible element that is a refresh, an object, a field, a frame or a link. */
function addElement(page: PageSummary, tag: Tag, zone: Zone): void {
  const { name } = tag;
  if (name === 'meta' && attributeKeyword(tag, 'http-equiv') === 'refresh')
    page.refresh = parseRefresh(attributeValue(tag, 'content'));
  const type = name === 'input' && attributeKeyword(tag, 'type');
  if (type === 'hidden') return;
  if (OBJECTS.test(name)) page.objects++;
  if (type === 'password') page.passwords++;
  if (zone === 'boilerplate') return;
  if (type === 'password') page.bodyPasswords++;
  if (FIELDS.test(name)) {
    page.fields++;
    if (attributeKeyword(tag, 'autocomplete').includes('username')) page.userFields++;
  }
  const frame = frameSource(tag);
  if (frame) page.frames.push(frame);
  const target = attributeValue(tag, name === 'a' ? 'href' : 'action');
  if (target) page.targets.push(target);
}

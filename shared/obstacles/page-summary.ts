import { Parser } from 'htmlparser2';
import { LIMITS } from '../limits.ts';
import { oneLine } from '../text/one-line.ts';

/** A quick look at a short page, for telling content from what stands in its way. */
export interface PageSummary {
  /** Reading stopped early, so the rest describes only the top of the page. */
  isLong: boolean;
  title: string;
  /** All visible text. */
  text: string;
  /** The headings of the page's body, as against its header, menus and footer. */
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
  /** Those of them that the browser is to fill with the name of an account. */
  userFields: number;
  /** Where the body's links and forms lead. */
  targets: string[];
  refresh?: Refresh;
  /** The addresses of the body's visible frames, and what relative ones start from. */
  frames: string[];
  base?: string;
  /** Visible password fields anywhere, and those of them that are in the body. */
  passwords: number;
  bodyPasswords: number;
  headingAfterPassword: boolean;
  /** Images, frames, players or fields. */
  objects: number;
}

interface Refresh {
  readonly seconds: number;
  /** Absent when the page reloads itself. */
  readonly target?: string;
}

/** A page with more prose than this is content, whatever else it holds. */
const LONG_PROSE = 3000;
/** Longer than any item of a menu. */
const SENTENCE = 80;
const MAIN = /<main[\s>]|role=["']?main\b/;
const TITLE = /<title[^<>]*>[^<]*<\/title>/i;
const REFRESH = /<meta\s[^<>]{0,200}refresh[^<>]{0,500}>/i;

const UNSEEN = new Set(['script', 'style', 'template', 'noscript', 'noframes']);
const MARGINS = new Set(['header', 'nav', 'aside', 'footer', 'dialog']);
const MARGIN_NAME =
  /(?:^|[\s_-])(?:header|masthead|banner|top-?bar|nav(?:bar|igation)?|menu|side-?bar|footer)(?:$|\s)/i;
const HEADER_NAME = /header(?:$|\s)/i;
const OBJECTS = /^(?:img|svg|i?frame|video|audio|embed|object|input|select|textarea)$/;
const FIELDS = /^(?:input|select|textarea)$/;
const INLINE = /^(?:a|b|i|u|em|strong|span|font|small|button)$/;
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;

/** From the most to the least telling. An element's zone is never more telling than its parent's. */
const ZONES = ['prose', 'form', 'link', 'heading', 'margin', 'title', 'unseen'] as const;
type Zone = (typeof ZONES)[number];

function isMain(name: string, { role }: Record<string, string>): boolean {
  return name === 'main' || name === 'article' || role === 'main';
}

function zoneOf(
  name: string,
  attributes: Record<string, string>,
  parent: Zone,
  isInMain: boolean,
  trustsNames: boolean,
): Zone {
  if (name === 'html' || name === 'body') return parent;
  if (UNSEEN.has(name) || 'hidden' in attributes || HIDING_STYLE.test(attributes.style ?? '')) return 'unseen';
  if (name === 'title') return parent === 'unseen' ? parent : 'title';
  // A wrapper may be named for the margin beside it, as in `has-sidebar`.
  if (parent === 'margin' && isMain(name, attributes)) return 'prose';
  const names = `${attributes.id ?? ''} ${attributes.class ?? ''} ${attributes.role ?? ''}`;
  let own: Zone = 'prose';
  // An article's own header holds its heading.
  const isOwnHeader = isInMain && (name === 'header' || HEADER_NAME.test(names));
  if (!isOwnHeader && (MARGINS.has(name) || (trustsNames && MARGIN_NAME.test(names)))) own = 'margin';
  else if (/^h[1-3]$/.test(name)) own = 'heading';
  else if (/^(?:a|label|button|select)$/.test(name)) own = 'link';
  // ASP.NET wraps whole pages in one form.
  else if (name === 'form' && !/\.aspx/i.test(attributes.action ?? '')) own = 'form';
  return ZONES.indexOf(own) > ZONES.indexOf(parent) ? own : parent;
}

/** Counters and trackers are frames of no size. */
function isFrame(name: string, { src, width, height }: Record<string, string>): boolean {
  return (name === 'frame' || name === 'iframe') && !!src && !/^[01]$/.test(width ?? height ?? '');
}

export function parseRefresh(content = ''): Refresh | undefined {
  const [, seconds, target] = /^\s*([\d.]+)[\s;,]*(?:url\s*=\s*)?['"]?([^'"]*)/i.exec(content) ?? [];
  return seconds ? { seconds: Number(seconds), target: target?.trim() || undefined } : undefined;
}

/**
 * Reads until the page proves long, or has `enough` prose. Where it marks its main content, all else is margin, which
 * is not parsed at all when the main content is long.
 */
export function summarizePage(html: string, enough: number = LONG_PROSE): PageSummary {
  const mark = html.search(MAIN);
  if (mark < 0) return survey(html, enough, 'prose');
  const start = Math.max(0, html.lastIndexOf('<', mark));
  const end = html.startsWith('<main', start) ? html.indexOf('</main>', start) : -1;
  const main = survey(html.slice(start, end < 0 ? undefined : end), enough, 'margin');
  if (!main.isLong) return survey(html, enough, main.lines.length > 0 ? 'margin' : 'prose');
  const head = [TITLE, REFRESH].map((tag) => tag.exec(html.slice(0, start))?.[0] ?? '').join('');
  const { title, refresh } = survey(head, enough, 'margin');
  return { ...main, title, refresh };
}

function survey(html: string, enough: number, outermost: Zone, trustsNames = true): PageSummary {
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
  const zones: Zone[] = [];
  let mainDepth = Infinity;
  let isInFrame = false;
  let line = '';
  let marginProse = 0;
  let bodyLength = 0;
  let proseLength = 0;
  let paragraph = { text: '', proseBefore: 0 };
  const endParagraph = (): void => {
    if (proseLength > paragraph.proseBefore) page.paragraphs.push(oneLine(paragraph.text));
    paragraph = { text: '', proseBefore: proseLength };
    if (line.trim()) page.lines.push(oneLine(line));
    line = '';
  };
  // All the prose is in a margin when a wrapper is called `sticky-header`, or `<main>` holds only the heading.
  const isMisnamed = (): boolean => trustsNames && marginProse > LONG_PROSE && bodyLength === 0 && page.fields === 0;
  const giveUp = (): void => {
    page.isLong = true;
    parser.pause();
  };
  const parser: Parser = new Parser({
    onopentag(name, attributes): void {
      const parent = zones.at(-1) ?? outermost;
      const zone = // An icon has a title too.
        name === 'title' && page.objects > 0
          ? 'unseen'
          : zoneOf(name, attributes, parent, zones.length > mainDepth, trustsNames);
      if (isMain(name, attributes)) mainDepth = Math.min(mainDepth, zones.length);
      if (zones.push(zone) > LIMITS.nesting) giveUp();
      if (!INLINE.test(name)) endParagraph();
      if (name === 'meta' && attributes['http-equiv']?.toLowerCase() === 'refresh' && zone !== 'unseen') {
        page.refresh = parseRefresh(attributes.content);
      }
      isInFrame ||= name === 'iframe';
      if (name === 'base') page.base ??= attributes.href;
      const type = attributes.type?.toLowerCase();
      if (zone === 'unseen' || type === 'hidden') return;
      if (OBJECTS.test(name)) page.objects++;
      if (zone !== 'margin' && isFrame(name, attributes)) page.frames.push(attributes.src ?? '');
      if (FIELDS.test(name) && zone !== 'margin') {
        page.fields++;
        if (attributes.autocomplete?.includes('username')) page.userFields++;
      }
      const target = name === 'a' ? attributes.href : attributes.action;
      if (target && zone !== 'margin') page.targets.push(target);
      if (zone === 'heading' && parent !== 'heading') {
        page.headings.push({ text: '', level: Number(name[1]), proseBefore: bodyLength });
        page.headingAfterPassword ||= page.bodyPasswords > 0;
      }
      if (name === 'input' && type === 'password') {
        page.passwords++;
        if (zone !== 'margin') page.bodyPasswords++;
      }
    },
    onclosetag(name): void {
      zones.pop();
      if (name === 'iframe') isInFrame = false;
      if (zones.length <= mainDepth) mainDepth = Infinity;
      if (!INLINE.test(name)) endParagraph();
    },
    ontext(source): void {
      const zone = zones.at(-1) ?? outermost;
      if (zone === 'title') page.title += source;
      if (zone === 'title' || zone === 'unseen' || isInFrame) return;
      const text = source.replace(/\s+/g, ' ');
      page.text += text;
      if (zone !== 'margin') line += text;
      else if (text.length > SENTENCE) marginProse += text.length;
      if (isMisnamed()) parser.pause();
      const heading = zone === 'heading' && page.headings.at(-1);
      if (heading) heading.text += text;
      if (zone === 'prose') page.prose += text;
      if (zone === 'prose' || zone === 'link') paragraph.text += text;
      if (zone === 'link') page.linkLength += text.trim().length;
      if (zone === 'prose' || zone === 'form') bodyLength += text.trim().length;
      if (zone === 'prose') proseLength += text.trim().length;
      if (bodyLength > Math.max(enough, LONG_PROSE) || proseLength >= enough) giveUp();
    },
  });
  parser.end(html);
  if (isMisnamed()) return survey(html, enough, 'prose', false);
  endParagraph();
  for (const heading of page.headings) heading.text = oneLine(heading.text);
  return { ...page, title: oneLine(page.title), text: oneLine(page.text), prose: oneLine(page.prose) };
}

import { Parser } from 'htmlparser2';
import { LIMITS } from '../limits.ts';
import { oneLine } from '../text/one-line.ts';

/** A quick look at a short page, for telling content from what stands in its way. */
export interface Survey {
  /** Reading stopped early, so the rest describes only the top of the page. */
  isLong: boolean;
  title: string;
  /** All visible text. */
  text: string;
  /** The headings of the page's body, as against its header, menus and footer. */
  headings: { text: string; readonly isTop: boolean; readonly proseBefore: number }[];
  /** The body's text outside links, headings and forms. */
  prose: string;
  /** The body's paragraphs that hold any prose, with their links. */
  paragraphs: string[];
  /** How much text the body has in links, labels and buttons. */
  linkLength: number;
  /** Visible fields in the body. */
  fields: number;
  /** Those of them that the browser is to fill with the name of an account. */
  userFields: number;
  /** Where the body's links and forms lead. */
  targets: string[];
  /** Where a refresh leads. */
  refresh?: string;
  /** Visible password fields anywhere, and those of them that are in the body. */
  passwords: number;
  bodyPasswords: number;
  headingAfterPassword: boolean;
  /** Images, frames, players or fields. */
  objects: number;
}

/** A page with more prose than this is content, whatever else it holds. */
const LONG_PROSE = 3000;

const UNSEEN = new Set(['script', 'style', 'template', 'noscript', 'noframes']);
const MARGINS = new Set(['header', 'nav', 'aside', 'footer', 'dialog']);
const MARGIN_NAME =
  /(?:^|[\s_-])(?:header|masthead|banner|top-?bar|nav(?:bar|igation)?|menu|side-?bar|footer)(?:$|\s)/i;
const OBJECTS = /^(?:img|svg|i?frame|video|audio|embed|object|input|select|textarea)$/;
const FIELDS = /^(?:input|select|textarea)$/;
const INLINE = /^(?:a|b|i|u|em|strong|span|font|small|button)$/;
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;

/** From the most to the least telling. An element's zone is never more telling than its parent's. */
const ZONES = ['prose', 'form', 'link', 'heading', 'margin', 'title', 'unseen'] as const;
type Zone = (typeof ZONES)[number];

function zoneOf(name: string, attributes: Record<string, string>, parent: Zone): Zone {
  if (name === 'html' || name === 'body') return parent;
  if (UNSEEN.has(name) || 'hidden' in attributes || HIDING_STYLE.test(attributes.style ?? '')) return 'unseen';
  if (name === 'title') return parent === 'prose' ? 'title' : 'unseen';
  // A wrapper may be named for the margin beside it, as in `has-sidebar`.
  if (parent === 'margin' && (name === 'main' || name === 'article')) return 'prose';
  const names = `${attributes.id ?? ''} ${attributes.class ?? ''} ${attributes.role ?? ''}`;
  let own: Zone = 'prose';
  if (MARGINS.has(name) || MARGIN_NAME.test(names)) own = 'margin';
  else if (/^h[1-3]$/.test(name)) own = 'heading';
  else if (/^(?:a|label|button|select)$/.test(name)) own = 'link';
  // ASP.NET wraps whole pages in one form.
  else if (name === 'form' && !/\.aspx/i.test(attributes.action ?? '')) own = 'form';
  return ZONES.indexOf(own) > ZONES.indexOf(parent) ? own : parent;
}

export function refreshTarget(content = ''): string | undefined {
  return /url\s*=\s*['"]?([^'"]+)/i.exec(content)?.[1];
}

/** Undefined for a long page. */
export function surveyPage(html: string): Survey | undefined {
  const page = surveyTop(html);
  return page.isLong ? undefined : page;
}

/** Reads until the page proves long, or has `enough` prose. */
export function surveyTop(html: string, enough: number = LONG_PROSE): Survey {
  const page: Survey = {
    isLong: false,
    title: '',
    text: '',
    headings: [],
    prose: '',
    paragraphs: [],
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
  let bodyLength = 0;
  let proseLength = 0;
  let paragraph = { text: '', proseBefore: 0 };
  const endParagraph = (): void => {
    if (proseLength > paragraph.proseBefore) page.paragraphs.push(oneLine(paragraph.text));
    paragraph = { text: '', proseBefore: proseLength };
  };
  const giveUp = (): void => {
    page.isLong = true;
    parser.pause();
  };
  const parser: Parser = new Parser({
    onopentag(name, attributes): void {
      const parent = zones.at(-1) ?? 'prose';
      const zone = zoneOf(name, attributes, parent);
      if (zones.push(zone) > LIMITS.nesting) giveUp();
      if (!INLINE.test(name)) endParagraph();
      if (name === 'meta' && attributes['http-equiv']?.toLowerCase() === 'refresh' && zone !== 'unseen') {
        page.refresh = refreshTarget(attributes.content);
      }
      const type = attributes.type?.toLowerCase();
      if (zone === 'unseen' || type === 'hidden') return;
      if (OBJECTS.test(name)) page.objects++;
      if (FIELDS.test(name) && zone !== 'margin') {
        page.fields++;
        if (attributes.autocomplete?.includes('username')) page.userFields++;
      }
      const target = name === 'a' ? attributes.href : attributes.action;
      if (target && zone !== 'margin') page.targets.push(target);
      if (zone === 'heading' && parent !== 'heading') {
        page.headings.push({ text: '', isTop: name === 'h1', proseBefore: bodyLength });
        page.headingAfterPassword ||= page.bodyPasswords > 0;
      }
      if (name === 'input' && type === 'password') {
        page.passwords++;
        if (zone !== 'margin') page.bodyPasswords++;
      }
    },
    onclosetag(name): void {
      zones.pop();
      if (!INLINE.test(name)) endParagraph();
    },
    ontext(source): void {
      const zone = zones.at(-1) ?? 'prose';
      if (zone === 'title') page.title += source;
      if (zone === 'title' || zone === 'unseen') return;
      const text = source.replace(/\s+/g, ' ');
      page.text += text;
      const heading = zone === 'heading' && page.headings.at(-1);
      if (heading) heading.text += text;
      if (zone === 'prose') page.prose += text;
      if (zone === 'prose' || zone === 'link') paragraph.text += text;
      if (zone === 'link') page.linkLength += text.trim().length;
      if (zone === 'prose' || zone === 'form') bodyLength += text.trim().length;
      if (zone === 'prose') proseLength += text.trim().length;
      if (bodyLength > LONG_PROSE || proseLength >= enough) giveUp();
    },
  });
  parser.end(html);
  endParagraph();
  for (const heading of page.headings) heading.text = oneLine(heading.text);
  return { ...page, title: oneLine(page.title), text: oneLine(page.text), prose: oneLine(page.prose) };
}

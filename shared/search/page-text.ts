import { decodeHTML } from 'entities/decode';
import { scanTokens } from '../html/scan.ts';
import { INLINE_TAG } from '../html/strip-tags.ts';
import { attributeKeyword, attributeNamed, attributeValue, type Tag } from '../html/tag.ts';
import { normalizeText } from './terms.ts';

/** A page's text, split into the parts that a search weighs differently. */
export interface SearchText {
  readonly title: string;
  readonly headings: string;
  /** All but the menus, with the headings and links. */
  readonly body: string;
  readonly links: string;
  /** Navigation, mastheads and footers, which most pages of a site repeat. */
  readonly menus: string;
}

const MENU_ROLE = /^(?:navigation|contentinfo|banner|search)$/;
/** By its tag, class or id. Such an element is a menu only if its text is mostly links. */
const MENU_HINT = /nav|menu|side|crumb|header|footer/i;
const CONTAINER = /^(?:div|[ou]l|table|td|section|header|aside)$/;
const MOST_NESTED = 8;
/** Text up to this length before the main content is taken for the site's name and its buttons. */
const MASTHEAD_LENGTH = 200;
const UNSHOWN = /^(?:template|svg|select|noscript)$/;

/** An open element. `depth` counts it and the open elements of the same name inside it. */
interface OpenElement {
  readonly name: string;
  depth: number;
}

/** How many pieces the body and its links had where an element began. */
interface TextOffsets {
  readonly body: number;
  readonly links: number;
}

const lengthOf = (pieces: readonly string[]): number => pieces.reduce((sum, piece) => sum + piece.trim().length, 0);

/** Reads tokens and not a tree, which is several times as quick. */
export function readSearchText(html: string): SearchText {
  const parts = { title: '', headings: '', body: [] as string[], links: [] as string[], menus: [] as string[] };
  const open: { menu?: OpenElement; unshown?: OpenElement } = {};
  const possibleMenus: (OpenElement & TextOffsets)[] = [];
  let hasMain = false;
  let inHeading = false;
  let inLink = false;
  let firstHeading = '';

  function add(text: string): void {
    if (open.unshown) return;
    parts[open.menu ? 'menus' : 'body'].push(text);
    if (open.menu) return;
    if (inHeading) parts.headings += text;
    else if (inLink) parts.links.push(text);
  }

  /** Moves the text since `from` to the menus, if it is mostly links or no longer than `shortLength`. */
  function moveIfMenu(from: TextOffsets, shortLength = 0): void {
    if (lengthOf(parts.body.slice(from.body)) > Math.max(shortLength, 2 * lengthOf(parts.links.slice(from.links))))
      return;
    parts.menus.push(' ', parts.body.splice(from.body).join(''));
    parts.links.length = from.links;
  }

  function onStartTag(tag: Tag): void {
    const { name } = tag;
    // Styles keep two links apart that the source puts side by side.
    if (!INLINE_TAG.test(name) || (name === 'a' && html.endsWith('</a>', tag.start))) add(' ');
    if (tag.selfClosing) return;
    const role = attributeKeyword(tag, 'role');
    // A menu that was never closed ends where the content begins.
    if (name === 'main' || role === 'main') {
      open.menu = undefined;
      possibleMenus.length = 0;
      if (!hasMain) moveIfMenu({ body: 0, links: 0 }, firstHeading ? 0 : MASTHEAD_LENGTH);
      hasMain = true;
    }
    for (const element of [open.menu, open.unshown, ...possibleMenus]) if (element?.name === name) element.depth++;
    if (name === 'nav' || name === 'footer' || MENU_ROLE.test(role)) open.menu ??= { name, depth: 1 };
    else if (
      !open.menu &&
      possibleMenus.length < MOST_NESTED &&
      CONTAINER.test(name) &&
      MENU_HINT.test(`${name} ${attributeKeyword(tag, 'class')} ${attributeKeyword(tag, 'id')}`)
    )
      possibleMenus.push({ name, depth: 1, body: parts.body.length, links: parts.links.length });
    // A hidden panel can be opened, but a hidden link or word is only a label.
    const isHiddenLabel = INLINE_TAG.test(name) && attributeNamed(tag, 'hidden');
    if (isHiddenLabel || (UNSHOWN.test(name) && !attributeKeyword(tag, 'shadowrootmode')))
      open.unshown ??= { name, depth: 1 };
    if (/^h[1-6]$|^dt$/.test(name)) inHeading = true;
    else if (name === 'dd') inHeading = false;
    else if (name === 'a') inLink = attributeKeyword(tag, 'href') !== '';
    else if (name === 'img') add(`${attributeValue(tag, 'alt') ?? ''} `);
  }

  function onEndTag(name: string): void {
    if (!INLINE_TAG.test(name)) add(' ');
    if (/^h[1-6]$|^d[tl]$/.test(name)) {
      inHeading = false;
      firstHeading ||= parts.headings.trim();
    } else if (name === 'a') {
      inLink = false;
      parts.links.push(' ');
    }
    for (const element of possibleMenus) if (element.name === name) element.depth--;
    const closed = possibleMenus.findIndex(({ depth }) => depth === 0);
    const [possibleMenu] = closed < 0 ? [] : possibleMenus.splice(closed);
    if (possibleMenu) moveIfMenu(possibleMenu);
    if (open.menu?.name === name && --open.menu.depth === 0) open.menu = undefined;
    if (open.unshown?.name === name && --open.unshown.depth === 0) open.unshown = undefined;
  }

  function onText(start: number, end: number, rawElement?: string): void {
    if (rawElement && rawElement !== 'title' && rawElement !== 'xmp') return;
    const text = decodeHTML(html.slice(start, end));
    if (rawElement !== 'title') add(text);
    else if (!open.unshown) parts.title ||= text;
  }

  scanTokens(html, { onStartTag, onEndTag, onText });
  const clean = (text: string): string => normalizeText(text).trim();
  return {
    title: clean(parts.title) || clean(firstHeading),
    headings: clean(parts.headings),
    body: clean(parts.body.join('')),
    links: clean(parts.links.join('')),
    menus: clean(parts.menus.join('')),
  };
}

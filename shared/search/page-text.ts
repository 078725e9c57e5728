import { decodeHTML } from 'entities/decode';
import { scanTokens } from '../html/scan.ts';
import { INLINE_TAG } from '../html/strip-tags.ts';
import { attributeKeyword, attributeNamed, attributeValue, type Tag } from '../html/tag.ts';
import { normalizeText } from './terms.ts';

/** What a page says, by how much it tells of the page's subject. */
export interface PageText {
  readonly title: string;
  readonly headings: string;
  /** All but the menus, with the headings and links. */
  readonly body: string;
  readonly links: string;
  /** Navigation and footers, which most pages of a site repeat. */
  readonly menus: string;
}

const MENU_ROLE = /^(?:navigation|contentinfo|banner|search)$/;
const UNSHOWN = /^(?:template|svg|select|noscript)$/;

/** An element that is open, and how many of its name are. */
interface OpenElement {
  readonly name: string;
  depth: number;
}

/** Reads tokens and not a tree, which is several times as quick. */
export function readPageText(html: string): PageText {
  const parts = { title: '', headings: '', body: '', links: '', menus: '' };
  const open: { menu?: OpenElement; unshown?: OpenElement } = {};
  let inHeading = false;
  let inLink = false;
  let firstHeading = '';

  function add(text: string): void {
    if (open.unshown) return;
    parts[open.menu ? 'menus' : 'body'] += text;
    if (open.menu) return;
    if (inHeading) parts.headings += text;
    else if (inLink) parts.links += text;
  }

  function onStartTag(tag: Tag): void {
    const { name } = tag;
    // Styles keep two links apart that the source puts side by side.
    if (!INLINE_TAG.test(name) || (name === 'a' && html.endsWith('</a>', tag.start))) add(' ');
    if (tag.selfClosing) return;
    // A menu that was never closed ends where the content begins.
    if (name === 'main') open.menu = undefined;
    for (const element of [open.menu, open.unshown]) if (element?.name === name) element.depth++;
    if (name === 'nav' || name === 'footer' || MENU_ROLE.test(attributeKeyword(tag, 'role')))
      open.menu ??= { name, depth: 1 };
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
      parts.links += ' ';
    }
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
    body: clean(parts.body),
    links: clean(parts.links),
    menus: clean(parts.menus),
  };
}

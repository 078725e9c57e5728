import { attributeKeyword, attributeNamed, type Tag } from '../html/tag.ts';

/**
 * What the text of an element is to a reader. `boilerplate` is the site's header, menus, sidebars and footer. An element
 * is in its parent's zone or a later one, so a link in a menu is boilerplate.
 */
const ZONES = ['prose', 'form', 'link', 'heading', 'boilerplate', 'title', 'hidden'] as const;
export type Zone = (typeof ZONES)[number];

const HIDDEN = new Set(['script', 'style', 'template', 'noscript', 'noframes']);
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/;
const BOILERPLATE = new Set(['header', 'nav', 'aside', 'footer', 'dialog']);
const BOILERPLATE_NAME =
  /(?:^|[\s_-])(?:header|masthead|banner|top-?bar|nav(?:bar|igation)?|menu|side-?bar|footer)(?:$|\s)/i;
const HEADER_NAME = /header(?:$|\s)/i;

export function isMainContent(tag: Tag): boolean {
  return tag.name === 'main' || tag.name === 'article' || attributeKeyword(tag, 'role') === 'main';
}

/** `trustsNames` says whether an id or class such as `sidebar` marks boilerplate. */
export function zoneOf(tag: Tag, parent: Zone, isInMain: boolean, trustsNames: boolean): Zone {
  const { name } = tag;
  if (name === 'html' || name === 'body' || parent === 'hidden') return parent;
  if (HIDDEN.has(name) || attributeNamed(tag, 'hidden') || HIDING_STYLE.test(attributeKeyword(tag, 'style')))
    return 'hidden';
  if (name === 'title') return 'title';
  // A wrapper around the main content may have a name such as `has-sidebar`.
  if (parent === 'boilerplate') return isMainContent(tag) ? 'prose' : parent;
  let names = '';
  for (const { name, raw } of tag.attributes)
    if (name === 'id' || name === 'class' || name === 'role') names += ` ${raw}`;
  let own: Zone = 'prose';
  // An article's own header holds its heading.
  const isOwnHeader = isInMain && (name === 'header' || HEADER_NAME.test(names));
  if (!isOwnHeader && (BOILERPLATE.has(name) || (trustsNames && BOILERPLATE_NAME.test(names)))) own = 'boilerplate';
  else if (/^h[1-3]$/.test(name)) own = 'heading';
  else if (/^(?:a|label|button|select)$/.test(name)) own = 'link';
  // ASP.NET wraps whole pages in one form.
  else if (name === 'form' && !attributeKeyword(tag, 'action').includes('.aspx')) own = 'form';
  return ZONES.indexOf(own) > ZONES.indexOf(parent) ? own : parent;
}

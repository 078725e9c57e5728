import type { LinkKind, LinkReference } from './reference.ts';

const STRING = /(["'])((?:(?!\1)[^\\]|\\.)*)\1/g;
const ADDRESS = /^[^\s\\{}<>"'#][^\s\\{}<>"']*$/;
const PICTURE = /\.(?:png|jpe?g|gif|webp|avif|svg)(?:\?[^#]*)?$/i;
const STATIC_PAGE = /\.html?(?:#|$)/i;
const BEFORE_PICTURE = /\.src\s*=\s*$/;
const BEFORE_PAGE = /\b(?:location(?:\.href)?\s*=|(?:location\.(?:assign|replace)|window\.open)\s*\()\s*$/;
const CSS_URL = /^url\(([^\s\\"'()]+)\)$/d;

const quote = (address: string): string =>
  address.replace(/["'\\]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

/** The addresses in the script of an `onclick` or a `javascript:` link. A string that is joined to another is no address. */
export function handlerReferences(script: string): LinkReference[] {
  const asksFirst = /\bconfirm\s*\(/.test(script);
  return [...script.matchAll(STRING)].flatMap(({ 0: literal, 2: text = '', index }) => {
    const before = script.slice(Math.max(0, index - 60), index);
    const after = script.slice(index + literal.length, index + literal.length + 20);
    if (/\+=?\s*$/.test(before) || /^\s*\+/.test(after)) return [];
    const inCss = CSS_URL.exec(text)?.indices?.[1];
    const [from, to] = inCss ?? [0, text.length];
    const written = text.slice(from, to);
    const kind = inCss ? 'image' : ADDRESS.test(written) && kindOf(written, before, asksFirst);
    const isGuessed = !BEFORE_PAGE.test(before) && !BEFORE_PICTURE.test(before);
    return kind ? [{ written, kind, start: index + 1 + from, end: index + 1 + to, quote, isGuessed }] : [];
  });
}

function kindOf(address: string, before: string, asksFirst: boolean): LinkKind | undefined {
  // A function may put a folder in front of a bare name, so that counts only where the browser itself takes it.
  const hasFolder = address.includes('/');
  const navigates = BEFORE_PAGE.test(before);
  if (PICTURE.test(address)) return hasFolder || navigates || BEFORE_PICTURE.test(before) ? 'image' : undefined;
  if (!navigates) return hasFolder && !asksFirst && STATIC_PAGE.test(address) ? 'page' : undefined;
  // A button with a query or a question may act on the site, so it keeps leading there.
  return asksFirst || address.includes('?') ? 'other' : 'page';
}

import createPurifier, { type Config, type WindowLike } from 'dompurify';
import { lazySource } from './lazy-source.ts';

const ADDRESSES = ['href', 'src', 'poster', 'background', 'cite'];

/** DOMPurify keeps forms. Without the form, its fields still show and nothing can be sent. */
const BASE: Config = { FORBID_TAGS: ['form'], FORBID_ATTR: ['action', 'autoplay', 'autofocus'] };
const PAGE: Config = { ...BASE, WHOLE_DOCUMENT: true, ADD_TAGS: ['link'] };
const FRAGMENT: Config = {
  FORBID_TAGS: [...(BASE.FORBID_TAGS ?? []), 'style'],
  FORBID_ATTR: [...(BASE.FORBID_ATTR ?? []), 'style', 'id', 'name', 'popover'],
};

/**
 * The `<html>` element of an untrusted page that keeps its styles, but runs no script and submits no form. Its addresses are
 * absolute and its links open in a new tab. `view` is the browser's window, or jsdom's.
 */
export function sanitizePage(view: WindowLike, html: string | Element, url: string): HTMLElement {
  const { root, base } = purify(view, html, url, PAGE);
  // For the addresses inside styles.
  const element = root.ownerDocument.createElement('base');
  element.setAttribute('href', base);
  root.querySelector('head')?.prepend(element);
  return root;
}

/** As `sanitizePage`, for some nodes of a page's body. Gives an element that holds clean copies of them. */
export function sanitizeNodes(view: WindowLike, nodes: DocumentFragment, url: string): HTMLElement {
  return purify(view, nodes, url, { ...PAGE, WHOLE_DOCUMENT: false }).root;
}

/** Untrusted markup for use inside another page: as `sanitizePage`, but without styles or ids. */
export function sanitizeFragment(view: WindowLike, html: string, url: string): string {
  return purify(view, html, url, FRAGMENT).root.innerHTML;
}

function purify(
  view: WindowLike,
  html: string | Node,
  url: string,
  config: Config,
): { root: HTMLElement; base: string } {
  const purifier = createPurifier(view);
  let base: string | undefined;
  const absolute = (address: string): string => URL.parse(address, base ?? url)?.href ?? address;
  // Addresses are made absolute first, so that DOMPurify checks the values that are kept.
  purifier.addHook('beforeSanitizeAttributes', (element) => {
    // Forms are removed anyway, and a field named `getAttribute` would hide that method.
    if (!(element instanceof view.Element) || element instanceof view.HTMLFormElement) return;
    // The first element is the root.
    if (base === undefined) {
      const declared = absolute(element.querySelector('base[href]')?.getAttribute('href') ?? url);
      base = /^https?:/.test(declared) ? declared : url;
    }
    const lazy = element.localName === 'img' && lazySource((name) => element.getAttribute(name) ?? undefined);
    if (lazy) element.setAttribute('src', lazy);
    for (const name of element.getAttributeNames()) {
      const value = (name === 'srcset' || ADDRESSES.includes(name)) && element.getAttribute(name);
      const isSvgFragment = value && element.localName !== 'a' && value.startsWith('#');
      if (!value || isSvgFragment) continue;
      const sources = (): string => value.replace(SRCSET, (_, at, size) => absolute(at) + size);
      element.setAttribute(name, name === 'srcset' ? sources() : absolute(value));
    }
  });
  purifier.addHook('afterSanitizeAttributes', (element) => {
    if (element.localName !== 'a' && element.localName !== 'area') return;
    element.setAttribute('target', '_blank');
    element.setAttribute('rel', 'noopener noreferrer');
  });
  const root = purifier.sanitize(html, { ...config, RETURN_DOM: true }) as HTMLElement;
  for (const link of root.querySelectorAll('link:not([rel~="stylesheet" i])')) link.remove();
  return { root, base: base ?? url };
}

/** One candidate: an address, then its size if it has one. */
const SRCSET = /([^\s,](?:\S*[^\s,])?)(\s+[^,]*|)/g;

const LEFT_OUT =
  'script, noscript, template, sitewake-overlay, meta:not([name="viewport" i]), link:not([rel~="stylesheet" i], [rel~="icon" i])';
const SECRET_ATTRIBUTE = /csrf|xsrf|token|nonce|password|secret/i;
/** Also a password that its "show" button has turned into plain text. */
const SECRET_FIELD =
  /passw|passphrase|passcode|pwd|secret|token|one-time-code|cc-(?:number|csc)|\b(?:pass|pin|otp|cvv|cvc)\b/i;

type Control = HTMLInputElement | HTMLTextAreaElement;

/** Elements of this document load nothing and run nothing. */
const inert = document.implementation.createHTMLDocument();

function isSecret(control: Control): boolean {
  const { type, name, id, autocomplete } = control;
  const shown = control.checkVisibility({ checkVisibilityCSS: true });
  return !shown || SECRET_FIELD.test(`${type} ${name} ${id} ${autocomplete}`.replaceAll('_', ' '));
}

/** The sanitiser drops a style that holds markup, as the inline drawings in `url()` do. */
function escapedCss(css: string): string {
  return css.replace(/(?<!\d[a-z]{2,3}|width|height)<(?=[/\w!])/g, '\\3c ');
}

function cssOf(sheet: CSSStyleSheet | null): string {
  return Array.from(sheet?.cssRules ?? [], (rule) => rule.cssText).join('\n');
}

function appendAdoptedStyles(root: Document | ShadowRoot, parent: Node): void {
  try {
    for (const sheet of root.adoptedStyleSheets) {
      parent.appendChild(inert.createElement('style')).textContent = escapedCss(cssOf(sheet));
    }
  } catch {
    // Older versions of Firefox do not show a content script this list.
  }
}

/** Undefined when it is empty, or another site's pixels have been drawn on it. */
function pixelsOf(picture: HTMLCanvasElement | HTMLImageElement): string | undefined {
  const { width, height } =
    'naturalWidth' in picture ? { width: picture.naturalWidth, height: picture.naturalHeight } : picture;
  try {
    const canvas = Object.assign(document.createElement('canvas'), { width, height });
    canvas.getContext('2d')?.drawImage(picture, 0, 0);
    return canvas.toDataURL();
  } catch {
    return undefined;
  }
}

/** Writes into `clone` what `element` holds outside its markup. True when that takes the place of its children. */
function copyState(element: Element, clone: Element): boolean {
  if (element instanceof HTMLStyleElement) {
    clone.textContent = element.sheet?.disabled ? '' : escapedCss(element.textContent?.trim() || cssOf(element.sheet));
    return true;
  }
  if (element instanceof HTMLTextAreaElement) {
    clone.textContent = isSecret(element) ? '' : element.value;
    return true;
  }
  if (element instanceof HTMLInputElement) {
    clone.toggleAttribute('checked', element.checked);
    if (isSecret(element) || element.type === 'file') clone.removeAttribute('value');
    else if (element.value) clone.setAttribute('value', element.value);
  }
  if (element instanceof HTMLOptionElement) clone.toggleAttribute('selected', element.selected);
  if (element instanceof HTMLIFrameElement) clone.setAttribute('sandbox', '');
  const drawn =
    element instanceof HTMLCanvasElement || (element instanceof HTMLImageElement && element.src.startsWith('blob:'));
  const pixels = drawn && pixelsOf(element as HTMLCanvasElement);
  if (pixels && clone.localName === 'img') clone.setAttribute('src', pixels);
  else if (pixels) (clone as HTMLElement).style.background = `url(${pixels}) 0 0 / 100% 100%`;
  return element instanceof HTMLIFrameElement;
}

function copy(node: Node, parent: Node): void {
  if (node instanceof Text) parent.appendChild(inert.createTextNode(node.data));
  if (!(node instanceof Element) || node.matches(LEFT_OUT)) return;
  const clone = parent.appendChild(inert.importNode(node, false));
  for (const name of clone.getAttributeNames()) if (SECRET_ATTRIBUTE.test(name)) clone.removeAttribute(name);
  if (copyState(node, clone)) return;
  if (node.shadowRoot) {
    const shadow = clone.appendChild(inert.createElement('template'));
    shadow.setAttribute('shadowrootmode', 'open');
    for (const child of node.shadowRoot.childNodes) copy(child, shadow.content);
    appendAdoptedStyles(node.shadowRoot, shadow.content);
  }
  for (const child of node.childNodes) copy(child, clone);
  if (node === document.body) appendAdoptedStyles(document, clone);
}

/** The page's `<html>` with all that scripts and the user have made of it, but without what should stay secret. */
export function clonePage(): Element {
  const holder = inert.createElement('div');
  copy(document.documentElement, holder);
  return holder.firstElementChild as Element;
}

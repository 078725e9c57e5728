// biome-ignore-all lint/style/noRestrictedGlobals: this file runs inside the page
// It is sent there as source text, so its function may use nothing from outside itself.

import type { Activity, RequestReport } from './activity.ts';

interface FrameSlot {
  /** The frame's element alone, with the size at which it is shown. */
  readonly tag: string;
  /** Its place among the frames of the top page, such as `/0/2`. */
  readonly path: string;
  /** Present for a frame of the same origin. Any other must be asked for its own copy. */
  readonly copy?: DocumentCopy;
}

export interface DocumentCopy {
  /**
   * A comment `sitewake-slot N` follows the element of `frames[N]`, whose `srcdoc` is renamed `data-sitewake-srcdoc-N`.
   * Of a frame, this is only what its body holds.
   */
  readonly text: string;
  readonly frames: readonly FrameSlot[];
}

export interface PageCopy extends DocumentCopy {
  readonly type: string;
  readonly url: string;
  readonly status: number;
  readonly path: string;
  readonly requests?: RequestReport;
}

/** The page as it stands, with what web components show, the styles that scripts made, and what style sheets hide. */
export function copyPage(): PageCopy {
  const inert = document.implementation.createHTMLDocument();

  function pathOf(frame: Window | null): string {
    if (!frame || frame === frame.parent) return '';
    const siblings = Array.from({ length: frame.parent.length }, (_, index) => frame.parent[index]);
    return `${pathOf(frame.parent)}/${siblings.indexOf(frame)}`;
  }

  /** The selectors that hide an element, and those that show or hide it by the size of the window. */
  const selectors = new Map<Node, { hiding: string[]; responsive: string[] }>();
  function selectorsIn(root: Document | ShadowRoot): { hiding: string[]; responsive: string[] } {
    const found = selectors.get(root) ?? { hiding: [], responsive: [] };
    if (selectors.has(root)) return found;
    selectors.set(root, found);
    function read(group: CSSStyleSheet | CSSRule, isResponsive: boolean, outer?: string): void {
      const { selectorText = outer, style, cssRules = [], styleSheet } = group as CSSStyleRule & CSSImportRule;
      const { conditionText, media } = group as CSSMediaRule;
      const depends = isResponsive || /width|height|orientation|ratio/.test(conditionText ?? media?.mediaText ?? '');
      if (selectorText && style?.display && depends) found.responsive.push(selectorText);
      else if (selectorText && style?.display === 'none') found.hiding.push(selectorText);
      for (const rule of styleSheet ? [styleSheet] : cssRules) read(rule, depends, selectorText);
    }
    for (const sheet of [...root.styleSheets, ...Array.from(root.adoptedStyleSheets ?? [])]) {
      try {
        read(sheet, false);
      } catch {
        // A sheet from another origin cannot be read, so what it hides is taken as shown.
      }
    }
    return found;
  }

  /** What only a narrow or a wide window hides stays in, or resizing the window would look like a change. */
  function isHiddenBySheet(element: Element): boolean {
    if (getComputedStyle(element).display !== 'none') return false;
    const { hiding, responsive } = selectorsIn(element.getRootNode() as Document);
    const matches = (selector: string): boolean =>
      CSS.supports(`selector(:is(${selector}))`) && element.matches(`:is(${selector})`);
    return hiding.some(matches) && !responsive.some(matches);
  }

  function copyDocument(source: Document): DocumentCopy {
    const isFrame = source.defaultView !== top;
    const frames: FrameSlot[] = [];
    let hides = false;

    function addFrame(frame: HTMLIFrameElement, clone: Element, parent: Node): void {
      const { width, height } = frame.getBoundingClientRect();
      const tag = inert.importNode(frame, false);
      tag.removeAttribute('srcdoc');
      tag.setAttribute('width', `${Math.round(width)}`);
      tag.setAttribute('height', `${Math.round(height)}`);
      if (frame.srcdoc) clone.setAttribute(`data-sitewake-srcdoc-${frames.length}`, frame.srcdoc);
      clone.removeAttribute('srcdoc');
      const inner = frame.contentDocument;
      const copy = inner?.body ? copyDocument(inner) : undefined;
      parent.appendChild(inert.createComment(`sitewake-slot ${frames.length}`));
      frames.push({ tag: tag.outerHTML.replace(/^<frame/, '<iframe'), path: pathOf(frame.contentWindow), copy });
    }

    // The nodes of a frame are no instances of this window's classes, so they are told apart by name.
    function copy(node: Node, parent: Node, isOwnTree: boolean, isHidden: boolean): void {
      const element = node.nodeType === Node.ELEMENT_NODE ? (node as HTMLElement) : undefined;
      const name = element?.localName ?? '';
      if (name === 'sitewake-overlay' || (isOwnTree && /^(?:style|link|script)$/.test(name))) return;
      const clone = parent.appendChild(inert.importNode(node, false)) as HTMLElement;
      if (!element) return;
      if (name === 'style' && !node.textContent?.trim()) {
        const rules = (element as HTMLStyleElement).sheet?.cssRules ?? [];
        clone.textContent = Array.from(rules, (rule) => rule.cssText).join('\n');
        return;
      }
      // Some libraries copy what is typed into the attribute.
      if (name === 'input' && (element as HTMLInputElement).type === 'password') clone.removeAttribute('value');
      for (const link of isFrame ? ['href', 'src'] : []) {
        const url = element.hasAttribute(link) && URL.parse(element.getAttribute(link) ?? '', source.baseURI);
        if (url) clone.setAttribute(link, url.href);
      }
      const isUnseen = isHidden || /^(?:head|script|style|template|noscript)$/.test(name) || element.hidden;
      const isMarked = !isUnseen && !/^(?:html|body)$/.test(name) && isHiddenBySheet(element);
      if (isMarked) clone.setAttribute('data-sitewake-hidden', '');
      hides ||= isMarked;
      if (/^i?frame$/.test(name)) addFrame(element as HTMLIFrameElement, clone, parent);
      const slotted = name === 'slot' ? (element as HTMLSlotElement).assignedNodes() : [];
      const { shadowRoot } = element;
      for (const child of slotted.length > 0 ? slotted : (shadowRoot ?? node).childNodes) {
        const inOwnTree = slotted.length > 0 ? isFrame || child.getRootNode() !== source : isOwnTree || !!shadowRoot;
        copy(child, clone, inOwnTree, Boolean(isUnseen || isMarked));
      }
    }

    const holder = inert.createElement('div');
    for (const root of isFrame ? (source.body?.childNodes ?? []) : [source.documentElement])
      copy(root, holder, isFrame, false);
    const style = hides ? '<style data-sitewake>[data-sitewake-hidden]{display:none!important}</style>' : '';
    const text = isFrame ? style + holder.innerHTML : holder.innerHTML.replace('</head>', `${style}</head>`);
    return { text, frames };
  }

  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const activity: Activity | undefined = Reflect.get(window, Symbol.for('sitewake.activity'));
  const status = navigation?.responseStatus || 200;
  const about = { url: location.href, status, path: pathOf(window), requests: activity?.report() };
  if (!document.contentType.includes('html')) {
    return { ...about, type: document.contentType, text: document.querySelector('pre')?.textContent ?? '', frames: [] };
  }
  const { text, frames } = copyDocument(document);
  const doctype = window === top && document.compatMode === 'CSS1Compat' ? '<!doctype html>' : '';
  return { ...about, type: 'text/html', text: doctype + text, frames };
}

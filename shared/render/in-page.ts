// biome-ignore-all lint/style/noRestrictedGlobals: this file runs inside the page
// These functions are sent to a tab as source text, so they may use nothing from outside themselves.

export interface TabContent {
  readonly text: string;
  readonly type: string;
  readonly url: string;
  readonly status: number;
}

/** The page as it stands, with what web components show and the styles that scripts made. */
export function copyPage(): TabContent {
  const inert = document.implementation.createHTMLDocument();
  function copy(node: Node, parent: Node): void {
    const inComponent = node.getRootNode() !== document;
    if (node.nodeName === 'SITEWAKE-OVERLAY' || (inComponent && node.nodeName === 'STYLE')) return;
    const twin = parent.appendChild(inert.importNode(node, false));
    if (node instanceof HTMLStyleElement && !node.textContent?.trim()) {
      twin.textContent = Array.from(node.sheet?.cssRules ?? [], (rule) => rule.cssText).join('\n');
      return;
    }
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    const children = slotted.length > 0 ? slotted : ((node as Element).shadowRoot ?? node).childNodes;
    for (const child of children) copy(child, twin);
  }

  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const about = { url: location.href, status: navigation?.responseStatus || 200 };
  if (!document.contentType.includes('html')) {
    return { ...about, type: document.contentType, text: document.querySelector('pre')?.textContent ?? '' };
  }
  inert.documentElement.remove();
  copy(document.documentElement, inert);
  const doctype = document.compatMode === 'CSS1Compat' ? '<!doctype html>' : '';
  return { ...about, type: 'text/html', text: doctype + inert.documentElement.outerHTML };
}

export interface Drawing {
  /** Differs whenever more has been drawn or loaded. Ticking clocks leave it alone. */
  readonly progress: string;
  readonly busy: boolean;
}

export function drawingState(): Drawing {
  // biome-ignore lint/performance/useDomNodeTextContent: only what is drawn matters
  const text = document.body?.innerText.trim() ?? '';
  const pending: Set<{ since: number }> = Reflect.get(window, Symbol.for('sitewake.pending')) ?? new Set();
  const elements = document.getElementsByTagName('*');
  return {
    progress: `${location.href} ${elements.length} ${text.replace(/\d+/g, '0').length}`,
    busy:
      document.readyState !== 'complete' ||
      (text === '' && !Array.prototype.some.call(elements, (element) => element.shadowRoot)) ||
      /^loading[.…]*$/im.test(text) ||
      document.querySelector('[aria-busy="true"]') !== null ||
      // An older request is a channel for news, which never ends.
      [...pending].some(({ since }) => Date.now() - since < 10_000),
  };
}

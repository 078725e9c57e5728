// biome-ignore-all lint/style/noRestrictedGlobals: this file runs inside the page
// These functions are sent to the page as source text, so they may use nothing from outside themselves.

interface PageCopy {
  readonly text: string;
  readonly type: string;
  readonly url: string;
  readonly status: number;
}

/** The page as it stands, with what web components show and the styles that scripts made. */
export function copyPage(): PageCopy {
  const inert = document.implementation.createHTMLDocument();
  function copy(node: Node, parent: Node): void {
    const inComponent = node.getRootNode() !== document;
    if (node.nodeName === 'SITEWAKE-OVERLAY' || (inComponent && node.nodeName === 'STYLE')) return;
    const clone = parent.appendChild(inert.importNode(node, false));
    if (node instanceof HTMLStyleElement && !node.textContent?.trim()) {
      clone.textContent = Array.from(node.sheet?.cssRules ?? [], (rule) => rule.cssText).join('\n');
      return;
    }
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    const children = slotted.length > 0 ? slotted : ((node as Element).shadowRoot ?? node).childNodes;
    for (const child of children) copy(child, clone);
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

export interface RenderState {
  /** Changes when more has been drawn or loaded, but not when a clock ticks. */
  readonly progress: string;
  readonly busy: boolean;
}

export function renderState(): RenderState {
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
      // An older request is probably a long poll, which never ends.
      [...pending].some(({ since }) => Date.now() - since < 10_000),
  };
}

/** Records the page's unanswered requests for `renderState`. It must run in the `MAIN` world, before the page's scripts. */
export function trackRequests(): void {
  const key = Symbol.for('sitewake.pending');
  if (key in window) return;
  const pending = new Set<{ since: number }>();
  Object.defineProperty(window, key, { value: pending });
  const begin = (): (() => void) => {
    const request = { since: Date.now() };
    pending.add(request);
    return () => pending.delete(request);
  };

  const { fetch } = window;
  window.fetch = (...args) => fetch(...args).finally(begin());
  const { send } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.send = function (body): void {
    this.addEventListener('loadend', begin(), { once: true });
    send.call(this, body);
  };
}

// biome-ignore-all lint/style/noRestrictedGlobals: this file runs inside the page
// It is sent there as source text, so its functions may use nothing from outside themselves.

import type { Activity, PendingWork } from './activity.ts';

export interface RenderState {
  /** Changes when more has been drawn or loaded, but not when a clock ticks. */
  readonly progress: string;
  readonly readyState: DocumentReadyState;
  /** Undefined where `trackActivity` did not run. */
  readonly work?: PendingWork;
  /** The page is blank, or its main content shows a placeholder or a spinner. */
  readonly looksUnfinished: boolean;
  readonly hasFrames: boolean;
  /** The latest parts that have reached the page, and when. */
  readonly arrived: readonly { readonly url: string; readonly at: number }[];
}

/** `placeholder` is the source of the pattern that a placeholder's text matches. */
export function renderState(placeholder = '(?!)'): RenderState {
  const pattern = new RegExp(placeholder, 'iu');
  const isShown = (element: Element | null): boolean => element?.checkVisibility({ visibilityProperty: true }) ?? true;
  let [size, hasText, hasPlaceholder, hasFrames] = [0, false, false, false];
  function visit(parent: Node, isAside: boolean): void {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node instanceof Text) {
        const text = node.data.trim();
        size += text.length < 100 ? text.replace(/\d+/g, '0').length : text.length;
        hasText ||= text !== '' && isShown(node.parentElement);
        hasPlaceholder ||= !isAside && text.length < 100 && pattern.test(text) && isShown(node.parentElement);
      } else if (node instanceof Element && !/^(?:script|style|noscript)$/.test(node.localName)) {
        size++;
        hasFrames ||= /^i?frame$/.test(node.localName);
        hasPlaceholder ||= !isAside && node.getAttribute('aria-busy') === 'true' && isShown(node);
        const holdsAside = isAside || /^(?:nav|aside|footer|button|a)$/.test(node.localName);
        if (node.shadowRoot) visit(node.shadowRoot, holdsAside);
        visit(node, holdsAside);
      }
    }
  }
  if (document.body) visit(document.body, false);
  const activity: Activity | undefined = Reflect.get(window, Symbol.for('sitewake.activity'));
  const openedAt = Date.now() - performance.now();
  return {
    progress: `${location.href} ${size}`,
    readyState: document.readyState,
    work: activity?.work(size),
    looksUnfinished: hasPlaceholder || !(hasText || hasFrames),
    hasFrames,
    arrived: performance
      .getEntriesByType('resource')
      .slice(-100)
      .map(({ name, startTime, duration }) => ({ url: name, at: openedAt + startTime + duration })),
  };
}

export function restartActivity(): boolean {
  (Reflect.get(window, Symbol.for('sitewake.activity')) as Activity | undefined)?.restart();
  return true;
}

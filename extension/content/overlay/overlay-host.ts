import { actOnce } from '../../ui/act-once.ts';

const TAG = 'sitewake-overlay';

interface OverlayHost {
  readonly host: HTMLElement;
  readonly root: ShadowRoot;
  /** Aborted when the overlay is closed, or replaced by another. */
  readonly signal: AbortSignal;
  close(): void;
}

/** The element in which Sitewake draws over a page. There is one at a time. */
export function openOverlay(): OverlayHost {
  document.querySelector(TAG)?.dispatchEvent(new Event('replaced'));
  const host = document.documentElement.appendChild(document.createElement(TAG));
  host.style.cssText = 'all: initial; position: fixed; z-index: 2147483647; pointer-events: none';
  const closed = new AbortController();
  function close(): void {
    closed.abort();
    host.remove();
  }
  host.addEventListener('replaced', close);
  const root = host.attachShadow({ mode: 'open' });
  actOnce(root);
  return { host, root, signal: closed.signal, close };
}

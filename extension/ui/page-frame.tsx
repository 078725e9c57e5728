import './page-frame.css';
import type { TargetedEvent, VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { isWebUrl, withoutFragment } from '../../shared/net/address.ts';
import { pause } from '../../shared/pause.ts';
import { applyKeptSheets, type KeptSheets } from './kept-sheets.ts';
import { dividePage, type FirstElements } from './page-parts.ts';

interface PageFrameProps extends FirstElements {
  /** Untrusted. */
  readonly html: string;
  /** Relative addresses start here. */
  readonly url: string;
  readonly title: string;
  /** Used instead of what the site has at those addresses now. */
  readonly sheets?: KeptSheets;
  /**
   * The page is shown, though images and the later parts of a long page may be missing. `complete` puts those parts in
   * at once. Listeners that cancel a click keep a link shut.
   */
  onReady?(page: Document, complete: () => void): void;
  /** These nodes are about to go in. */
  onPart?(nodes: ParentNode): void;
  /** The last part is in. */
  onComplete?(page: Document): void;
}

/** The frame itself never navigates: a link opens in a new tab, or scrolls. */
function followLink(event: MouseEvent, url: string, complete: () => void): void {
  const link = (event.target as Element).closest('a[href], area[href]');
  if (!link || event.defaultPrevented) return;
  event.preventDefault();
  const target = URL.parse(link.getAttribute('href') ?? '', link.baseURI);
  if (!target || !isWebUrl(target.href)) return;
  const inPage = withoutFragment(target.href) === withoutFragment(url);
  if (inPage) complete();
  const anchor = inPage && link.ownerDocument.getElementById(target.hash.slice(1));
  if (anchor) anchor.scrollIntoView();
  else open(target, '_blank', 'noopener,noreferrer');
}

/** A slow style sheet is not waited for longer than this. */
const STYLES_MS = 1000;

/** Laying out a large page costs as much as reading it, so that waits for its styles and is done once. */
async function fill(page: Document, root: HTMLElement): Promise<void> {
  // First, so that the addresses in styles start from it.
  page.head.append(...root.querySelectorAll('head > base'));
  const base = page.querySelector('base');
  const sheets = Array.from(root.querySelectorAll('link[href]:not([disabled])'), (link) => {
    return new Promise((done) => ['load', 'error'].map((type) => link.addEventListener(type, done)));
  });
  page.adoptNode(root);
  if (base) root.querySelector('head')?.prepend(base);
  const { cssText } = root.style;
  root.style.setProperty('display', 'none', 'important');
  page.documentElement.replaceWith(root);
  await Promise.race([Promise.all(sheets), pause(STYLES_MS)]);
  root.style.cssText = cssText;
}

/** A click or a key waits for no more than this, and the layout that follows. */
const SLICE_MS = 20;

/** Takes the steps in turn while the browser is idle. Gives a function that takes all that are left at once. */
function whileIdle(steps: (() => void)[], signal: AbortSignal): () => void {
  function takeSome(): void {
    if (signal.aborted) return;
    const until = performance.now() + SLICE_MS;
    do steps.shift()?.();
    while (steps.length > 0 && performance.now() < until);
    if (steps.length > 0) requestIdleCallback(takeSome, { timeout: 200 });
  }
  requestIdleCallback(takeSome, { timeout: 200 });
  return () => {
    while (steps.length > 0) steps.shift()?.();
  };
}

/** An untrusted page in its own styles, filling its parent. Nothing in it runs, and its forms do not submit. */
export function PageFrame(props: PageFrameProps): VNode {
  const { html, url, title, sheets, onReady, onPart, onComplete } = props;
  const key = useMemo(() => new AbortController(), [html, url]);
  useEffect(() => () => key.abort(), [key]);
  async function show({ currentTarget: frame }: TargetedEvent<HTMLIFrameElement>): Promise<void> {
    const page = frame.contentDocument;
    if (page?.URL !== 'about:srcdoc') return;
    const { root, parts } = dividePage(html, url, props);
    if (sheets) applyKeptSheets(root, sheets, key.signal);
    // The cleaned nodes themselves go in, so nothing is parsed a second time.
    await fill(page, root);
    if (!frame.isConnected) return;
    const steps = [...parts.map((putIn) => () => putIn(onPart)), (): void => onComplete?.(page)];
    const complete = whileIdle(steps, key.signal);
    onReady?.(page, complete);
    if (parts.length === 0) complete();
    page.addEventListener('click', (event) => followLink(event, url, complete));
  }
  return (
    <iframe
      key={key}
      class="page-frame"
      title={title}
      sandbox="allow-same-origin"
      srcdoc="<!doctype html>"
      onLoad={show}
    />
  );
}

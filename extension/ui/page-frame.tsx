import './page-frame.css';
import type { TargetedEvent, VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { sanitizePage } from '../../shared/html/sanitize.ts';
import { isWebUrl, withoutFragment } from '../../shared/net/address.ts';
import { pause } from '../../shared/pause.ts';
import { applyKeptSheets, type KeptSheets } from './kept-sheets.ts';

interface PageFrameProps {
  /** Untrusted. */
  readonly html: string;
  /** Relative addresses start here. */
  readonly url: string;
  readonly title: string;
  /** Used instead of what the site has at those addresses now. */
  readonly sheets?: KeptSheets;
  /** The page is parsed, though its images may still be loading. Listeners that cancel a click keep a link shut. */
  onReady?(page: Document): void;
}

/** The frame itself never navigates: a link opens in a new tab, or scrolls. */
function followLink(event: MouseEvent, url: string): void {
  const link = (event.target as Element).closest('a[href], area[href]');
  if (!link || event.defaultPrevented) return;
  event.preventDefault();
  const target = URL.parse(link.getAttribute('href') ?? '', link.baseURI);
  if (!target || !isWebUrl(target.href)) return;
  const inPage = withoutFragment(target.href) === withoutFragment(url);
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

/** An untrusted page in its own styles, filling its parent. Nothing in it runs, and its forms do not submit. */
export function PageFrame({ html, url, title, sheets, onReady }: PageFrameProps): VNode {
  const key = useMemo(() => new AbortController(), [html, url]);
  useEffect(() => () => key.abort(), [key]);
  async function show({ currentTarget: frame }: TargetedEvent<HTMLIFrameElement>): Promise<void> {
    const page = frame.contentDocument;
    if (page?.URL !== 'about:srcdoc') return;
    const root = sanitizePage(window, html, url);
    if (sheets) applyKeptSheets(root, sheets, key.signal);
    // The cleaned nodes themselves go in, so nothing is parsed a second time.
    await fill(page, root);
    if (!frame.isConnected) return;
    onReady?.(page);
    page.addEventListener('click', (event) => followLink(event, url));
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

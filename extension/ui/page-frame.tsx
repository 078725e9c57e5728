import './page-frame.css';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { isWebUrl, withoutFragment } from '../../shared/net/address.ts';
import { sanitizePage } from '../../shared/page/sanitize.ts';

interface PageFrameProps {
  /** Untrusted. */
  readonly html: string;
  /** Relative addresses start here. */
  readonly url: string;
  readonly title: string;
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

/** An untrusted page in its own styles, filling its parent. Nothing in it runs, and its forms do not submit. */
export function PageFrame({ html, url, title, onReady }: PageFrameProps): VNode {
  const frame = useRef<HTMLIFrameElement>(null);
  const source = useMemo(() => `<!doctype html>${sanitizePage(window, html, url).outerHTML}`, [html, url]);
  useLayoutEffect(() => {
    // The load event would wait for the slowest image.
    const timer = setInterval(() => {
      const page = frame.current?.contentDocument;
      if (page?.URL !== 'about:srcdoc' || page.readyState === 'loading') return;
      clearInterval(timer);
      onReady?.(page);
      page.addEventListener('click', (event) => followLink(event, url));
    }, 10);
    return () => clearInterval(timer);
  }, [source]);
  return (
    <iframe key={source} ref={frame} class="page-frame" title={title} sandbox="allow-same-origin" srcdoc={source} />
  );
}

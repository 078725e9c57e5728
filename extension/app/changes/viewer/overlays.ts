/** Where overlays are looked for, as shares of the window's height. A site's fixed header lies above these. */
const HEIGHTS = [0.3, 0.5, 0.7, 0.95];

/**
 * Hides what is fixed over the middle of a page, such as a cookie dialog and its backdrop, since no script runs that
 * could close it. An overlay stays when it holds `keep`, a selector, or when it is the page itself.
 */
export function hideOverlays(page: Document, keep: string): void {
  const view = page.defaultView;
  if (!view || !page.body) return;
  const isOverlay = (element: Element): boolean => {
    const { position, zIndex } = view.getComputedStyle(element);
    if (position !== 'fixed' || !(Number(zIndex) > 0) || element.querySelector(keep)) return false;
    return element.textContent.length < page.body.textContent.length * 0.9;
  };
  const overlays = HEIGHTS.flatMap((share) =>
    page.elementsFromPoint(view.innerWidth / 2, view.innerHeight * share).filter(isOverlay),
  );
  for (const overlay of overlays) (overlay as HTMLElement).style.setProperty('display', 'none', 'important');
  // A page stops its own scrolling while it shows a dialog.
  for (const { style } of overlays.length > 0 ? [page.documentElement, page.body] : [])
    style.setProperty('overflow', 'visible', 'important');
}

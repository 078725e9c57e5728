// biome-ignore-all lint/style/noRestrictedGlobals: this file runs inside the page
// These functions are sent to the page as source text, so they may use nothing from outside themselves.

/** Brings each part of the page into view, for what loads only then. False if all of it was in view already. */
export async function scrollThrough(mostScreens: number): Promise<boolean> {
  const isScrollable = (element: Element): boolean =>
    element.clientHeight > innerHeight / 2 &&
    element.scrollHeight > element.clientHeight + 10 &&
    (element === document.scrollingElement || /auto|scroll/.test(getComputedStyle(element).overflowY));
  const boxes = [...document.querySelectorAll('html, body, div, main, section, article')].filter(isScrollable);
  const nextFrame = (): Promise<unknown> =>
    new Promise((done) => {
      requestAnimationFrame(() => setTimeout(done));
      setTimeout(done, 200);
    });
  let screens = 0;
  for (const box of boxes.slice(0, 3)) {
    const left = (): number => box.scrollHeight - box.scrollTop - box.clientHeight;
    for (let last = -1; left() > 1 && box.scrollTop > last && screens < mostScreens; screens++) {
      last = box.scrollTop;
      const step = Math.max(box.clientHeight, left() / (mostScreens - screens));
      box.scrollBy({ top: step, behavior: 'instant' });
      await nextFrame();
    }
    box.scrollTo({ top: 0, behavior: 'instant' });
  }
  return screens > 0;
}

/** Hides a question about cookies that floats over the page. Without its scripts, nothing could close it. */
export function hideCookieBanner(): void {
  const candidates = document.querySelectorAll<HTMLElement>('body > *, body > * > *, body > * > * > *, [role*=dialog]');
  const floating = [...candidates].filter((element) => getComputedStyle(element).position === 'fixed');
  const isBanner = (element: HTMLElement): boolean =>
    /cookie/i.test(element.textContent ?? '') &&
    // The root of an app may float too.
    // biome-ignore lint/performance/useDomNodeTextContent: the text of scripts must not count
    element.innerText.length < 0.9 * document.body.innerText.length &&
    element.querySelector('button, [role=button]') !== null &&
    !element.matches('nav, header, aside, main, :has(nav, main, article)');
  if (!floating.some(isBanner)) return;
  const isBackdrop = ({ offsetWidth, offsetHeight, childElementCount }: HTMLElement): boolean =>
    childElementCount === 0 && offsetWidth >= innerWidth && offsetHeight >= innerHeight;
  for (const element of floating) {
    if (isBanner(element) || isBackdrop(element)) element.style.setProperty('display', 'none', 'important');
  }
  for (const { style } of [document.documentElement, document.body])
    if (style.overflow === 'hidden') style.overflow = '';
}

/** Focuses the page's search field, and with `words` types them, but never sends its form. False if there is none. */
export function useSearchField(words?: string): boolean {
  const isSearch = (field: HTMLInputElement): boolean =>
    field.type === 'search' ||
    (field.type === 'text' &&
      (field.closest('[role=search], search') !== null ||
        /search/i.test(
          [field.name, field.id, field.className, field.placeholder, field.ariaLabel, field.role].join(),
        )));
  const field = [...document.querySelectorAll('input')].find(isSearch);
  if (!field) return false;
  field.focus({ preventScroll: true });
  // A field in a closed dialog takes no focus.
  if (document.activeElement !== field)
    for (const type of ['focus', 'focusin']) field.dispatchEvent(new FocusEvent(type, { bubbles: true }));
  field.dispatchEvent(new MouseEvent('mouseover', { bubbles: true }));
  if (words === undefined) return true;
  field.value = words;
  for (const event of [new InputEvent('input', { bubbles: true }), new KeyboardEvent('keyup', { bubbles: true })])
    field.dispatchEvent(event);
  return true;
}

/** Points at the links to these addresses, on which a router loads what it would need for them. */
export function pointAtLinks(urls: readonly string[]): void {
  const left = new Set(urls);
  for (const link of document.querySelectorAll('a')) {
    if (!left.delete(String(link.href).replace(/#.*/s, ''))) continue;
    for (const type of ['mouseover', 'mouseenter', 'mousemove', 'touchstart']) {
      link.dispatchEvent(new MouseEvent(type, { bubbles: type !== 'mouseenter' }));
    }
  }
}

/** Follows the first link to one of these addresses that a router takes over, and gives that address. */
export function followRoutedLink(urls: readonly string[]): string | undefined {
  let isTaken = false;
  const stay = (event: Event): void => {
    isTaken = event.defaultPrevented;
    event.preventDefault();
  };
  const isPlain = (link: HTMLAnchorElement): boolean =>
    !link.target && !link.matches('[download], [role=button], [onclick], [data-method], [data-turbo-method], form a');
  const links = [...document.querySelectorAll('a')].filter(isPlain);
  window.addEventListener('click', stay);
  const taken = urls.find((url) => {
    links.find(({ href }) => href === url)?.click();
    return isTaken;
  });
  window.removeEventListener('click', stay);
  return taken;
}

/** A router keeps its place in the history's state. */
export function hasHistoryState(): boolean {
  return history.state !== null;
}

/** A hidden tab is not told what comes into view, so lists that load as they are scrolled would stay empty. */
export function reportIntersections(): void {
  window.IntersectionObserver = class extends IntersectionObserver {
    /** Each target, and whether it was last in view. */
    readonly #targets = new Map<Element, boolean>();
    readonly #callback: IntersectionObserverCallback;

    constructor(callback: IntersectionObserverCallback, options?: IntersectionObserverInit) {
      super(callback, options);
      this.#callback = callback;
      document.addEventListener('scroll', () => this.#report(true), true);
    }

    override observe(target: Element): void {
      super.observe(target);
      this.#targets.set(target, false);
      setTimeout(() => this.#report(false));
    }

    override unobserve(target: Element): void {
      super.unobserve(target);
      this.#targets.delete(target);
    }

    override disconnect(): void {
      super.disconnect();
      this.#targets.clear();
    }

    /** The end of a list leaves the view as the list grows, so after scrolling it is reported again. */
    #report(hasScrolled: boolean): void {
      const entries: IntersectionObserverEntry[] = [];
      for (const [target, wasInView] of document.hidden ? this.#targets : []) {
        const box = target.getBoundingClientRect();
        const isInView = target.checkVisibility() && box.bottom >= 0 && box.top <= innerHeight;
        this.#targets.set(target, isInView);
        if (!isInView || (wasInView && !hasScrolled)) continue;
        const rects = { boundingClientRect: box, intersectionRect: box, rootBounds: null };
        entries.push({ target, isIntersecting: true, intersectionRatio: 1, time: performance.now(), ...rects });
      }
      if (entries.length > 0) this.#callback(entries, this);
    }
  };
}

import { LIVE_PAGE } from '../../../shared/blocks/live-reader.ts';
import { selectorsOf } from '../../../shared/diff/rules.ts';
import { RegionFinder } from '../../../shared/diff/traits/picks.ts';
import type { RegionPick } from '../../../shared/diff/traits/traits.ts';
import type { Regions } from '../../../shared/watch/watch.ts';
import { elementsOf, selectorFor } from './selectors.ts';

/** The elements that the user has picked on this page, now or earlier, by their selectors. */
export class PickedParts {
  /** The stored regions, without watched ones that are gone: those are what the user came to replace. */
  readonly initial: Regions;
  private readonly picks = new Map<string, { pick?: RegionPick; element?: Element }>();

  constructor(stored: Regions) {
    const finder = new RegionFinder(LIVE_PAGE, document, stored);
    const renew = (selector: string): string => {
      const pick = stored.picks?.find((each) => each.selector === selector);
      if (!pick) return selector;
      const [element] = finder.select(selector) as Element[];
      // The stored selector may now match another element, and so clash with a new pick.
      const current = element ? selectorFor(element) : selector;
      this.picks.set(current, { element, pick: { ...pick, selector: current } });
      return current;
    };
    const exclude = stored.exclude.map(renew);
    this.initial = { exclude, only: stored.only.map(renew).filter((selector) => this.elementsOf(selector).length > 0) };
  }

  elementsOf(selector: string): Element[] {
    const picked = this.picks.get(selector);
    return picked ? [picked.element ?? []].flat() : elementsOf(selector);
  }

  /** Gives the element's selector. Its traits are read at once, since the page may go on changing. */
  add(element: Element): string {
    const selector = selectorFor(element);
    this.picks.set(selector, { element, pick: new RegionFinder(LIVE_PAGE, document).learn(selector) });
    return selector;
  }

  clear(): void {
    this.picks.clear();
  }

  withPicks(regions: Regions): Regions {
    return { ...regions, picks: selectorsOf(regions).flatMap((selector) => this.picks.get(selector)?.pick ?? []) };
  }
}

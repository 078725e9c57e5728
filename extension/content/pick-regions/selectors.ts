import { finder } from '@medv/finder';
import { meaningfulClasses } from '../../../shared/blocks/element-state.ts';
import { kindOf, withoutXPathPrefix } from '../../../shared/html/selector-kind.ts';
import type { Regions } from '../../../shared/watch/watch.ts';

/**
 * Class names that describe a state, such as `sold-out`. A selector with one would stop matching when the state
 * changes.
 */
const STATE =
  /(?:^|[-_])(?:is|has|js|no|not|active|current|selected|open|closed|hover|focus|loaded|visible|hidden|(?:en|dis)abled|(?:un)?available|full|free|busy|booked|sold|(?:in|out|outof)?stock|on|off|online|offline|up|down|ok|success|warning|error|danger|red|green|sale|new)(?:$|[-_])/i;

export function selectorFor(element: Element): string {
  const className = (name: string): boolean => meaningfulClasses(name)[0] === name && !STATE.test(name);
  return finder(element, { className, attr: (name) => ['role', 'itemprop', 'data-testid'].includes(name) });
}

export function elementsOf(selector: string): Element[] {
  try {
    if (kindOf(selector) !== 'XPath') return [...document.querySelectorAll(selector)];
    const found = document.evaluate(
      withoutXPathPrefix(selector),
      document,
      null,
      XPathResult.ORDERED_NODE_SNAPSHOT_TYPE,
    );
    const nodes = Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
    return nodes.flatMap(
      (node) => (node instanceof Element ? node : node instanceof Attr ? node.ownerElement : node?.parentElement) ?? [],
    );
  } catch {
    // The user typed a selector that the comparison supports and the browser does not.
    return [];
  }
}

const MAIN = ['main', '[role="main"]', '#main-content', '#main', '#content', 'article', '.main', '.content'];
const AROUND = ['body > header', 'body > footer', 'nav', 'aside', '#header', '#footer', '#sidebar'];

/** The page's main landmark, without the navigation in it. Lacking one, all but what surrounds the content. */
export function mainContent(): Regions {
  const main = MAIN.find((selector) => {
    const [first, second] = elementsOf(selector);
    return !second && first?.textContent?.trim();
  });
  const scope = (main && document.querySelector(main)) || document;
  return { only: main ? [main] : [], exclude: AROUND.filter((selector) => scope.querySelector(selector)) };
}

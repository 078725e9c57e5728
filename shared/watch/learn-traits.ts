import { PARSED_PAGE } from '../blocks/node-reader.ts';
import { BlockLocator } from '../diff/read/block-locator.ts';
import { readSnapshot } from '../diff/read/content.ts';
import type { Rules } from '../diff/rules.ts';
import { picksOf, RegionFinder } from '../diff/traits/picks.ts';
import { decodePage } from '../html/decode.ts';
import { isHtmlType, type Snapshot } from '../html/snapshot.ts';
import { parsePage } from '../html/tree.ts';

const hasPlaces = ({ ignoreBlocks = [] }: Rules): boolean => ignoreBlocks.some(({ place }) => place !== undefined);

/** Whether the rules have picks or ignored blocks as release 0.1.0 stored them. */
export function lacksTraits(rules: Rules): boolean {
  return hasPlaces(rules) || picksOf(rules).some(({ traits }) => traits.length === 0);
}

/** The rules with the traits that their picks and ignored blocks have in a good copy of the page. */
export async function learnTraits(rules: Rules, copy: Snapshot): Promise<Rules> {
  const learned = { ...rules };
  const picks = picksOf(rules);
  if (picks.length > 0) {
    const html = isHtmlType(copy.contentType) ? decodePage(copy.bytes, copy.contentType).text : '';
    const finder = new RegionFinder(PARSED_PAGE, parsePage(html), rules);
    // A selector without traits that does not match exactly one element is taken to be typed.
    learned.picks = picks.flatMap((pick) => finder.learn(pick.selector) ?? (pick.traits.length > 0 ? pick : []));
  }
  if (hasPlaces(rules)) {
    const locator = new BlockLocator((await readSnapshot(copy, rules)).allPassages);
    learned.ignoreBlocks = rules.ignoreBlocks?.map((rule) => locator.withTraits(rule));
  }
  return learned;
}

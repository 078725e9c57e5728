import { LIVE_PAGE, type LiveNode } from '../../blocks/live-reader.ts';
import type { Snapshot } from '../../html/snapshot.ts';
import { compareContent } from '../compare.ts';
import { readSnapshot, readTree, withoutStates } from '../read/content.ts';
import type { Rules } from '../rules.ts';
import { addedTargets } from './highlight-targets.ts';

interface LiveRange {
  /** A text node of the live page. */
  readonly node: object;
  readonly start: number;
  readonly end: number;
  /** Ranges of one change share a number. */
  readonly change: number;
}

/** The text of a live document that `before` lacks. `base` is the document's `baseURI`. */
export async function newOnLivePage(
  before: Snapshot,
  liveRoot: LiveNode,
  base: string,
  rules: Rules = {},
): Promise<LiveRange[]> {
  const stored = await readSnapshot(before, rules);
  // Scripts add class names to the live page, so element states are left out on both sides.
  const older = rules.only?.length ? withoutStates(stored) : stored;
  const { differences } = compareContent(older, readTree(LIVE_PAGE, liveRoot, base, rules, { states: false }));
  return differences.flatMap((difference, change) =>
    addedTargets(difference).flatMap(({ node, range }) => (range ? { node, ...range, change } : [])),
  );
}

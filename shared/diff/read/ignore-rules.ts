import { wholeWordCounter } from '../noise/whole-words.ts';
import type { Rules } from '../rules.ts';
import { BlockLocator } from './block-locator.ts';
import type { Passage } from './passage.ts';
import { tokensOf } from './tokens.ts';

/** Applies the user's ignore rules. It masks numbers in place, and returns the passages to leave out. */
export function applyIgnoreRules(passages: readonly Passage[], rules: Rules): Set<Passage> {
  const ignored = new Set<Passage>();
  const { ignoreWords = [], ignoreBlocks = [], tmin = 0, tmax = 0 } = rules;
  if (ignoreWords.length > 0 || tmin > 0) {
    const ignoredIn = wholeWordCounter(ignoreWords);
    const words = (passage: Passage): number =>
      tokensOf(passage).filter(({ key, annotation }) => !annotation && /[\p{L}\p{N}]/u.test(key)).length;
    for (const passage of passages) {
      const holdsWord = ignoredIn(passage.block.raw) > 0 && !(tmax > 0 && words(passage) > tmax);
      if (holdsWord || (tmin > 0 && words(passage) <= tmin)) ignored.add(passage);
    }
  }
  if (ignoreBlocks.length > 0) {
    const locator = new BlockLocator(passages);
    for (const rule of ignoreBlocks) {
      for (const passage of locator.find(rule)) {
        if (rule.what === 'block') ignored.add(passage);
        else passage.ignoreNumbers();
      }
    }
  }
  return ignored;
}

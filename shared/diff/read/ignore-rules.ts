import type { Box } from '../../blocks/block.ts';
import { meaningfulClasses } from '../../blocks/element-state.ts';
import { NUMBER } from '../noise/masks.ts';
import { normalizeSpelling } from '../noise/spelling.ts';
import { wholeWordCounter } from '../noise/whole-words.ts';
import type { IgnoredBlock, Rules } from '../rules.ts';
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
      for (const passage of passages.filter((each) => locator.matches(rule, each))) {
        if (rule.what === 'block') ignored.add(passage);
        else passage.ignoreNumbers();
      }
    }
  }
  return ignored;
}

/** A passage's text with `#` for each number. A passage without text is identified by its links and images. */
export function textPatternOf(passage: Passage): string {
  return normalizeSpelling(passage.text).replace(NUMBER, '#') || passage.key;
}

/** Finds an ignored block after its text has changed. Sibling indexes are not used, since additions shift them. */
export class BlockLocator {
  private readonly paths: string[];
  private readonly patterns: string[];
  private readonly pathCounts = new Map<string, number>();

  constructor(passages: readonly Passage[]) {
    this.paths = passages.map(({ block }) => pathOf(block.box));
    this.patterns = passages.map(textPatternOf);
    for (const path of this.paths) this.pathCounts.set(path, (this.pathCounts.get(path) ?? 0) + 1);
  }

  /** The path of its ancestors' tags and classes, if no other block has the same path. */
  uniquePath({ block }: Passage): string | undefined {
    const path = this.paths[block.index] ?? '';
    return this.pathCounts.get(path) === 1 ? path : undefined;
  }

  /** That path, with the text pattern of the block that is `distance` blocks earlier. */
  after({ block }: Passage, distance: number): string {
    return `${this.paths[block.index]} +${distance} ${this.patterns[block.index - distance]?.slice(0, 80) ?? ''}`;
  }

  matches({ what, text, place }: IgnoredBlock, passage: Passage): boolean {
    const hasPattern = this.patterns[passage.block.index] === text;
    // A pattern without letters would match every number on the page, so it needs its place as well.
    if (hasPattern && /\p{L}/u.test(text)) return true;
    if (place === undefined || (what === 'numbers' && !hasPattern)) return false;
    const distance = / \+(\d+) /.exec(place)?.[1];
    return place === (distance === undefined ? this.uniquePath(passage) : this.after(passage, Number(distance)));
  }
}

function pathOf(box: Box): string {
  const steps: string[] = [];
  for (let at: Box | undefined = box; at?.tag && steps.length < 4; at = at.parent) {
    steps.unshift([at.tag, ...meaningfulClasses(at.className).slice(0, 2)].join('.'));
  }
  return steps.join('>');
}

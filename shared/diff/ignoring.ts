import type { Box } from '../page/block.ts';
import { meaningfulClasses } from '../page/element-state.ts';
import { NUMBER } from './annotations.ts';
import type { Passage } from './passage.ts';
import type { IgnoredBlock, Rules } from './rules.ts';
import { oneSpelling } from './spelling.ts';
import { tokensOf } from './tokens.ts';
import { wholeWordCounter } from './whole-words.ts';

/** Applies the user's choices of what to ignore, and gives the passages that they silence. */
export function silence(passages: readonly Passage[], rules: Rules): Set<Passage> {
  const silenced = new Set<Passage>();
  const { ignoreWords = [], ignoreBlocks = [], tmin = 0, tmax = 0 } = rules;
  if (ignoreWords.length > 0 || tmin > 0) {
    const ignoredIn = wholeWordCounter(ignoreWords);
    const words = (passage: Passage): number =>
      tokensOf(passage).filter(({ key, note }) => !note && /[\p{L}\p{N}]/u.test(key)).length;
    for (const passage of passages) {
      const holdsWord = ignoredIn(passage.block.raw) > 0 && !(tmax > 0 && words(passage) > tmax);
      if (holdsWord || (tmin > 0 && words(passage) <= tmin)) silenced.add(passage);
    }
  }
  if (ignoreBlocks.length > 0) {
    const places = new Places(passages);
    for (const rule of ignoreBlocks) {
      for (const passage of passages.filter((each) => places.matches(rule, each))) {
        if (rule.what === 'block') silenced.add(passage);
        else passage.ignoreNumbers();
      }
    }
  }
  return silenced;
}

/** A passage's text without its numbers. One that has no text is known by its links and images. */
export function shapeOf(passage: Passage): string {
  return oneSpelling(passage.text).replace(NUMBER, '#') || passage.key;
}

/** Finds a block again after its text has changed. Counting siblings would slip when an item is added above. */
export class Places {
  private readonly paths: string[];
  private readonly shapes: string[];
  private readonly sharing = new Map<string, number>();

  constructor(passages: readonly Passage[]) {
    this.paths = passages.map(({ block }) => pathOf(block.box));
    this.shapes = passages.map(shapeOf);
    for (const path of this.paths) this.sharing.set(path, (this.sharing.get(path) ?? 0) + 1);
  }

  /** The kinds of element around it, if no other block has the same. */
  alone({ block }: Passage): string | undefined {
    const path = this.paths[block.index] ?? '';
    return this.sharing.get(path) === 1 ? path : undefined;
  }

  /** The same, with the text that stands `distance` blocks before. */
  after({ block }: Passage, distance: number): string {
    return `${this.paths[block.index]} +${distance} ${this.shapes[block.index - distance]?.slice(0, 80) ?? ''}`;
  }

  matches({ what, text, place }: IgnoredBlock, passage: Passage): boolean {
    const hasShape = this.shapes[passage.block.index] === text;
    // A bare number could be any number on the page.
    if (hasShape && /\p{L}/u.test(text)) return true;
    if (place === undefined || (what === 'numbers' && !hasShape)) return false;
    const distance = / \+(\d+) /.exec(place)?.[1];
    return place === (distance === undefined ? this.alone(passage) : this.after(passage, Number(distance)));
  }
}

function pathOf(box: Box): string {
  const steps: string[] = [];
  for (let at: Box | undefined = box; at?.tag && steps.length < 4; at = at.parent) {
    steps.unshift([at.tag, ...meaningfulClasses(at.className).slice(0, 2)].join('.'));
  }
  return steps.join('>');
}

import type { Box } from '../../blocks/block.ts';
import { meaningfulClasses } from '../../blocks/element-state.ts';
import { numberPattern } from '../noise/ignored-numbers.ts';
import { normalizeSpelling } from '../noise/spelling.ts';
import type { IgnoredBlock } from '../rules.ts';
import { outlineOfBlocks } from '../traits/outline.ts';
import { PartFinder } from '../traits/part-finder.ts';
import type { Traits } from '../traits/traits.ts';
import type { Passage } from './passage.ts';

/** A passage's text with `#` for each number. A passage without text is identified by its links and images. */
export function textPatternOf(passage: Passage): string {
  return numberPattern(normalizeSpelling(passage.text)) || passage.key;
}

/** A pattern without letters would match every number on the page. */
export const hasLetters = (pattern: string): boolean => /\p{L}/u.test(pattern);

/** Finds an ignored block after its text, its neighbours or its markup have changed. */
export class BlockLocator {
  private readonly passages: readonly Passage[];
  private readonly patterns: string[];
  private finder: PartFinder | undefined;

  constructor(passages: readonly Passage[]) {
    this.passages = passages;
    this.patterns = passages.map(textPatternOf);
  }

  private get parts(): PartFinder {
    this.finder ??= new PartFinder(outlineOfBlocks(this.passages.map(({ block }) => block)));
    return this.finder;
  }

  traitsOf({ block }: Passage): Traits | undefined {
    const part = this.parts.outline.parts[block.index];
    return part && this.parts.traitsOf(part);
  }

  /** Every block with the rule's words, or else the one that has its traits. */
  find(rule: IgnoredBlock): Passage[] {
    const { what, text, traits, keepsWording, place } = rule;
    const updated = numberPattern(text);
    const hasPattern = ({ block }: Passage): boolean => [text, updated].includes(this.patterns[block.index] ?? '');
    const worded = hasLetters(updated) ? this.passages.filter(hasPattern) : [];
    if (worded.length > 0) return worded;
    if (traits) {
      const part = this.parts.find(traits, keepsWording ? 'silence-wording' : 'silence');
      return part ? this.passages.slice(part.start, part.end) : [];
    }
    return place === undefined ? [] : this.at(place).filter((passage) => what === 'block' || hasPattern(passage));
  }

  /** A rule of release 0.1.0, with traits from this page instead of its place. It stays as it is if its block is not here. */
  withTraits(rule: IgnoredBlock): IgnoredBlock {
    const { place, ...rest } = rule;
    const [passage, second] = place === undefined ? [] : this.find(rule);
    if (!passage || second) return rule;
    const pattern = textPatternOf(passage);
    const keepsWording = pattern.includes('#') && pattern === numberPattern(rule.text);
    return { ...rest, traits: this.traitsOf(passage), keepsWording };
  }

  /** A place is a path that one block alone has, or `PATH +N PATTERN` with the pattern of the Nth block before. */
  private at(place: string): Passage[] {
    const [, path = place, distance, pattern = ''] = /^(.*?) \+(\d+) (.*)$/s.exec(place) ?? [];
    const onPath = this.passages.filter(({ block }) => pathOf(block.box) === path);
    if (distance === undefined) return onPath.length === 1 ? onPath : [];
    const wanted = numberPattern(pattern);
    return onPath.filter(({ block }) => (this.patterns[block.index - Number(distance)]?.slice(0, 80) ?? '') === wanted);
  }
}

function pathOf(box: Box): string {
  const steps: string[] = [];
  for (let at: Box | undefined = box; at?.tag && steps.length < 4; at = at.parent) {
    steps.unshift([at.tag, ...meaningfulClasses(at.className).slice(0, 2)].join('.'));
  }
  return steps.join('>');
}

import type { Comparison } from './compare.ts';
import { BlockLocator, hasLetters, textPatternOf } from './read/block-locator.ts';
import type { IgnoredBlock } from './rules.ts';

/** The ignore rules that stop the change at `index` from being reported. Empty when no rule of that kind would. */
export function ignoreOffer(comparison: Comparison, index: number, what: IgnoredBlock['what']): IgnoredBlock[] {
  const { before, after } = comparison.differences[index] ?? {};
  const passage = after ?? before;
  if (!passage) return [];
  const text = textPatternOf(passage);
  const keepsWording = !!before && !!after && textPatternOf(before) === text && before.text !== after.text;
  if (what === 'numbers' && !keepsWording) return [];

  const traits = new BlockLocator((after ? comparison.after : comparison.before).allPassages).traitsOf(passage);
  // A block that came or went is known by its words, unless its markup is its own. Otherwise the next block to come
  // in that place would be ignored too.
  const hasOwnMarkup = traits?.count === 1 && [...traits.names, ...traits.path].some((name) => name.includes('.'));
  const staysPut = (before && after) || !hasLetters(text) || hasOwnMarkup;
  const rule = { what, text, ...(staysPut && { traits }), ...(keepsWording && { keepsWording }) };
  if (!before || !after || new BlockLocator(comparison.before.allPassages).find(rule).includes(before)) return [rule];
  return [rule, { what, text: textPatternOf(before) }];
}

import type { Comparison } from './compare.ts';
import { BlockLocator, textPatternOf } from './read/ignore-rules.ts';
import type { IgnoredBlock } from './rules.ts';

/** The ignore rules that stop the change at `index` from being reported. Empty when no rule of that kind would. */
export function ignoreOffer(comparison: Comparison, index: number, what: IgnoredBlock['what']): IgnoredBlock[] {
  const { before, after } = comparison.differences[index] ?? {};
  const passage = after ?? before;
  if (!passage) return [];
  const text = textPatternOf(passage);
  if (what === 'numbers' && !(before && after && textPatternOf(before) === text && before.text !== after.text))
    return [];

  const { allPassages } = after ? comparison.after : comparison.before;
  const locator = new BlockLocator(allPassages);
  // An added or removed block is not located by position, because its neighbour would take over that position and be
  // ignored instead.
  const keepsPosition = (before && after) || !/\p{L}/u.test(text);
  const changing = new Set(comparison.differences.flatMap((difference) => [difference.before, difference.after]));
  let distance = 1;
  while (allPassages[passage.block.index - distance] && changing.has(allPassages[passage.block.index - distance]))
    distance++;
  const place = locator.uniquePath(passage) ?? (keepsPosition ? locator.after(passage, distance) : undefined);
  const rule = { what, text, ...(place !== undefined && { place }) };
  const coversBoth = !(before && after) || new BlockLocator(comparison.before.allPassages).matches(rule, before);
  return coversBoth ? [rule] : [rule, { what, text: textPatternOf(before) }];
}

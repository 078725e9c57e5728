import type { Comparison } from './compare.ts';
import { Places, shapeOf } from './ignoring.ts';
import type { IgnoredBlock } from './rules.ts';

/** The rules to add so that the change at `index` is no longer reported. Empty when `what` would not do that. */
export function ignoreOffer(comparison: Comparison, index: number, what: IgnoredBlock['what']): IgnoredBlock[] {
  const { before, after } = comparison.differences[index] ?? {};
  const passage = after ?? before;
  if (!passage) return [];
  const text = shapeOf(passage);
  if (what === 'numbers' && !(before && after && shapeOf(before) === text && before.text !== after.text)) return [];

  const { all } = after ? comparison.after : comparison.before;
  const places = new Places(all);
  // Where a block comes and goes, its neighbour takes its place and must not be silenced for it.
  const isLasting = (before && after) || !/\p{L}/u.test(text);
  const changing = new Set(comparison.differences.flatMap((difference) => [difference.before, difference.after]));
  let distance = 1;
  while (all[passage.block.index - distance] && changing.has(all[passage.block.index - distance])) distance++;
  const place = places.alone(passage) ?? (isLasting ? places.after(passage, distance) : undefined);
  const rule = { what, text, ...(place !== undefined && { place }) };
  const coversBoth = !(before && after) || new Places(comparison.before.all).matches(rule, before);
  return coversBoth ? [rule] : [rule, { what, text: shapeOf(before) }];
}

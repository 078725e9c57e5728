import type { Block } from '../../blocks/block.ts';
import type { Difference } from '../../diff/match/word-diff.ts';
import { getOrCreate } from '../../get-or-create.ts';
import type { Conditions } from '../watch.ts';
import { type Finding, isBackInStock, isSameCurrency, type Movement, type Reading } from './reading.ts';

/** The higher of two readings, or the later one where they cannot be compared. */
export function higherOf(earlier: Reading | undefined, later: Reading): Reading {
  const isHigher = earlier?.value !== undefined && earlier.value > (later.value ?? -Infinity);
  return isHigher && isSameCurrency(earlier, later) ? earlier : later;
}

/** A value crosses a limit or moves further past it. */
function passesLimit(before: number | undefined, after: number, { below, above }: Conditions): boolean {
  return (
    (below !== undefined && after < below && after < (before ?? Infinity)) ||
    (above !== undefined && after > above && after > (before ?? -Infinity))
  );
}

/** The movement to report, if this one meets a condition. A fall is measured from `peak`, so that small steps add up. */
export function movementThatMeets(movement: Movement, conditions: Conditions, peak?: Reading): Movement | undefined {
  const { before, after } = movement;
  const isBack = isBackInStock(movement);
  if (conditions.backInStock && isBack) return movement;
  if (after.value === undefined) return undefined;
  // A low price is news again when the product can be bought again.
  if (passesLimit(isBack ? undefined : before.value, after.value, conditions)) return movement;
  const from = higherOf(peak, before);
  if (conditions.fallsBy === undefined || !from.value || !isSameCurrency(from, after)) return undefined;
  const fall = Number((((from.value - after.value) / Math.abs(from.value)) * 100).toFixed(6));
  return fall >= conditions.fallsBy ? { before: { ...from, availability: before.availability }, after } : undefined;
}

/** Whether any value of a list passes a limit, in a block that is new or has changed. */
export function listPassesLimit(
  differences: readonly Difference[],
  findings: readonly [Finding | undefined, Finding | undefined],
  conditions: Conditions,
): boolean {
  const [older, newer] = findings.map((finding) => {
    const byBlock = new Map<Block | undefined, number[]>();
    for (const { block, value } of finding?.values ?? []) getOrCreate(byBlock, block, () => []).push(value);
    return byBlock;
  });
  return differences.some(({ before, after }) => {
    const [old, current] = [new Set(older?.get(before?.block)), new Set(newer?.get(after?.block))];
    const gone = [...old].filter((value) => !current.has(value));
    return [...current]
      .filter((value) => !old.has(value))
      .some((value, index) => passesLimit(gone[index], value, conditions));
  });
}

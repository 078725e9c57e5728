import { useMemo, useState } from 'preact/hooks';
import type { Comparison } from '../../../../shared/diff/compare.ts';
import { rankChanges } from '../../../../shared/diff/rank/rank.ts';

export interface FoldedMenus {
  /** The comparison with only the changes that are shown. */
  readonly shown: Comparison | undefined;
  /** The index, among those, of the change that the summary quotes. */
  readonly lead: number;
  /** How many changes can be folded away. */
  readonly foldable: number;
  readonly isFolded: boolean;
  /** Folds or unfolds, and returns the index that the change at `index` then has, or else that of the lead. */
  toggle(index: number): number;
}

/** Leaves out the changes in menus and footers until they are asked for, unless they are the news. */
export function useFoldedMenus(comparison: Comparison | undefined): FoldedMenus {
  const [isFolded, setFolded] = useState(true);
  const views = useMemo(() => {
    if (!comparison) return undefined;
    const { lead, areas } = rankChanges(comparison);
    const isKept = (_: unknown, index: number): boolean => areas[index] !== 'menu' || areas[lead] === 'menu';
    const { changes, differences } = comparison;
    const folded = { ...comparison, changes: changes.filter(isKept), differences: differences.filter(isKept) };
    return { folded, unfolded: comparison, lead: changes[lead] };
  }, [comparison]);
  const [shown, other] = isFolded ? [views?.folded, views?.unfolded] : [views?.unfolded, views?.folded];
  const leadIn = (view?: Comparison): number => (views?.lead && view?.changes.indexOf(views.lead)) ?? 0;
  return {
    shown,
    lead: leadIn(shown),
    foldable: views ? views.unfolded.changes.length - views.folded.changes.length : 0,
    isFolded,
    toggle(index: number): number {
      setFolded(!isFolded);
      const change = shown?.changes[index];
      const found = (change && other?.changes.indexOf(change)) ?? -1;
      return found < 0 ? leadIn(other) : found;
    },
  };
}

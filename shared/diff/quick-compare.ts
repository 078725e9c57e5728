import { type Block, type Box, isBox } from '../page/block.ts';
import { readableHtml } from '../page/readable.ts';
import type { Snapshot } from '../page/snapshot.ts';
import { childrenOf, type PageNode } from '../page/tree.ts';
import { shorten } from '../text/format.ts';
import { type Comparison, compareReadings, compareSnapshots, isSameSnapshot } from './compare.ts';
import { FOLD, FOLDS, foldCommonParts } from './folding.ts';
import { readSource } from './reading.ts';
import type { Rules } from './rules.ts';
import { placesOf } from './sequence.ts';
import { BARE_LENGTH } from './words.ts';

/** With more than this share left to read, a try that may fail is not worth it. */
const MOST_LEFT = 0.7;

/**
 * `compareSnapshots` for those who need only the changes and their highlights, since its readings may lack what the
 * two pages spell alike. Where that could have a bearing, it compares them in full.
 */
export function compareQuickly(before: Snapshot, after: Snapshot, rules: Rules = {}): Comparison {
  const { only, exclude, ignoreBlocks, additionsOnly, tmin } = rules;
  const needsAll = only?.length || exclude?.length || ignoreBlocks?.length || additionsOnly || tmin;
  const folded = needsAll || isSameSnapshot(before, after) ? undefined : compareFolded(before, after, rules);
  return folded ?? compareSnapshots(before, after, rules);
}

function compareFolded(before: Snapshot, after: Snapshot, rules: Rules): Comparison | undefined {
  const [old, now] = [readableHtml(before), readableHtml(after)];
  if (old.includes(FOLD) || now.includes(FOLD)) return undefined;
  const { sources, folds, unfold } = foldCommonParts(old, now);
  const [oldRest = '', nowRest = ''] = sources;
  if (oldRest.length + nowRest.length > MOST_LEFT * (old.length + now.length)) return undefined;
  const older = readSource(oldRest, before.url, rules);
  const newer = readSource(nowRest, after.url, rules, older);
  if (older.base !== newer.base || countFolds(older.document) + countFolds(newer.document) !== folds) return undefined;
  const comparison = compareReadings(older, newer);
  const isSure = comparison.changed
    ? isPlainEdit(comparison)
    : older.title === newer.title && isSameBox(older.root, newer.root, comparison);
  if (!isSure) return undefined;
  const changes = comparison.changes.map((change) =>
    change.context?.includes(FOLD)
      ? { ...change, context: change.context.replace(FOLDS, (mark) => nameIn(unfold(mark))) }
      : change,
  );
  return { ...comparison, changes, unfold };
}

/** For a row or card whose name was folded. */
function nameIn(html: string): string {
  return shorten(readSource(html, '', {}).blocks.find(({ text }) => text)?.text ?? '', BARE_LENGTH);
}

/** A mark that is not an element's whole content was put into something else, such as an attribute's value. */
function countFolds(node: PageNode): number {
  if ('value' in node) return Number(node.value.startsWith(FOLD) && node.value.replace(FOLDS, '') === '');
  return childrenOf('content' in node ? node.content : node).reduce((sum, child) => sum + countFolds(child), 0);
}

/** Text came or went, and none moved, since only the whole page shows which moves are a mere shuffle. */
function isPlainEdit({ differences, before }: Comparison): boolean {
  const keys = (side: 'before' | 'after'): string[] => differences.flatMap((each) => each[side]?.key ?? []);
  const [gone, come] = [keys('before'), keys('after')];
  if ([...gone, ...come].some((text) => text.includes(FOLD))) return false;
  const [places, added] = [placesOf(before.blocks.map(({ key }) => key)), new Set(come)];
  const kept = gone.filter((key) => added.has(key));
  return kept.length < Math.max(gone.length, come.length) && kept.every((key) => places.get(key)?.length !== 1);
}

/** The same text in the same boxes, so that nothing has moved. */
function isSameBox(a: Box | Block, b: Box | Block | undefined, sides: Comparison): boolean {
  if (!isBox(a)) return !!b && !isBox(b) && sides.before.all[a.index]?.key === sides.after.all[b.index]?.key;
  if (!b || !isBox(b)) return false;
  const isAlike = a.tag === b.tag && a.slot === b.slot && a.children.length === b.children.length;
  return isAlike && a.children.every((child, index) => isSameBox(child, b.children[index], sides));
}

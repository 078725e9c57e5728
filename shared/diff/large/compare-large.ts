import { decodeHTML } from 'entities/decode';
import type { ConvertedSnapshot } from '../../formats/convert.ts';
import { mayHaveInlineFrame } from '../../html/whole-page.ts';
import type { DetailedChange, DiffPiece } from '../change.ts';
import type { Comparison } from '../compare.ts';
import { type CoarseParts, partsOf } from '../read/source-parts.ts';
import type { Rules } from '../rules.ts';
import { type Abridgement, abridge, rangesOf } from './abridge.ts';
import { hasCertainChange, isAbridgedResultValid, TAG } from './proof.ts';

/** Reading a page costs over a kilobyte a block, so pages past both of these are abridged first. */
const LARGE_LENGTH = 1_000_000;
const LARGE_OMITTED_LENGTH = 500_000;

/** Whether the pages are large, and the rules can be applied without seeing all of them. */
export function mayAbridge(before: ConvertedSnapshot, after: ConvertedSnapshot, rules: Rules): boolean {
  const { only = [], exclude = [], ignoreBlocks = [], picks = [] } = rules;
  const dependsOnSiblings = exclude.some((selector) => after.select || /^\s*[/(]|[:+~]/.test(selector));
  return (
    Math.max(before.html.length, after.html.length) > LARGE_LENGTH &&
    only.length + ignoreBlocks.length + picks.length === 0 &&
    !dependsOnSiblings &&
    // Reading an inline frame shifts the offsets of the omitted parts.
    ![before.html, after.html].some(mayHaveInlineFrame)
  );
}

/**
 * Gives `compare` the two pages without most of their parts, and lists the differing parts that it did not see as
 * coarse changes. The verdict is always that of `compare`. Undefined when the omitted parts could overturn it, or
 * when `wordByWord` forbids the coarse changes that it would take.
 */
export function compareAbridged(
  before: ConvertedSnapshot,
  after: ConvertedSnapshot,
  compare: (before: ConvertedSnapshot, after: ConvertedSnapshot) => Comparison,
  wordByWord = false,
): Comparison | undefined {
  const [older, newer] = abridge(partsOf(before.html), partsOf(after.html));
  const saved = [older, newer].map(({ omitted }) => omitted.reduce((sum, { start, end }) => sum + end - start, 0));
  const groupCount = Math.max(older.groups.length, newer.groups.length);
  if (Math.max(...saved) < LARGE_OMITTED_LENGTH || (wordByWord && groupCount > 0)) return undefined;
  const comparison = compare({ ...before, omitted: older.omitted }, { ...after, omitted: newer.omitted });
  if (groupCount === 0) return isAbridgedResultValid(comparison) ? comparison : undefined;
  if (!hasCertainChange(comparison)) return undefined;

  const [changes, differences] = [[...comparison.changes], [...comparison.differences]];
  for (let group = 0; group < groupCount; group++) {
    const [removed, added] = [coarsePartsOf(older, group), coarsePartsOf(newer, group)];
    const [old, now] = [textOf(removed), textOf(added)];
    if (old === now || (now === '' && comparison.after.rules.additionsOnly)) continue;
    changes.push(coarseChange(old, now));
    differences.push({ replacements: [], coarse: { removed, added } });
  }
  return { ...comparison, changes, differences };
}

function coarsePartsOf({ parts, groups }: Abridgement, group: number): CoarseParts {
  return { parts, indexes: groups[group] ?? [] };
}

function textOf({ parts, indexes }: CoarseParts): string {
  const markup = rangesOf(parts, indexes).map(({ start, end }) => parts.source.slice(start, end));
  const text = markup
    .join(' ')
    .replace(/<script\b.*?(?:<\/script>|$)/gis, '')
    .replace(TAG, ' ');
  return decodeHTML(text)
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
}

function coarseChange(before: string, after: string): DetailedChange {
  const pieces: DiffPiece[] = [
    { kind: 'removed', text: before },
    { kind: 'added', text: after },
  ];
  return {
    kind: before && after ? 'changed' : after ? 'added' : 'removed',
    ...(before && { before }),
    ...(after && { after }),
    pieces: pieces.filter(({ text }) => text !== ''),
  };
}

/** Whether the part of a large page that was read has a far greater share of changes than the page itself. */
export function omitsMostlyEqualParts({ after, differences }: Comparison): boolean {
  if (!after.converted.omitted) return false;
  const coarse = differences.flatMap((difference) => difference.coarse?.added ?? []);
  return coarse.reduce((sum, { indexes }) => sum + indexes.length, 0) * 2 <= (coarse[0]?.parts.starts.length ?? 0);
}

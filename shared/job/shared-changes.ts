import type { Comparison } from '../diff/compare.ts';
import { commonSubsequence, eachGap } from '../diff/match/sequence.ts';
import { rankChanges } from '../diff/rank/rank.ts';
import { describeChange } from '../diff/show/describe-change.ts';
import { getOrCreate } from '../get-or-create.ts';
import { groupBy } from '../group-by.ts';
import { count } from '../text/format.ts';

/** On how many pages a change must be to be told once. In the content, a few pages may well change alike by chance. */
const MIN_PAGES = { aroundContent: 3, inContent: 10 } as const;
const IN_CONTENT = '=';
const SHARED = { shown: 3, length: 130 } as const;
const MAX_EDIT_LENGTH = 20_000;

/** Some of a page's changes. */
interface ChangeGroup<Page> {
  /** More than one where they all have just these changes. */
  readonly pages: readonly [Page, ...Page[]];
  readonly keys: ReadonlySet<string>;
}

/** A key for each change, equal on all the pages that have it. */
export function changeKeys(comparison: Comparison): string[] {
  const { areas } = rankChanges(comparison);
  return comparison.changes.map(({ before, after, context, pieces }, at) =>
    areas[at] === 'main'
      ? IN_CONTENT + JSON.stringify([context, before, after])
      : // A menu's other words may differ from page to page, as when it unfolds the current section.
        JSON.stringify(pieces.flatMap(({ kind, text }) => (kind === 'same' ? [] : [kind, text.trim()]))),
  );
}

/** One group for each page's own changes, and then one for each set of pages that share some. */
export function groupChanges<Page>(keysByPage: ReadonlyMap<Page, readonly string[]>): ChangeGroup<Page>[] {
  const pages = [...keysByPage.keys()];
  const holders = new Map<string, number[]>();
  [...keysByPage.values()].forEach((keys, page) => {
    for (const key of new Set(keys)) getOrCreate(holders, key, () => []).push(page);
  });
  const shared = [...holders].filter(
    ([key, { length }]) => length >= MIN_PAGES[key.startsWith(IN_CONTENT) ? 'inContent' : 'aroundContent'],
  );
  const isShared = new Set(shared.map(([key]) => key));
  const own = [...keysByPage].map(([page, keys]) => ({
    pages: [page] as const,
    keys: new Set(keys.filter((key) => !isShared.has(key))),
  }));
  const together = groupBy(shared, ([, numbers]) => numbers.join()).map((group) => ({
    pages: group[0][1].map((number) => pages[number]) as [Page, ...Page[]],
    keys: new Set(group.map(([key]) => key)),
  }));
  return [...own.filter(({ keys }) => keys.size > 0), ...together.sort((a, b) => b.pages.length - a.pages.length)];
}

/** The comparison with only the changes of one group. */
export function onlyChanges(comparison: Comparison, keys: ReadonlySet<string>): Comparison {
  const isKept = changeKeys(comparison).map((key) => keys.has(key));
  return {
    ...comparison,
    changes: comparison.changes.filter((_, at) => isKept[at]),
    differences: comparison.differences.filter((_, at) => isKept[at]),
  };
}

/** Shared changes are listed only once, so each is named: a footer's new date must not hide a new entry of the menu. */
export function summarizeShared(comparison: Comparison): string {
  const lines = [...new Set(comparison.changes.map((_, at) => describeChange(comparison, at, SHARED.length)))];
  const rest = lines.length - SHARED.shown;
  return lines.slice(0, SHARED.shown).join(' · ') + (rest > 0 ? ` (and ${count(rest, 'more change')})` : '');
}

/** Saves comparing hundreds of pages whose source was edited alike, once enough of them have given the same result. */
export class RepeatedEdits {
  readonly #seen = new Map<string, { readonly keys: readonly string[]; pages: number }>();

  async keysOf<Keys extends readonly string[] | undefined>(
    before: string,
    after: string,
    compare: () => Promise<Keys>,
  ): Promise<Keys | readonly string[]> {
    const edit = editBetween(before, after);
    const known = this.#seen.get(edit);
    if (known && known.pages >= MIN_PAGES.inContent) return known.keys;
    const keys = await compare();
    if (known) known.pages += String(known.keys) === String(keys) ? 1 : -Infinity;
    else if (keys && edit.length <= MAX_EDIT_LENGTH) this.#seen.set(edit, { keys, pages: 1 });
    return keys;
  }
}

/** The lines that differ, each run with the line before it. */
function editBetween(before: string, after: string): string {
  const [older, newer] = [before.split('\n'), after.split('\n')];
  const runs: string[][] = [];
  eachGap(commonSubsequence(older, newer), older.length, newer.length, (from, to, newFrom, newTo) => {
    runs.push(older.slice(Math.max(0, from - 1), to), newer.slice(newFrom, newTo));
  });
  return JSON.stringify(runs);
}

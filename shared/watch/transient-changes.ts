import type { DetailedChange } from '../diff/change.ts';

/** What one check found. */
export interface VersionDiff {
  readonly at: number;
  readonly changes: readonly DetailedChange[];
}

/** A block that a comparison of the first and last versions cannot show. */
export interface TransientChange {
  readonly text: string;
  /** Whether it was on the page between the two times, or missing from it. */
  readonly was: 'there' | 'gone';
  readonly from: number;
  readonly until: number;
}

export function findTransientChanges(diffs: readonly VersionDiff[]): TransientChange[] {
  const transient: TransientChange[] = [];
  const open = { there: new Map<string, number>(), gone: new Map<string, number>() };
  function end(was: TransientChange['was'], text: string | undefined, until: number): boolean {
    const from = text === undefined ? undefined : open[was].get(text);
    if (text === undefined || from === undefined) return false;
    transient.push({ text, was, from, until });
    return open[was].delete(text);
  }

  for (const { at, changes } of diffs) {
    // First all endings, so that a block that moves within one check does not end itself.
    const ended = changes.map(({ before, after }) => [end('there', before, at), end('gone', after, at)]);
    changes.forEach(({ before, after }, index) => {
      const [went, returned] = ended[index] ?? [];
      if (after && !returned) open.there.set(after, at);
      if (before && !after && !went) open.gone.set(before, at);
    });
  }
  return transient;
}

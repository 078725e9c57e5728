import type { DetailedChange } from '../diff/change.ts';

/** The changes between the version taken at `at` and the one before it. */
interface VersionDiff {
  readonly at: number;
  readonly changes: readonly DetailedChange[];
}

/** A block that appeared and went again, or the reverse. Comparing only the first and last versions would miss it. */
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
    // Endings are handled first, so that a block that only moves is not seen as coming and going.
    const ended = changes.map(({ before, after }) => [end('there', before, at), end('gone', after, at)]);
    changes.forEach(({ before, after }, index) => {
      const [went, returned] = ended[index] ?? [];
      if (after && !returned) open.there.set(after, at);
      if (before && !after && !went) open.gone.set(before, at);
    });
  }
  return transient;
}

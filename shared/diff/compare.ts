import type { Snapshot } from '../page/snapshot.ts';
import { Trouble } from '../trouble.ts';
import { align, EDITED } from './align.ts';
import type { DetailedChange } from './change.ts';
import type { Passage } from './passage.ts';
import { type PageReading, type Reading, readSnapshot, withTitleShown } from './reading.ts';
import type { Rules } from './rules.ts';
import { likeness, tokensOf } from './tokens.ts';
import { type Difference, describe, replacementsOf } from './words.ts';

/** The verdict, with all that highlights and summaries are made from. */
export interface Comparison<Side extends Reading = PageReading> {
  readonly changed: boolean;
  readonly changes: readonly DetailedChange[];
  /** One for each change. */
  readonly differences: readonly Difference[];
  readonly before: Side;
  readonly after: Side;
}

export function compareSnapshots(before: Snapshot, after: Snapshot, rules: Rules = {}): Comparison {
  if (!isSameSnapshot(before, after)) {
    const older = readSnapshot(before, rules);
    const newer = readSnapshot(after, rules, older);
    const comparison = compareReadings(older, newer);
    // A title mostly repeats the page, so it is told only when nothing else is.
    if (comparison.changed || !older.title || !newer.title || older.title === newer.title) return comparison;
    const titled = compareReadings(withTitleShown(older, before.url), withTitleShown(newer, after.url));
    return titled.changed ? titled : comparison;
  }
  // Identical bytes are parsed only if someone asks to see them, or to find a region in them.
  let reading: PageReading | undefined;
  const read = (): PageReading => {
    reading ??= readSnapshot(after, rules);
    return reading;
  };
  if (rules.only?.length) requireRegions(read());
  return {
    changed: false,
    changes: [],
    differences: [],
    get before(): PageReading {
      return read();
    },
    get after(): PageReading {
      return read();
    },
  };
}

export function isSameSnapshot(a: Snapshot, b: Snapshot): boolean {
  if (a.url !== b.url || a.contentType !== b.contentType || a.bytes.length !== b.bytes.length) return false;
  for (let index = 0; index < a.bytes.length; index++) if (a.bytes[index] !== b.bytes[index]) return false;
  return true;
}

export function requireRegions({ missingRegions: [missing] }: Reading): void {
  if (missing !== undefined) throw new Trouble('region-missing', `The page has no region that matches "${missing}".`);
}

/** Both must have been read under the same rules. */
export function compareReadings<Side extends Reading>(before: Side, after: Side): Comparison<Side> {
  requireRegions(after);
  const becameIgnored = editsIntoIgnored(before, after);
  const differences = align(before, after)
    .filter((alignment) => alignment.after || !becameIgnored(alignment.before as Passage))
    .map((alignment) => ({ ...alignment, replacements: replacementsOf(alignment) }))
    .filter(({ replacements }) => replacements.some(({ added }) => added.length > 0 || !after.rules.additionsOnly));
  return { changed: differences.length > 0, changes: differences.map(describe), differences, before, after };
}

/** A passage that gains an ignored word is silenced, not removed. */
function editsIntoIgnored(before: Reading, after: Reading): (removed: Passage) => boolean {
  const ignored = ({ all }: Reading): Passage[] => all.filter(({ index }) => index < 0);
  const [older, newer] = [ignored(before), ignored(after)];
  const known = new Set(older.map(({ key }) => key));
  // Only an added one can be an edit of a passage that counted: the others took the place of ignored ones.
  const gained = newer.length > older.length ? newer.filter(({ key }) => !known.has(key)).slice(0, 200) : [];
  return (removed) => gained.some((passage) => likeness(tokensOf(removed), tokensOf(passage)) > EDITED + 0.2);
}

import { type ConvertedSnapshot, convertSnapshot } from '../formats/convert.ts';
import type { Snapshot } from '../html/snapshot.ts';
import { areSameBytes } from '../same-bytes.ts';
import { Trouble } from '../trouble.ts';
import type { Change, DetailedChange } from './change.ts';
import { compareAbridged, mayAbridge } from './large/compare-large.ts';
import {
  type AddressChange,
  findAddressChanges,
  minorAddressChanges,
  withoutMinorAddresses,
} from './match/address-changes.ts';
import { align, EDIT_SIMILARITY } from './match/align.ts';
import { matchRecords } from './match/records.ts';
import { movedRecords } from './match/reordered.ts';
import { withRolesNamed } from './match/roles.ts';
import { withoutOpenedPanels } from './match/visibility.ts';
import { changeOf, type Difference, replacementsOf } from './match/word-diff.ts';
import { type PageContent, readConverted, type SnapshotContent, withoutStates, withTitleLine } from './read/content.ts';
import type { Passage } from './read/passage.ts';
import { coarsenLongPassages, similarity, tokensOf } from './read/tokens.ts';
import { type Rules, selectorsOf } from './rules.ts';

/** The result of a comparison, with all that is needed to highlight and summarise it. */
export interface Comparison<Content extends PageContent = SnapshotContent> {
  readonly changed: boolean;
  readonly changes: readonly DetailedChange[];
  /** The token-level detail of each change, in the same order. */
  readonly differences: readonly Difference[];
  /** What differs but does not count, such as a token in an address. It raises no alert. */
  readonly minor: readonly Change[];
  /** The links and images whose addresses differ, whether that counts or not. */
  readonly addresses: readonly AddressChange[];
  /** Replaces the line that `summarize` would make of the changes, as for a price that moved. */
  readonly summary?: string;
  readonly before: Content;
  readonly after: Content;
}

export interface CompareOptions {
  /** Reads all of a large page, for a caller that needs its whole content. */
  readonly whole?: boolean;
  /** Reads all that differs in a large page, so that no change is coarse. */
  readonly wordByWord?: boolean;
}

/** Reads both snapshots (`read/`), masks their noise (`noise/`) and finds the changes (`match/`). */
export async function compareSnapshots(
  before: Snapshot,
  after: Snapshot,
  rules: Rules = {},
  options: CompareOptions = {},
): Promise<Comparison> {
  const newer = await convertSnapshot(after, selectorsOf(rules));
  if (isSameSnapshot(before, after)) return unchanged(newer, rules);
  return compareConverted(await convertSnapshot(before, selectorsOf(rules), newer), newer, rules, options);
}

export function compareConverted(
  before: ConvertedSnapshot,
  after: ConvertedSnapshot,
  rules: Rules = {},
  { whole, wordByWord }: CompareOptions = {},
): Comparison {
  const compare = (older: ConvertedSnapshot, newer: ConvertedSnapshot): Comparison =>
    readAndCompare(older, newer, rules);
  const abridged = !whole && mayAbridge(before, after, rules) && compareAbridged(before, after, compare, wordByWord);
  return abridged || compare(before, after);
}

function readAndCompare(before: ConvertedSnapshot, after: ConvertedSnapshot, rules: Rules): Comparison {
  const older = readConverted(before, rules);
  const newer = readConverted(after, rules, older);
  // A redesign renames classes, which then say nothing about the state of a picked part.
  if (newer.regionFinder.isRedesignOf(older.regionFinder))
    return compareContent(withoutStates(older), withoutStates(newer));
  const comparison = compareContent(older, newer);
  // A title mostly repeats the page's text, so a new title is reported only when nothing else changed.
  if (comparison.changed || !older.title || !newer.title || older.title === newer.title) return comparison;
  const withTitles = compareContent(withTitleLine(older), withTitleLine(newer));
  return withTitles.changed ? withTitles : comparison;
}

function unchanged(converted: ConvertedSnapshot, rules: Rules): Comparison {
  // Identical bytes are parsed lazily: only to show the page, or to check that its regions exist.
  let content: SnapshotContent | undefined;
  const read = (): SnapshotContent => {
    content ??= readConverted(converted, rules);
    return content;
  };
  if (rules.only?.length) requireRegions(read());
  return {
    changed: false,
    changes: [],
    differences: [],
    minor: [],
    addresses: [],
    get before(): SnapshotContent {
      return read();
    },
    get after(): SnapshotContent {
      return read();
    },
  };
}

export function isSameSnapshot(a: Snapshot, b: Snapshot): boolean {
  return a.url === b.url && a.contentType === b.contentType && areSameBytes(a.bytes, b.bytes);
}

export function requireRegions({ missingRegions: [missing], regionFinder }: PageContent): void {
  if (missing !== undefined) throw new Trouble('region-missing', regionFinder.whyMissing(missing));
}

/** Both must have been read under the same rules. */
export function compareContent<Content extends PageContent>(older: Content, newer: Content): Comparison<Content> {
  requireRegions(newer);
  const addresses = findAddressChanges(older, newer);
  const [before, after] = withoutMinorAddresses(older, newer, addresses);
  // Only single words can tell an addition from a removal.
  if (!after.rules.additionsOnly) for (const page of [before, after]) coarsenLongPassages(page.passages);
  const becameIgnored = editsIntoIgnored(before, after);
  const records = matchRecords(before, after);
  const { alignments, minor: inPanels } = withoutOpenedPanels(align(after, records), before, after);
  const differences = withRolesNamed(
    alignments
      .filter((alignment) => alignment.after || !becameIgnored(alignment.before as Passage))
      .map((alignment) => ({ ...alignment, replacements: replacementsOf(alignment) })),
  ).filter(({ replacements }) => replacements.some(({ added }) => added.length > 0 || !after.rules.additionsOnly));
  return {
    changed: differences.length > 0,
    changes: differences.map(changeOf),
    differences,
    minor: [...inPanels, ...movedRecords(records.reordered), ...minorAddressChanges(addresses)],
    addresses,
    before,
    after,
  };
}

/** Tells whether a passage only seems removed, because an edit gave it an ignored word. */
function editsIntoIgnored(before: PageContent, after: PageContent): (removed: Passage) => boolean {
  const ignored = ({ allPassages }: PageContent): Passage[] => allPassages.filter(({ index }) => index < 0);
  const [older, newer] = [ignored(before), ignored(after)];
  const known = new Set(older.map(({ key }) => key));
  // Unless there are more ignored passages than before, the new ones merely replaced other ignored ones.
  const gained = newer.length > older.length ? newer.filter(({ key }) => !known.has(key)).slice(0, 200) : [];
  return (removed) =>
    gained.some((passage) => similarity(tokensOf(removed), tokensOf(passage)) > EDIT_SIMILARITY + 0.2);
}

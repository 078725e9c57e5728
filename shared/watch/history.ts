import * as v from 'valibot';
import { ignoredBlockSchema } from '../diff/rules.ts';
import { movementSchema, type Reading } from './price/reading.ts';

/** One stored copy of a page, identified by its time. */
export const versionSchema = v.object({
  at: v.number(),
  /** As stored, in bytes. */
  size: v.number(),
  /** What changed since the version before. Absent or empty when there was only noise. */
  summary: v.optional(v.string()),
  /** How many differences that do not count the check found. */
  minor: v.optional(v.number()),
  /** The price or number in this copy. */
  value: v.optional(v.number()),
  /** Present when the summary tells of the price or number. */
  movement: v.optional(movementSchema),
});

export type Version = v.InferOutput<typeof versionSchema>;

/** A block that differs from one fetch to the next, with the rules that would ignore it. */
export const volatileBlockSchema = v.object({
  before: v.string(),
  after: v.string(),
  ignore: v.array(ignoredBlockSchema),
});

export type VolatileBlock = v.InferOutput<typeof volatileBlockSchema>;

export interface WatchHistory {
  /** Oldest first. The last is the baseline of the next check. */
  readonly versions: Version[];
  /** The version that the user last read. */
  readonly readAt: number;
}

export interface HistoryCap {
  readonly versions: number;
  readonly bytes: number;
}

export const DEFAULT_CAP: HistoryCap = { versions: 30, bytes: 20 * 1024 * 1024 };

export function unreadVersions({ versions, readAt }: WatchHistory): Version[] {
  return versions.filter(({ at, summary }) => summary && at > readAt);
}

export function lastChangeOf({ versions }: WatchHistory): Version | undefined {
  return versions.findLast(({ summary }) => summary);
}

/** The version that a change was measured from. A fall by some percent starts at its peak, which may lie further back. */
export function startOf({ versions }: WatchHistory, { at, movement }: Version): number | undefined {
  const earlier = versions.filter((version) => version.at < at);
  const atPeak = movement && earlier.findLast(({ value }) => value === movement.before.value);
  return (atPeak ?? earlier.at(-1))?.at;
}

export function totalSize(versions: readonly Version[]): number {
  return versions.reduce((sum, { size }) => sum + size, 0);
}

/**
 * Adds a version. It replaces the last one if that differed only in noise. With conditions, the last one is kept when a
 * change follows, because the change is relative to it: "Sold out" met no condition, but "In stock" after it does.
 * It is also kept when it holds the `peak` that a later fall will be measured from.
 */
export function withVersion(
  history: WatchHistory | undefined,
  version: Version,
  hasConditions = false,
  peak?: Reading,
): WatchHistory {
  if (!history) return { versions: [version], readAt: version.at };
  const last = history.versions.at(-1);
  const holdsPeak = peak?.value !== undefined && last?.value === peak.value && version.value !== peak.value;
  const replacesLast =
    last?.summary === undefined && last?.at !== history.readAt && !(hasConditions && version.summary) && !holdsPeak;
  return { readAt: history.readAt, versions: [...history.versions.slice(0, replacesLast ? -1 : undefined), version] };
}

function withoutChange({ at, size, value }: Version): Version {
  return { at, size, value };
}

/** Drops the oldest versions, but never the last one read, the last change, the start of its movement or the newest. */
export function trimHistory(history: WatchHistory, cap: HistoryCap): WatchHistory {
  const kept = new Set(history.versions);
  const change = lastChangeOf(history);
  const needed = [
    history.readAt,
    change?.at,
    change?.movement && startOf(history, change),
    history.versions.at(-1)?.at,
  ];
  let bytes = totalSize(history.versions);
  for (const version of history.versions) {
    if (kept.size <= cap.versions && bytes <= cap.bytes) break;
    if (needed.includes(version.at)) continue;
    kept.delete(version);
    bytes -= version.size;
  }
  // The oldest version has no predecessor, so it loses its summary.
  const versions = [...kept].map((version, index) => (index === 0 ? withoutChange(version) : version));
  return { readAt: history.readAt, versions };
}

/** Style sheets get what the versions leave of the cap, so that no version is dropped for their sake. */
export function roomForSheets({ versions }: WatchHistory, cap: HistoryCap): number {
  return Math.max(0, cap.bytes - totalSize(versions));
}

export interface VersionRange {
  readonly from: number;
  readonly to: number;
}

/**
 * What to show when a watch is opened: all that is unread, or else the last change. Of a number it is the last movement,
 * as its alert told it, since the chart shows the earlier ones.
 */
export function rangeToRead(history: WatchHistory): VersionRange {
  const { versions, readAt } = history;
  const change = lastChangeOf(history);
  const newest = versions.at(-1)?.at ?? readAt;
  if (!change) return { from: newest, to: newest };
  const first = change.movement ? change : (unreadVersions(history)[0] ?? change);
  return { from: startOf(history, first) ?? readAt, to: change.at };
}

/** The new `readAt` after the user has viewed a range. A range that skips unread changes leaves them unread, unless the chart shows them. */
export function readUpTo(history: WatchHistory, { from, to }: VersionRange): number {
  const skips = unreadVersions(history).some(({ at, movement }) => at <= from && !movement);
  const isKept = history.versions.some(({ at }) => at === to);
  return skips || from === to || !isKept ? history.readAt : Math.max(history.readAt, to);
}

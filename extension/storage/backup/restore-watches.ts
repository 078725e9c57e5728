import type { BackupRow } from '../../../shared/backup-format.ts';
import { groupsByKey } from '../../../shared/group-by.ts';
import { withoutBlanks } from '../../../shared/watch/new-watch.ts';
import type { Watch } from '../../../shared/watch/watch.ts';
import { keysStartingWith, type Transaction } from '../database.ts';
import type { ReadingRow } from '../tables/readings.ts';
import type { HistoryRow, SnapshotRow, WatchRow } from '../tables/watches.ts';
import { putHistory } from '../watch/histories.ts';
import { matchItems } from './match.ts';

interface SavedWatches {
  readonly watches: readonly WatchRow[];
  readonly histories: readonly HistoryRow[];
  readonly snapshots: readonly SnapshotRow[];
  readonly readings: readonly ReadingRow[];
}

/** Watches of one page differ when they look at other parts, wait for other things or tell other people. */
function identityOf({ watch: { url, track, rules, conditions, delivery } }: WatchRow): unknown {
  return { url, track, only: rules?.only, exclude: rules?.exclude, conditions, delivery };
}

/** Two neighbouring versions of a watch that no check has compared: the backup's last and the first one here. */
export interface HistoryGap {
  readonly id: string;
  readonly from: number;
  readonly to: number;
}

export async function restoreWatches(
  tx: Transaction,
  saved: SavedWatches,
): Promise<{ added: BackupRow[]; gaps: HistoryGap[] }> {
  const gaps: HistoryGap[] = [];
  const store = tx.objectStore('watches');
  const matches = matchItems(saved.watches, await store.getAll(), identityOf);
  const histories = new Map(saved.histories.map((history) => [history.id, history]));
  const snapshots = groupsByKey(saved.snapshots, ({ id }) => id);
  const readings = groupsByKey(saved.readings, ({ id }) => id);

  async function restore(row: WatchRow): Promise<BackupRow[]> {
    const here = matches.get(row.id);
    const history = histories.get(row.id);
    const id = here?.id ?? row.id;
    const present = await tx.objectStore('histories').get(id);
    const added = history && (await addHistory(tx, { ...history, id }, present, snapshots.get(row.id) ?? []));
    const addedReadings = await addReadings(tx, id, readings.get(row.id) ?? []);
    if (!here) {
      await store.put(row);
      return [['watches', row]];
    }
    const [from, to] = [history?.versions.at(-1)?.at, present?.versions[0]?.at];
    if (added && from && to && from < to && !row.startsOver && isSameSource(row, here)) gaps.push({ id, from, to });
    const watch = here.id === row.id ? here.watch : completed(here.watch, row.watch);
    await store.put({ ...here, ...(added && !present && withBaselineOf(row, here)), watch });
    return added || addedReadings ? [['histories', history]] : [];
  }
  return { added: (await Promise.all(saved.watches.map(restore))).flat(), gaps };
}

function isSameSource({ watch: one }: WatchRow, { watch: other }: WatchRow): boolean {
  return one.url === other.url && !one.rendered === !other.rendered;
}

/** A watch that was added again gets back the settings that it lacks. */
function completed(here: Watch, saved: Watch): Watch {
  const rules = { ...saved.rules, ...withoutBlanks(here.rules ?? {}) };
  return withoutBlanks({ ...saved, ...withoutBlanks(here), rules, paused: here.paused, rendered: here.rendered });
}

/** A safety copy may be newer than the backup. Its validators would then have the server call an old copy current. */
function withBaselineOf(saved: WatchRow, here: WatchRow): Partial<WatchRow> {
  return {
    state: { ...here.state, etag: undefined, lastModified: undefined, fits: undefined },
    startsOver: saved.startsOver || !isSameSource(saved, here) || undefined,
  };
}

/** Adds the readings that are not here. False when there are none. */
async function addReadings(tx: Transaction, id: string, saved: readonly ReadingRow[]): Promise<boolean> {
  if (saved.length === 0) return false;
  const store = tx.objectStore('readings');
  const present = new Set((await store.getAllKeys(keysStartingWith(id))).map(([, at]) => at));
  const missing = saved.filter(({ at }) => !present.has(at));
  await Promise.all(missing.map((reading) => store.put({ ...reading, id })));
  return missing.length > 0;
}

/** Adds the versions from before the first one here, so the baseline stays. False when there are none. */
async function addHistory(
  tx: Transaction,
  saved: HistoryRow,
  present: HistoryRow | undefined,
  snapshots: readonly SnapshotRow[],
): Promise<boolean> {
  const firstAt = present?.versions[0]?.at ?? Infinity;
  const older = saved.versions.filter(({ at }) => at < firstAt);
  if (present && older.length === 0) return false;
  const wanted = present ? snapshots.filter(({ at }) => older.some((version) => version.at === at)) : snapshots;
  await Promise.all(wanted.map((snapshot) => tx.objectStore('snapshots').put({ ...snapshot, id: saved.id })));
  if (!present) {
    await putHistory(tx, saved);
    return true;
  }
  // What was unread in the backup still is, unless the user has read on since.
  const hasReadOn = present.readAt > firstAt || saved.versions.some(({ at }) => at === firstAt);
  const hasUnread = older.some(({ at, summary }) => summary && at > saved.readAt);
  const readAt = hasUnread && !hasReadOn ? saved.readAt : present.readAt;
  await putHistory(tx, { ...present, versions: [...older, ...present.versions], readAt });
  return true;
}

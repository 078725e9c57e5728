import { selectorsOf } from '../../../shared/diff/rules.ts';
import { redirectsHome } from '../../../shared/obstacles/lost-content.ts';
import { MINUTE } from '../../../shared/text/duration.ts';
import { DEFAULT_INTERVAL_MS, nextCheckAt, type WatchState } from '../../../shared/watch/state.ts';
import { isAllowedTime, nextAllowedTime } from '../../../shared/watch/time-windows.ts';
import type { Watch, WatchSecrets, WatchWithSecrets } from '../../../shared/watch/watch.ts';
import { database, keysStartingWith, type Transaction } from '../database.ts';
import type { HistoryRow, WatchRow } from '../tables/watches.ts';
import { write, writeEach } from './histories.ts';
import { readdressMessages } from './outbox.ts';
import { fitSheets } from './style-sheets.ts';

/** Longer than Undo is offered. */
const BIN_MS = 2 * MINUTE;

/** The address that a page is watched under. A fragment stays only where it is the route of an application. */
export function watchAddress(url: string): string {
  const address = new URL(url);
  address.username = '';
  address.password = '';
  if (!/^#!?\/|^#!/.test(address.hash)) address.hash = '';
  return address.href;
}

export async function getWatch(id: string): Promise<WatchRow | undefined> {
  return (await database()).get('watches', id);
}

export async function findWatch(url: string): Promise<WatchRow | undefined> {
  const [db, address] = [await database(), watchAddress(url)];
  const own = await db.getFromIndex('watches', 'url', address);
  if (own) return own;
  // Many pages redirect to the home page after a sign-out. A visit to the home page is no visit to those watches.
  const leadingHere = await db.getAllFromIndex('watches', 'landsAt', address);
  return leadingHere.find(({ watch }) => !redirectsHome(watch.url, address));
}

export async function getSecrets(id: string): Promise<WatchSecrets> {
  return (await (await database()).get('watchSecrets', id))?.secrets ?? {};
}

export interface StoredWatch {
  readonly row: WatchRow;
  readonly secrets: WatchSecrets;
  readonly history?: HistoryRow;
}

export async function getStoredWatch(id: string): Promise<StoredWatch | undefined> {
  const tx = (await database()).transaction(['watches', 'watchSecrets', 'histories']);
  const [row, secret, history] = await Promise.all([
    tx.objectStore('watches').get(id),
    tx.objectStore('watchSecrets').get(id),
    tx.objectStore('histories').get(id),
  ]);
  return row && { row, secrets: secret?.secrets ?? {}, history };
}

export function putWatch(tx: Transaction, row: Omit<WatchRow, 'order'>, dueAt?: number): Promise<unknown> {
  const { name, paused, intervalMs = DEFAULT_INTERVAL_MS } = row.watch;
  const wanted = dueAt ?? nextCheckAt(row.state, Math.max(intervalMs, MINUTE));
  const earliest = Math.max(wanted, Date.now());
  const next = isAllowedTime(row.watch, earliest) ? wanted : nextAllowedTime(row.watch, earliest);
  return tx.objectStore('watches').put({ ...row, order: name.toLowerCase(), dueAt: paused ? undefined : next });
}

/** Puts off a watch that fell due within its hours, while the browser was closed. */
export function deferWatch(id: string): Promise<unknown> {
  return writeEach([id], async (tx) => {
    const row = await tx.objectStore('watches').get(id);
    if (row) await putWatch(tx, row, 0);
  });
}

/** Gives the ids of the new watches. They are due at `dueAt`. */
export function addWatches(entries: readonly WatchWithSecrets[], dueAt = 0): Promise<string[]> {
  return write((tx) =>
    Promise.all(
      entries.map(async ({ watch, secrets }) => {
        const id = crypto.randomUUID();
        // An imported selector is no pick unless the list says so.
        const typed = selectorsOf(watch.rules ?? {}).length > 0 && {
          rules: { ...watch.rules, picks: watch.rules?.picks ?? [] },
        };
        await Promise.all([
          putWatch(tx, { id, watch: { ...watch, ...typed, url: watchAddress(watch.url) }, state: {} }, dueAt),
          Object.values(secrets).some(Boolean) && tx.objectStore('watchSecrets').put({ id, secrets }),
        ]);
        return id;
      }),
    ),
  );
}

/** The settings that, when edited, make the watch due at once. */
function sourceKey({ track, url, rendered, steps, rules: { only = [], exclude = [] } = {} }: Watch): string {
  return JSON.stringify([track, url, rendered, steps, only, exclude]);
}

/** The first release did not note how a baseline was read, which was always as the watch's setting said. */
export function stateWithDrawing({ watch, state }: Pick<WatchRow, 'watch' | 'state'>): WatchState {
  const isOldDrawing = watch.rendered && !state.drawing && state.checkedAt !== undefined;
  return isOldDrawing ? { ...state, drawing: { way: 'partly-drawn' } } : state;
}

export interface WatchEdit extends Partial<Watch> {
  readonly secrets?: WatchSecrets;
  readonly startsOver?: boolean;
}

export function changeWatches(ids: readonly string[], change: (watch: Watch) => WatchEdit): Promise<unknown> {
  return writeEach(ids, async (tx, id) => {
    const row = await tx.objectStore('watches').get(id);
    if (!row) return;
    const { secrets, startsOver, ...edit } = change(row.watch);
    const watch = { ...row.watch, ...edit };
    const before = (await tx.objectStore('watchSecrets').get(id))?.secrets ?? {};
    const after = secrets ?? before;
    // Adding a first login to a signed-out watch brings back the same page, so its baseline stays.
    const signsIn = !before.login && row.state.failure?.code === 'signed-out';
    const isOtherUser = after.login?.user !== before.login?.user && !signsIn;
    // A body that a backup left out is entered again for the same request.
    const restoresBody = row.watch.hasBody && before.body === undefined;
    const isOtherRequest =
      isOtherUser || watch.method !== row.watch.method || (after.body !== before.body && !restoresBody);
    const checksAtOnce =
      row.dueAt === 0 || isOtherRequest || sourceKey(watch) !== sourceKey(row.watch) || (secrets && row.state.failure);
    await putWatch(
      tx,
      { ...row, watch, state: stateWithDrawing(row), startsOver: startsOver || isOtherRequest || row.startsOver },
      checksAtOnce ? 0 : undefined,
    );
    await readdressMessages(tx, id, { watch: row.watch, secrets: before }, { watch, secrets: after });
    if (secrets) await tx.objectStore('watchSecrets').put({ id, secrets });
  });
}

/** Returns a function that undoes the deletion. */
export async function deleteWatches(ids: readonly string[]): Promise<() => Promise<unknown>> {
  const restorers: ((tx: Transaction) => Promise<unknown>)[] = [];
  async function moveToBin(
    tx: Transaction,
    name: 'watches' | 'watchSecrets' | 'histories' | 'outbox',
    key: string,
  ): Promise<void> {
    const [row] = await Promise.all([tx.objectStore(name).get(key), tx.objectStore(name).delete(key)]);
    if (row) restorers.push((later) => later.objectStore(name).put(row));
  }
  await writeEach(ids, async (tx, id) => {
    const messages = await tx.objectStore('outbox').index('watchId').getAllKeys(id);
    restorers.push((later) => later.objectStore('watchBin').delete(id));
    await Promise.all([
      ...(['watches', 'watchSecrets', 'histories'] as const).map((name) => moveToBin(tx, name, id)),
      ...messages.map((message) => moveToBin(tx, 'outbox', message)),
      tx.objectStore('watchBin').put({ id, dueAt: Date.now() + BIN_MS }),
    ]);
  });
  return () => write((tx) => Promise.all(restorers.map((restore) => restore(tx))), ids);
}

export function purgeExpiredWatches(): Promise<void> {
  return write(async (tx) => {
    for (const id of await tx.objectStore('watchBin').index('dueAt').getAllKeys(IDBKeyRange.upperBound(Date.now()))) {
      await tx.objectStore('watchBin').delete(id);
      // A backup may have brought the watch back.
      if (await tx.objectStore('histories').getKey(id)) continue;
      await tx.objectStore('snapshots').delete(keysStartingWith(id));
      await tx.objectStore('readings').delete(keysStartingWith(id));
      await tx.objectStore('handOvers').delete(id);
      await fitSheets(tx, { id, versions: [] });
    }
  });
}

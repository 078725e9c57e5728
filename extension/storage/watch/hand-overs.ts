import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import type { BrowserWatch } from '../../../shared/watch/hand-over/exchange.ts';
import type { CollectedReport, PackedPage } from '../../../shared/watch/hand-over/hand-over.ts';
import { pausesWatch } from '../../../shared/watch/state.ts';
import { announce } from '../announce.ts';
import { database, inTransaction } from '../database.ts';
import type { HandOverRow } from '../tables/hand-overs.ts';
import type { SnapshotRow } from '../tables/watches.ts';
import { storeReport } from './check-reports.ts';
import { commit } from './histories.ts';
import { loadScheduleState } from './schedule-state.ts';
import { historyCap } from './settings.ts';
import { getStoredWatch, putWatch, stateWithDrawing, watchAddress } from './watches.ts';

/** The topic under which it is announced how a watch stands with the host. */
export const HAND_OVERS = 'hand-overs';

export async function getHandOver(id: string): Promise<HandOverRow | undefined> {
  return (await database()).get('handOvers', id);
}

/** A sentence on whether checks need this browser: those of the watch `id`, or else those of a new one. */
export async function whenChecksRun(id?: string): Promise<{ text: string; isScheduleOn: boolean }> {
  const { isActive: isScheduleOn = false } = await loadScheduleState();
  const { agreement, reason } = (id && (await getHandOver(id))) || {};
  const goOn = 'Checks go on when this browser is closed';
  if (agreement === 'agrees') return { text: `${goOn}.`, isScheduleOn };
  if (isScheduleOn && !reason) return { text: `${goOn}, unless a page needs its cookies.`, isScheduleOn };
  return { text: 'Checks run while this browser is open.', isScheduleOn };
}

export async function changeHandOver(id: string, change: Partial<HandOverRow>): Promise<void> {
  const before = (await getHandOver(id)) ?? { id };
  if (JSON.stringify(before) === JSON.stringify({ ...before, ...change })) return;
  await inTransaction(['handOvers'], async (tx) => {
    const store = tx.objectStore('handOvers');
    await store.put({ ...(await store.get(id)), ...change, id });
  });
  announce(HAND_OVERS, [id]);
}

export async function loadBrowserWatch(id: string): Promise<BrowserWatch | 'deleted' | undefined> {
  const stored = await getStoredWatch(id);
  // Undo moves it from the bin to the list, and may do so between these reads.
  if (!stored) return (await isKnown(id)) ? 'deleted' : undefined;
  const { row, secrets, history } = stored;
  const baselineAt = row.startsOver ? undefined : history?.versions.at(-1)?.at;
  return {
    watch: row.watch,
    secrets,
    state: stateWithDrawing(row),
    baselineAt,
    collected: (await getHandOver(id))?.collected,
  };
}

async function isKnown(id: string): Promise<boolean> {
  const tx = (await database()).transaction(['watches', 'watchBin']);
  const keys = await Promise.all([tx.objectStore('watches').getKey(id), tx.objectStore('watchBin').getKey(id)]);
  return keys.some(Boolean);
}

export function toPackedPage({ url, contentType, gzip }: SnapshotRow): PackedPage {
  return { url, contentType, gzip: toBase64(gzip) };
}

export async function loadPackedPage(id: string, at: number): Promise<PackedPage | undefined> {
  const row = await (await database()).get('snapshots', [id, at]);
  return row && toPackedPage(row);
}

/** Stores a report from the host as a check that came before any edit since. False if it was not stored. */
export async function storeCollected(id: string, { report, page }: CollectedReport): Promise<boolean> {
  const { state } = report;
  const at = state.checkedAt ?? Date.now();
  const packed = page && { ...page, id, at, gzip: new Uint8Array(fromBase64(page.gzip)) };
  const cap = await historyCap.get();
  return commit(async (tx) => {
    const [row, handOver] = await Promise.all([tx.objectStore('watches').get(id), tx.objectStore('handOvers').get(id)]);
    if (!row) return false;
    await tx.objectStore('handOvers').put({ ...handOver, id, collected: report.id });
    // The browser has seen the page since, and has said what changed.
    if (at <= (handOver?.aloneAt ?? 0)) return false;
    const landsAt = page ? watchAddress(page.url) : row.landsAt;
    const watch = { ...row.watch, ...(pausesWatch(state) && { paused: true }) };
    await putWatch(tx, { ...row, watch, landsAt, state }, row.dueAt === 0 ? 0 : undefined);
    await storeReport(tx, row, report, packed, cap);
    return true;
  });
}

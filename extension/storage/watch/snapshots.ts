import { withDefaultCharset } from '../../../shared/html/decode.ts';
import type { Snapshot } from '../../../shared/html/snapshot.ts';
import { sha256 } from '../../../shared/sha256.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { database } from '../database.ts';
import type { HistoryRow, SnapshotRow } from '../tables/watches.ts';
import { gunzip, gzip } from './gzip.ts';

/** In place of a version's time: the page as the user saw it on their last visit. */
export const LAST_VISIT = 0;

export async function packSnapshot(id: string, at: number, snapshot: Snapshot): Promise<SnapshotRow> {
  const { bytes, contentType, url } = snapshot;
  return { id, at, contentType, url, gzip: await gzip(bytes) };
}

export async function findSnapshot(id: string, at: number): Promise<Snapshot | undefined> {
  const tx = (await database()).transaction(['snapshots', 'watches']);
  const [row, watchRow] = await Promise.all([
    tx.objectStore('snapshots').get([id, at]),
    tx.objectStore('watches').get(id),
  ]);
  if (!row) return undefined;
  const bytes = await gunzip(row.gzip);
  // All copies are read in today's charset, or those from before it was set would differ in every word.
  return withDefaultCharset({ contentType: row.contentType, url: row.url, bytes }, watchRow?.watch.charset);
}

export async function digestOf({ bytes, contentType, url }: Snapshot): Promise<string> {
  return [await sha256(bytes), url, contentType].join(' ');
}

/** Most checks find the same bytes again. `fetched` then stands for the newest version, which need not be loaded. */
export async function findNewestSnapshot(history: HistoryRow, fetched?: Snapshot): Promise<Snapshot | undefined> {
  const { id, versions, digest } = history;
  const at = versions.at(-1)?.at;
  if (at === undefined) return undefined;
  return fetched && digest?.at === at && digest.value === (await digestOf(fetched)) ? fetched : findSnapshot(id, at);
}

export async function loadSnapshot(id: string, at: number): Promise<Snapshot> {
  const snapshot = await findSnapshot(id, at);
  if (snapshot) return snapshot;
  throw new Trouble('version-gone', 'That version of the page is no longer kept.');
}

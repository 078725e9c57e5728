import type { Snapshot } from '../../../shared/page/snapshot.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { database } from '../database.ts';
import type { SnapshotRow } from '../tables/watches.ts';

/** In place of a version's time: the page as the user saw it on their last visit. */
export const LAST_VISIT = 0;

async function piped(bytes: Uint8Array, through: GenericTransformStream): Promise<Uint8Array<ArrayBuffer>> {
  const stream = new Response(bytes as Uint8Array<ArrayBuffer>).body?.pipeThrough(through);
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export async function packSnapshot(id: string, at: number, snapshot: Snapshot): Promise<SnapshotRow> {
  const { bytes, contentType, url } = snapshot;
  return { id, at, contentType, url, gzip: await piped(bytes, new CompressionStream('gzip')) };
}

export async function findSnapshot(id: string, at: number): Promise<Snapshot | undefined> {
  const row = await (await database()).get('snapshots', [id, at]);
  if (!row) return undefined;
  return { contentType: row.contentType, url: row.url, bytes: await piped(row.gzip, new DecompressionStream('gzip')) };
}

export async function loadSnapshot(id: string, at: number): Promise<Snapshot> {
  const snapshot = await findSnapshot(id, at);
  if (snapshot) return snapshot;
  throw new Trouble('version-gone', 'That version of the page is no longer kept.');
}

import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type RunItems, runItemsSchema } from '../../shared/job/run-items.ts';
import { readStoredFile, writeStoredFile } from '../files/stored-file.ts';
import { workFolderOf } from './store.ts';

// Kept out of the job's own file, which every listing reads.
const FORMAT = { name: 'sitewake-job-items', version: 1, schema: runItemsSchema };
const fileOf = (id: string): string => join(workFolderOf(id), 'items.json');

export function readItems(id: string): Promise<RunItems | undefined> {
  return readStoredFile(FORMAT, fileOf(id));
}

/** A failed write is ignored, so that the run is still recorded. The log has the items too. */
export async function replaceItems(id: string, items: RunItems | undefined): Promise<void> {
  await rm(fileOf(id), { force: true });
  if (items) await writeStoredFile(FORMAT, fileOf(id), items).catch(() => undefined);
}

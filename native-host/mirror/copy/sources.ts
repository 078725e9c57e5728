import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { renameFile } from '../../files/rename.ts';
import { type CopyRecords, type SavedFile, STATE_FOLDER } from './records.ts';

// A page that is saved without its scripts is also kept as it was served, so that the site works under `serve`.

const sourcesIn = (folder: string): string => join(folder, STATE_FOLDER, 'sources');

/** The file of a page's source, if the copy keeps one. The pages of an app share theirs. */
export function sourceFileOf(folder: string, { drawing }: Pick<SavedFile, 'drawing'> = {}): string | undefined {
  return drawing && drawing.holds !== 'served' ? join(sourcesIn(folder), drawing.source) : undefined;
}

/** Whether the copy has pages whose scripts run only under a server. */
export function keepsSources(folder: string): boolean {
  return existsSync(sourcesIn(folder)) && readdirSync(sourcesIn(folder)).length > 0;
}

export function keepSource(file: string, bytes: Uint8Array): void {
  if (existsSync(file)) return;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.part`, bytes);
  renameFile(`${file}.part`, file);
}

export function removeUnusedSources(folder: string, records: CopyRecords): void {
  if (!keepsSources(folder)) return;
  const used = new Set(Array.from(records.entries.values(), ({ file }) => file?.drawing?.source));
  for (const name of readdirSync(sourcesIn(folder))) if (!used.has(name)) rmSync(join(sourcesIn(folder), name));
}

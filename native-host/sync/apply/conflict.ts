import { posix } from 'node:path';
import { compactTime } from '../../../shared/text/duration.ts';
import type { FilePair } from '../plan/pairs.ts';
import type { SyncRun } from '../run/sync-run.ts';
import type { FileState } from '../state/file-state.ts';
import { childOf, parentOf } from '../state/tree.ts';
import { fetchAs } from './download.ts';
import { stageUpload } from './upload.ts';

/** The local version keeps the name. The server's is kept on both sides under another, before it is replaced. */
export async function keepBoth(run: SyncRun, pair: FilePair, remote: FileState): Promise<void> {
  const copy: FilePair = { path: conflictName(run, pair.path, remote), direction: 'both' };
  const { local } = await fetchAs(run, copy, remote, pair.path);
  run.report.conflicts.push({ path: pair.path, copy: copy.path });
  await (await stageUpload(run, { ...copy, local })).commit();
  await (await stageUpload(run, pair, { isOldSaved: true })).commit();
}

/** `index.conflict-20190309-140500.html`, by the time of the server's version. */
function conflictName({ trees }: SyncRun, path: string, { time = Date.now() }: FileState): string {
  const { name, ext } = posix.parse(path);
  const label = `${[...name].slice(0, 50).join('')}.conflict-${compactTime(time)}`;
  for (let number = 1; ; number++) {
    const free = childOf(parentOf(path), `${label}${number > 1 ? `-${number}` : ''}${ext}`);
    if (!trees.local.files.has(free) && !trees.remote.files.has(free)) return free;
  }
}

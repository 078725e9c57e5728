import { SECOND } from '../../../shared/text/duration.ts';
import { digest } from '../../files/digest.ts';
import type { RemoteFileSystem } from '../../remote/ftp/ftp-file-system.ts';
import type { RemoteEntry } from '../../remote/ftp/listing.ts';
import { LARGE_BYTES } from '../state/content.ts';
import { type FileState, remoteState } from '../state/file-state.ts';

/**
 * LIST gives the minute at best, which would hide an edit that keeps the size. So the server is asked for each file's
 * exact time or, failing that, for a checksum.
 */
export async function exactStates(
  remote: RemoteFileSystem,
  folder: string,
  files: readonly RemoteEntry[],
): Promise<[name: string, state: FileState][]> {
  const coarse = files.filter(({ precisionMs }) => precisionMs > SECOND);
  const times = await remote.timesOf(folder, coarse);
  const undated = coarse.filter(({ name, size }) => !times.has(name) && size <= LARGE_BYTES);
  const checksums = await remote.checksumsOf(folder, undated);
  return files.map((entry) => {
    const { name, size, mode } = entry;
    const [time, checksum] = [times.get(name), checksums.get(name)];
    const state = remoteState(time === undefined ? entry : { size, time, precisionMs: SECOND }, mode);
    return [name, checksum ? { ...state, stamp: digest(checksum), stableAt: 0 } : state];
  });
}

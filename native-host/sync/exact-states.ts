import { SECOND } from '../../shared/text/duration.ts';
import { digest } from '../files/digest.ts';
import type { Entry } from '../ftp/listing.ts';
import type { Remote } from '../ftp/remote.ts';
import { LARGE_BYTES } from './content.ts';
import { type FileState, remoteState } from './stamps.ts';

/**
 * LIST gives the minute at best, which would hide an edit that keeps the size. So the server is asked for each file's
 * exact time or, failing that, for a checksum.
 */
export async function exactStates(
  remote: Remote,
  folder: string,
  files: readonly Entry[],
): Promise<[name: string, state: FileState][]> {
  const coarse = files.filter(({ grain }) => grain > SECOND);
  const times = await remote.timesOf(folder, coarse);
  const undated = coarse.filter(({ name, size }) => !times.has(name) && size <= LARGE_BYTES);
  const checksums = await remote.checksumsOf(folder, undated);
  return files.map((entry) => {
    const { name, size, mode } = entry;
    const [time, checksum] = [times.get(name), checksums.get(name)];
    const state = remoteState(time === undefined ? entry : { size, time, grain: SECOND }, mode);
    return [name, checksum ? { ...state, stamp: digest(checksum), settlesAt: 0 } : state];
  });
}

import { readFile } from 'node:fs/promises';
import { type TextDifference, textDifference } from '../../../shared/job/text-difference.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { formatBytes } from '../../../shared/text/format.ts';
import { decodeLoosely } from '../../../shared/text/user-file.ts';
import { readRemoteFile } from '../../remote/read-file.ts';
import type { SyncRun } from '../run/sync-run.ts';
import { isPrivateDotfile, secretByContent, secretByName } from '../scope/secrets.ts';
import type { SyncSide } from '../state/tree.ts';
import type { FilePair } from './pairs.ts';

/** What copying `pair` would change on the side that it goes `to`. */
export async function differenceOf(run: SyncRun, pair: FilePair, to: SyncSide): Promise<TextDifference | undefined> {
  const { path, local, remote } = pair;
  if (!local || !remote) return undefined;
  const notShown = (note: string): TextDifference => ({ lines: [], note });
  if (Math.max(local.size, remote.size) > LIMITS.differenceBytes)
    return notShown(`It is larger than ${formatBytes(LIMITS.differenceBytes)}, so it is not compared.`);
  // A download holds nothing back, so its pairs include local secrets.
  const [name, file] = [run.nameOn('local', path), run.pathOn('local', path)];
  if (name.split('/').some(secretByName) || secretByContent(file, local.size, { isDotfile: isPrivateDotfile(name) }))
    return notShown('It looks like a secret, so it is not shown.');
  const here = decodeLoosely(await readFile(file));
  const there = decodeLoosely(await readRemoteFile(run.remote, run.pathOn('remote', path), 2 * LIMITS.differenceBytes));
  if (here.includes('\0') || there.includes('\0')) return notShown('It is not a text file.');
  return to === 'remote' ? textDifference(there, here) : textDifference(here, there);
}

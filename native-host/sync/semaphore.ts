import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join, posix } from 'node:path';
import { codeOf, messageOf } from '../../shared/trouble.ts';
import { isAlive } from '../files/lock.ts';
import { ifMissing } from '../files/system-error.ts';
import { withRemote } from '../remote/connect.ts';
import { ifRefused } from '../remote/interface/errors.ts';
import type { RemoteFileSystem } from '../remote/interface/file-system.ts';
import { readRemoteFile } from '../remote/read-file.ts';
import type { SyncSetup } from './run/sync-run.ts';
import { keyOf, SYNC_FOLDER } from './state/sync-state.ts';
import { temporaryName } from './state/temporary-name.ts';

interface SemaphoreFile {
  /** Undefined when there is none. */
  read(): Promise<string | undefined>;
  put(text: string): Promise<void>;
  remove(): Promise<void>;
}

const RELEASE_TIMEOUT_MS = 5000;
const MAX_BYTES = 200;

/** Runs `work` under the job's semaphore, unless another's is there. The caller holds the folder's lock. */
export async function withSemaphore(setup: SyncSetup, owner: string, work: () => Promise<void>): Promise<void> {
  const { job, report, remote } = setup;
  if (!job.semaphore) return work();
  const { name, side } = job.semaphore;
  const temporary = temporaryName(name, owner, '');
  const semaphoreOn = (connection: RemoteFileSystem): SemaphoreFile =>
    side === 'local' ? localSemaphore(job.local, name) : remoteSemaphore(connection, job.remote, name, temporary);
  const semaphore = semaphoreOn(remote);
  // It says whose it is, so that a later run can tell the remains of a crash from another program's semaphore.
  const ownerPrefix = `Sitewake ${keyOf(hostname(), SYNC_FOLDER)} `;
  const text = `${ownerPrefix}${process.pid}\n`;
  const isOurs = (found: string): boolean =>
    found === text || (found.startsWith(ownerPrefix) && !isAlive(Number(found.slice(ownerPrefix.length))));
  const busy = (): void =>
    report.skip({
      item: name,
      code: 'semaphore',
      reason: 'This semaphore marks the folder as busy, so nothing was copied.',
    });
  const release = async (from: SemaphoreFile): Promise<void> => {
    if ((await from.read()) === text) await from.remove();
  };

  const found = await semaphore.read();
  if (found !== undefined && !isOurs(found)) return busy();
  if (job.dryRun) return work();
  if (found !== undefined) {
    report.log('info', `Reclaimed the semaphore ${name}, which an earlier run left behind`);
    await semaphore.remove();
  }
  try {
    await semaphore.put(text);
    await ((await semaphore.read()) === text ? work() : busy());
  } finally {
    // After Ctrl-C or a lost connection, releasing it needs a new connection.
    const server = { ...job.server, attempts: 1, timeoutMs: RELEASE_TIMEOUT_MS };
    await release(semaphore)
      .catch(() =>
        withRemote(server, { signal: AbortSignal.timeout(2 * RELEASE_TIMEOUT_MS) }, (fresh) =>
          release(semaphoreOn(fresh)),
        ),
      )
      .catch((error) => report.log('warning', `The semaphore ${name} stays until the next run. ${messageOf(error)}`));
  }
}

function localSemaphore(folder: string, name: string): SemaphoreFile {
  const file = join(folder, name);
  return {
    read: () => readFile(file, 'latin1').catch(ifMissing),
    async put(text): Promise<void> {
      await mkdir(folder, { recursive: true });
      await writeFile(file, text, { flag: 'wx' }).catch((error) => {
        if (codeOf(error) !== 'EEXIST') throw error;
      });
    },
    remove: () => rm(file, { force: true }),
  };
}

function remoteSemaphore(remote: RemoteFileSystem, folder: string, name: string, firstName: string): SemaphoreFile {
  const file = posix.join(folder, name);
  const temporary = posix.join(folder, firstName);
  const semaphore: SemaphoreFile = {
    async read(): Promise<string | undefined> {
      const found = await remote.stat(file);
      if (!found) return undefined;
      const bytes = found.size > MAX_BYTES ? undefined : await readRemoteFile(remote, file, MAX_BYTES).catch(ifRefused);
      return bytes?.toString('latin1') ?? '';
    },
    /** It is uploaded under a temporary name, so that a crash cannot leave an empty semaphore with no owner. */
    async put(text): Promise<void> {
      await remote.makeFolder(folder, { parents: true });
      await remote.retrying(() => remote.upload(temporary, [Buffer.from(text)]));
      if ((await semaphore.read()) !== undefined) return remote.remove(temporary);
      await remote.rename(temporary, file).catch(async (error) => {
        ifRefused(error);
        await remote.remove(temporary);
        if ((await semaphore.read()) === undefined)
          await remote.retrying(() => remote.upload(file, [Buffer.from(text)]));
      });
    },
    remove: () => remote.remove(file),
  };
  return semaphore;
}

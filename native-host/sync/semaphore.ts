import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join, posix } from 'node:path';
import { codeOf, messageOf } from '../../shared/trouble.ts';
import { isAlive } from '../files/lock.ts';
import { ifMissing } from '../files/system-error.ts';
import { readRemoteFile } from '../ftp/fetch-file.ts';
import { type Remote, withRemote } from '../ftp/remote.ts';
import { ifRefused } from '../ftp/reply.ts';
import { keyOf, SYNC_FOLDER } from './last-run.ts';
import type { Setting } from './run.ts';
import { temporaryName } from './temporary-name.ts';

/** A semaphore's place on one side. */
interface Post {
  /** Undefined when there is none. */
  read(): Promise<string | undefined>;
  put(text: string): Promise<void>;
  remove(): Promise<void>;
}

const FAREWELL_MS = 5000;
const MOST_BYTES = 200;

/** Runs `work` under the job's semaphore, unless another's is there. The caller holds the folder's lock. */
export async function withSemaphore(setting: Setting, owner: string, work: () => Promise<void>): Promise<void> {
  const { job, report, remote } = setting;
  if (!job.semaphore) return work();
  const { name, side } = job.semaphore;
  const temporary = temporaryName(name, owner, '');
  const postOn = (connection: Remote): Post =>
    side === 'local' ? localPost(job.local, name) : remotePost(connection, job.remote, name, temporary);
  const post = postOn(remote);
  // It says whose it is, so that a later run can tell the remains of a crash from another program's semaphore.
  const mark = `Sitewake ${keyOf(hostname(), SYNC_FOLDER)} `;
  const text = `${mark}${process.pid}\n`;
  const isOurs = (found: string): boolean =>
    found === text || (found.startsWith(mark) && !isAlive(Number(found.slice(mark.length))));
  const busy = (): void =>
    report.skip({
      item: name,
      code: 'semaphore',
      reason: 'This semaphore marks the folder as busy, so nothing was copied.',
    });
  const release = async (from: Post): Promise<void> => {
    if ((await from.read()) === text) await from.remove();
  };

  const found = await post.read();
  if (found !== undefined && !isOurs(found)) return busy();
  if (job.dryRun) return work();
  if (found !== undefined) {
    report.log('info', `Reclaimed the semaphore ${name}, which an earlier run left behind`);
    await post.remove();
  }
  try {
    await post.put(text);
    await ((await post.read()) === text ? work() : busy());
  } finally {
    // After Ctrl-C or a lost connection it takes a new one.
    const server = { ...remote.pool.site.server, attempts: 1, timeoutMs: FAREWELL_MS };
    await release(post)
      .catch(() =>
        withRemote(server, { signal: AbortSignal.timeout(2 * FAREWELL_MS) }, (fresh) => release(postOn(fresh))),
      )
      .catch((error) => report.log('warning', `The semaphore ${name} stays until the next run. ${messageOf(error)}`));
  }
}

function localPost(folder: string, name: string): Post {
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

function remotePost(remote: Remote, folder: string, name: string, firstName: string): Post {
  const file = posix.join(folder, name);
  const temporary = posix.join(folder, firstName);
  const post: Post = {
    async read(): Promise<string | undefined> {
      const found = await remote.stat(file);
      if (!found) return undefined;
      const bytes =
        found.size > MOST_BYTES ? undefined : await readRemoteFile(remote, file, MOST_BYTES).catch(ifRefused);
      return bytes?.toString('latin1') ?? '';
    },
    /** By way of another name, so that a crash cannot leave it without its mark. */
    async put(text): Promise<void> {
      await remote.makeFolder(folder, { parents: true });
      await remote.pool.retrying(() => remote.upload(temporary, [Buffer.from(text)]));
      if ((await post.read()) !== undefined) return remote.remove(temporary);
      await remote.rename(temporary, file).catch(async (error) => {
        ifRefused(error);
        await remote.remove(temporary);
        if ((await post.read()) === undefined)
          await remote.pool.retrying(() => remote.upload(file, [Buffer.from(text)]));
      });
    },
    remove: () => remote.remove(file),
  };
  return post;
}

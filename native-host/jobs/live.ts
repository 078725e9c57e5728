import { readFile, unlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { type Live, liveSchema } from '../../shared/job/saved-job.ts';
import { lockHolder } from '../files/lock.ts';
import { ifMissing } from '../files/system-error.ts';
import { writeWhole } from '../files/write.ts';
import { workFolderOf } from './store.ts';

// A job may be running in another browser's host or under cron, so progress and orders pass through files.

export const WORDS = ['stop', 'yes', 'no'] as const;
type Word = (typeof WORDS)[number];
export const JUST_BEGUN: Live = { done: 0, total: 0, bytes: 0, errors: 0 };

const liveFileOf = (id: string): string => join(workFolderOf(id), 'live.json');

export function runLockOf(id: string): string {
  return join(workFolderOf(id), 'lock');
}

export function writeLive(id: string, live: Live): Promise<void> {
  return writeWhole(liveFileOf(id), JSON.stringify(live), { durable: false });
}

/** Undefined when no living process runs the job. */
export async function readLive(id: string): Promise<Live | undefined> {
  if ((await lockHolder(runLockOf(id))) === undefined) return undefined;
  const text = await readFile(liveFileOf(id), 'utf8').catch(ifMissing);
  return v.parse(v.fallback(v.pipe(v.string(), v.parseJson(), liveSchema), JUST_BEGUN), text);
}

/** The file is empty, so that a job can be stopped on a full disk too. */
export async function tell(id: string, word: Word): Promise<void> {
  const live = await readLive(id);
  if (word === 'stop' ? live : live?.question) await writeFile(join(workFolderOf(id), word), '');
}

/** Whether the job was told `word` since it last asked. */
export function wasTold(id: string, word: Word): Promise<boolean> {
  return unlink(join(workFolderOf(id), word)).then(
    () => true,
    () => false,
  );
}

import { readFile, unlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { type JobCommand, type LiveProgress, liveProgressSchema } from '../../shared/job/saved-job.ts';
import { lockHolder } from '../files/lock.ts';
import { ifMissing, succeeds } from '../files/system-error.ts';
import { writeAtomically } from '../files/write.ts';
import { workFolderOf } from './store.ts';

// A job may be running in another browser's host or under cron, so progress and commands pass through files.

export const NO_PROGRESS: LiveProgress = { done: 0, total: 0, bytes: 0, errors: 0 };

const progressFileOf = (id: string): string => join(workFolderOf(id), 'live.json');

export function runLockOf(id: string): string {
  return join(workFolderOf(id), 'lock');
}

export function writeProgress(id: string, live: LiveProgress): Promise<void> {
  return writeAtomically(progressFileOf(id), JSON.stringify(live), { durable: false });
}

/** Undefined when no living process runs the job. */
export async function readProgress(id: string): Promise<LiveProgress | undefined> {
  if ((await lockHolder(runLockOf(id))) === undefined) return undefined;
  const text = await readFile(progressFileOf(id), 'utf8').catch(ifMissing);
  return v.parse(v.fallback(v.pipe(v.string(), v.parseJson(), liveProgressSchema), NO_PROGRESS), text);
}

/** The file is empty, so that a job can be stopped on a full disk too. */
export async function sendCommand(id: string, command: JobCommand): Promise<void> {
  const live = await readProgress(id);
  if (command === 'stop' ? live : live?.question) await writeFile(join(workFolderOf(id), command), '');
}

/** Whether `command` was sent since the last call. Deleting its file consumes it. */
export function takeCommand(id: string, command: JobCommand): Promise<boolean> {
  return succeeds(unlink(join(workFolderOf(id), command)));
}

import { open, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { LogLine } from '../../shared/job/progress.ts';
import { localTime } from '../../shared/text/duration.ts';
import { terminalSafe } from '../../shared/text/escape.ts';
import { renameFile } from '../files/rename.ts';
import { ifMissing } from '../files/system-error.ts';
import { workFolderOf } from './store.ts';

const ROTATE_AT = 2 * 1024 * 1024;
const SHOWN_BYTES = 48 * 1024;

export function logFileOf(id: string): string {
  return join(workFolderOf(id), 'log.txt');
}

export function logLine({ level, text }: Omit<LogLine, 'kind'>): string {
  return `${localTime()} ${level === 'info' ? '' : `${level}: `}${terminalSafe(text).replaceAll('\n', ' ')}\n`;
}

/** Call it between runs, so that a run's log stays in one file. */
export async function rotateLog(id: string): Promise<void> {
  const file = await stat(logFileOf(id)).catch(ifMissing);
  if (file && file.size > ROTATE_AT) renameFile(logFileOf(id), join(workFolderOf(id), 'log.old.txt'));
}

export async function endOfLog(id: string): Promise<string> {
  const file = await open(logFileOf(id)).catch(ifMissing);
  if (!file) return '';
  try {
    const position = Math.max(0, (await file.stat()).size - SHOWN_BYTES);
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(SHOWN_BYTES), position });
    return buffer.toString('utf8', position > 0 ? buffer.indexOf('\n') + 1 : 0, bytesRead);
  } finally {
    await file.close();
  }
}

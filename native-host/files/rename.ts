import { renameSync } from 'node:fs';
import { codeOf } from '../../shared/trouble.ts';

const WAITS_MS = [10, 20, 40, 80, 150, 300, 600, 1200];
const IN_USE = ['EPERM', 'EBUSY', 'EACCES'];

/** On Windows a virus scanner or an indexer holds a new file for a moment, so a refused rename is tried again there. */
export function renameFile(from: string, to: string): void {
  for (let tries = 0; ; tries++) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      const waitMs = WAITS_MS[tries];
      if (process.platform !== 'win32' || !waitMs || !IN_USE.includes(codeOf(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitMs);
    }
  }
}

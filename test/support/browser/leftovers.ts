import { chmodSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isAlive } from '../../../native-host/files/lock.ts';
import { tryOrUndefined } from '../../../shared/try-or-undefined.ts';

/** One of a process's files, or nothing once it has ended. */
export const readProc = (pid: string, name: string) =>
  tryOrUndefined(() => readFileSync(`/proc/${pid}/${name}`, 'latin1')) ?? '';

/** A temporary folder to give the command as `TMPDIR`, and what its headless browsers have there. */
export function browserLeftovers() {
  const folder = mkdtempSync(join(tmpdir(), 'profiles-'));
  // Root's browser runs as another user.
  chmodSync(folder, 0o755);
  return {
    folder,
    processes: () =>
      readdirSync('/proc').filter((pid) => readProc(pid, 'cmdline').includes(folder) && isAlive(Number(pid))),
    profiles: () => readdirSync(folder).filter((name) => name.startsWith('sitewake-browser-')),
  };
}
